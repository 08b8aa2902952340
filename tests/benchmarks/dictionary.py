"""Citation forms, keystrokes and page times. docs/dictionary.md states the methods.

Name `forms`, `keystrokes` or `pages` to run one part.
"""

import json
import os
import sys
import time
from pathlib import Path
from random import Random
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402

from annotator.backup.preparing import prepare  # noqa: E402
from annotator.dictionary import groups, listing  # noqa: E402
from annotator.dictionary.due import update_dictionaries_where_due  # noqa: E402
from annotator.dictionary.updating import regroup  # noqa: E402
from annotator.ledger.storage import all_cases  # noqa: E402
from annotator.predicting.batches import store_predictions  # noqa: E402
from classifier.corpus.building import build_index  # noqa: E402
from classifier.dictionary.grouping import citation_form  # noqa: E402
from classifier.idioms.learned.words import data_lines  # noqa: E402
from classifier.items import Prediction  # noqa: E402
from classifier.methods import Setup, find_method  # noqa: E402
from classifier.progress import silent  # noqa: E402
from classifier.tasks import IDIOMS  # noqa: E402
from classifier.text import WORD, words_within  # noqa: E402
from tests.annotator.cast import Team, work  # noqa: E402
from tests.server import SHARED  # noqa: E402

PLAIN = (
    "Kowalski Nowak złotówka chleb deszcz urzędnik gościnność cierpliwość upór teściowa blondynka "
    "skąpstwo pracowitość punktualność sąsiad rolnik emeryt student kawa piwo zeszyt ołówek "
    "biurko tramwaj kiosk podatnik klient lenistwo odwaga porządek bieda nuda młotek śrubka "
    "gazeta kanapka telefon garaż parasol długopis"
)


