from django.urls import include, path

from annotator.api import dictionary, files, groups, items, methods, projects, reference, review

app_name = "api"

_in_a_project = [
    path(route, view.as_view(), name=name)
    for route, view, name in (
        ("guideline", projects.ProjectGuideline, "guideline"),
        ("members", projects.Members, "members"),
        ("members/<int:pk>", projects.OneMember, "member"),
        ("members/<int:pk>/reset", projects.PasswordReset, "reset"),
        ("invitations", projects.Invitations, "invitations"),
        ("imports", files.Imports, "imports"),
        ("imports/preview", files.ImportPreview, "preview"),
        ("imports/<int:pk>", files.OneImport, "import"),
        ("master-list", files.MasterList, "master-list"),
        ("corpora", files.Corpora, "corpora"),
        ("corpora/<int:pk>", files.OneCorpus, "corpus"),
        ("corpora/<int:pk>/mine", files.Mining, "mine"),
        ("counts", files.Counts, "counts"),
        ("runs", methods.Runs, "runs"),
        ("trainings", methods.Trainings, "trainings"),
        ("jobs", methods.Jobs, "jobs"),
        ("jobs/<int:pk>", methods.OneJob, "job"),
        ("jobs/<int:pk>/retry", methods.JobRetry, "retry"),
        ("queue", review.Queue, "queue"),
        ("selection", review.Selection, "selection"),
        ("recent", review.Recent, "recent"),
        ("items", items.Items, "items"),
        ("items/<int:number>", items.OneItem, "item"),
        ("items/<int:number>/card", review.OneCard, "card"),
        ("items/<int:number>/senses", review.Senses, "senses"),
        ("items/<int:number>/decisions", review.Decisions, "decisions"),
        ("items/<int:number>/undo", review.Undo, "undo"),
        ("bulks", items.Bulks, "bulks"),
        ("bulks/<int:pk>", items.OneBulk, "bulk"),
        ("candidates", groups.Candidates, "candidates"),
        ("entries", dictionary.Entries, "entries"),
        ("entries/<int:pk>", dictionary.OneEntry, "entry"),
        ("entries/<int:pk>/group", groups.Group, "group"),
        ("entries/<int:pk>/boundary", groups.Boundary, "boundary"),
        ("entries/<int:pk>/occurrences", dictionary.Occurrences, "occurrences"),
        ("entries/<int:pk>/merge", dictionary.Merge, "merge"),
        ("entries/<int:pk>/split", dictionary.Split, "split"),
        ("revisions/<int:pk>", dictionary.OneRevision, "revision"),
        ("consistency", dictionary.Consistency, "consistency"),
        ("by-catch", dictionary.ByCatch, "by-catch"),
        ("dictionary", dictionary.Volume, "dictionary"),
        ("lexicons", dictionary.Lexicons, "lexicons"),
        ("lexicons/<int:pk>", dictionary.OneLexicon, "lexicon"),
        ("report", methods.Report, "report"),
        ("breakdown", methods.Breakdown, "breakdown"),
        ("exports", files.Exports, "exports"),
        ("exports/<int:pk>", files.OneExport, "export"),
    )
]

urlpatterns = [
    path("schema", reference.Schema.as_view(), name="schema"),
    path("docs", reference.docs, name="docs"),
    path("projects", projects.Projects.as_view(), name="projects"),
    path("projects/<int:project_id>", projects.OneProject.as_view(), name="project"),
    path("projects/<int:project_id>/", include(_in_a_project)),
]
