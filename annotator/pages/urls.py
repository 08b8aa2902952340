from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from annotator.pages import (
    accounts,
    browse,
    dashboard,
    exporting,
    home,
    importing,
    methods,
    review,
    settings,
    team,
    trying,
)

_in_a_project = [
    path("", dashboard.dashboard, name="dashboard"),
    re_path(
        r"^figures/(?P<key>.+)\.(?P<suffix>svg|csv|tex)$", dashboard.download_figure, name="figure"
    ),
    path("review", review.review, name="review"),
    path("browse", browse.browse, name="browse"),
    path("selection", browse.use_selection, name="selection"),
    path("bulks/<int:pk>/undo", browse.undo_bulk, name="undo-bulk"),
    path("items/<int:number>", browse.item, name="item"),
    path("data", importing.data, name="data"),
    path("uploads", importing.upload, name="upload"),
    path("uploads/<slug:token>", importing.preview, name="preview"),
    path("imports/<int:pk>/withdraw", importing.withdraw, name="withdraw"),
    path("master-list", importing.master_list, name="master-list"),
    path("corpora", importing.add_corpus, name="add-corpus"),
    path("corpora/<int:pk>/mine", importing.mine_corpus, name="mine-corpus"),
    path("corpora/<int:pk>/remove", importing.remove_corpus, name="remove-corpus"),
    path("try", trying.try_sentence, name="try"),
    path("methods", methods.methods, name="methods"),
    path("methods/run", methods.run_method, name="run-method"),
    path("methods/train", methods.train_method, name="train-method"),
    path("methods/counts", methods.change_counts, name="counts"),
    path("jobs/<int:pk>/cancel", methods.cancel_job, name="cancel-job"),
    path("jobs/<int:pk>/retry", methods.retry_job, name="retry-job"),
    path("export", exporting.export, name="export"),
    path("exports", exporting.start_export, name="start-export"),
    path("exports/<int:pk>", exporting.download, name="download"),
    path("exports/<int:pk>/delete", exporting.delete_export, name="delete-export"),
    path("team", team.team, name="team"),
    path("team/invite", team.invite, name="invite"),
    path("team/add", team.add_member, name="add-member"),
    path("team/<int:pk>", team.change_member, name="change-member"),
    path("settings", settings.settings, name="settings"),
    path("delete", settings.delete, name="delete"),
    path("restore", home.restore, name="restore"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("sign-in", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("link/<slug:secret>", accounts.follow_link, name="link"),
    path("account", accounts.account, name="account"),
    path("account/tokens/<int:pk>/revoke", accounts.revoke_token, name="revoke-token"),
    path("projects/<int:project_id>/", include(_in_a_project)),
]