def held_out():
    lines = Path(__file__).with_name("citation_forms.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def unstarred(starred):
    """The text, and the words that stood between asterisks."""
    text, spans = "", []
    for place, part in enumerate(starred.split("*")):
        spans += [(len(text), len(text) + len(part))] * (place % 2)
        text += part
    return text, words_within(text, spans)


def forms():
    pairs = [(citation_form(*unstarred(starred), "pl"), right) for starred, right in held_out()]
    print(f"Citation forms right: {sum(ours == right for ours, right in pairs)} of {len(pairs)}")
    for ours, right in pairs:
        if ours != right:
            print(f"  {ours}, not {right}")


def project_of(name, idioms, size):
    """Half of the snippets hold an idiom, as in the paper. Both halves recur by Zipf's law."""
    random, gold = Random(0), {}
    plain = [f"Tu chodzi o coś takiego: przysłowiowe {word}, nic więcej." for word in PLAIN.split()]
    for kinds in idioms, plain:
        kinds = random.sample(kinds, len(kinds))
        for starred in random.choices(kinds, [1 / (n + 1) for n in range(len(kinds))], k=size // 2):
            text, words = unstarred(f"{starred} Punkt {len(gold)}.")
            gold[text] = words
    team = Team(IDIOMS, name, audit_percent=15)
    texts = random.sample(list(gold), len(gold))
    team.ada.upload("".join(json.dumps({"text": t, "source": hash(t) % 40}) + "\n" for t in texts))
    team.project.refresh_from_db()
    team.rui.member.project = team.project
    return team, gold


def alone(suggested, right):
    """A key for each word to add or drop, and one for the verdict."""
    return 1 + (len(set(suggested) ^ set(right)) if right else 0)


def review_group(member, entry, gold):
    """Answer as the first line needs, and leave out the lines for which that would be wrong."""
    lines = groups.group_of(member, entry)
    right, words = gold[lines[0].text], {line.number: line.words for line in lines}
    if right and right != lines[0].words:
        fitted = groups.fit_boundary(member, entry, groups.Marking(lines[0].number, right))
        words |= {each.number: each.words for each in fitted}
    fits = [gold[line.text] == (words[line.number] if right else ()) for line in lines]
    kept = [line.number for line, fit in zip(lines, fits, strict=True) if fit]
    markings = [groups.Marking(number, words[number]) for number in kept]
    groups.decide_group(member, entry, "idiom" if right else "none", markings)
    moves = max((place for place, fit in enumerate(fits) if not fit), default=0)
    return alone(lines[0].words, right) + moves + fits.count(False)


def papers_keystrokes(cases, gold):
    folder, files = settings.FIGURA_HOME / "corpus", sorted(SHARED.glob("data/idioms/corpus/*"))
    if files:
        build_index(files, folder, "pl", silent)
    costs = {}
    for name in ["baseline+filter", *["frequency+filter", "pmi+filter"] * bool(files)]:
        method = find_method(IDIOMS, name).load(Setup("pl", corpora=(folder,) * bool(files)))
        said = method.predict([case.item for case in cases])
        costs[name] = sum(alone(p.words, gold[c.text]) for c, p in zip(cases, said, strict=True))
    return min(costs.items(), key=lambda pair: pair[1])


def keystrokes():
    team, gold = project_of("Keystrokes", [starred for starred, _ in held_out()], 2000)
    project, keys, verdicts = team.project, 0, 0
    work()
    update_dictionaries_where_due()
    work()
    while (
        entry := listing.candidates(project).first() or listing.candidates(project, "bare").first()
    ):
        keys, verdicts = keys + review_group(team.rui.member, entry, gold), verdicts + 1
        work()
    cases = list(all_cases(project))
    assert all(case.verdict.words == gold[case.text] for case in cases if case.verdict.gold)
    keys += sum(alone((), gold[c.text]) for c in cases if not (c.audit or c.verdict.gold))
    blind = sum(alone((), gold[case.text]) for case in cases if case.audit)
    method, paper = papers_keystrokes([case for case in cases if not case.audit], gold)
    print(f"Keystrokes for {len(cases):,} snippets: in {verdicts} groups, and singly with {method}")
    for name, more in ("without the audit sample", 0), ("with it", blind):
        print(f"  {name:26}{keys + more:6,}{paper + more:7,}{(keys + more) / (paper + more):7.2f}")


def pages():
    phrases = [
        line for line in data_lines("pl", "idioms.txt") if all(map(WORD.fullmatch, line.split()))
    ]
    team, gold = project_of("Pages", [f"Oto przysłowiowe *{each}*." for each in phrases], 27_160)
    project = team.project
    project.jobs.all().delete()
    cases = list(all_cases(project))
    said = [Prediction("idiom" if gold[c.text] else "none", 0.8, gold[c.text]) for c in cases]
    store_predictions(project.runs.get(method="learned"), cases, said)
    began = time.process_time()
    regroup(project)
    found, seconds = listing.candidates(project), time.process_time() - began
    print(f"{len(cases):,} snippets grouped as {found.count():,} candidates in {seconds:.0f} CPU s")
    top = found[0]
    for entry, state in (found[1], "loading the method"), (top, "with it loaded"):
        (first, second, *_), waiting = groups.group_of(team.rui.member, entry), entry.waiting - 1
        groups.decide_group(team.rui.member, entry, "idiom", [groups.Marking(first.number)])
        began = time.process_time()
        work()
        seconds = time.process_time() - began
        assert team.rui.get(f"items/{second.number}/card")["suggestion"]["evidence"]
        print(f"  feedback to {waiting:,} lines, {state}: {seconds:.1f} CPU s")
    groups.decide_group(team.rui.member, top, "idiom")
    regroup(project)
    for path in "candidates", f"candidates/{top.pk}", f"entries/{top.pk}", "dictionary":
        times = []
        for _ in range(21):
            began = time.perf_counter()
            team.rui.page(path)
            times.append(1000 * (time.perf_counter() - began))
        print(f"  {path:18}{median(times):6.0f} ms")


if __name__ == "__main__":
    settings.ALLOWED_HOSTS = ["testserver"]
    prepare()
    for part in forms, keystrokes, pages:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
