"""Drawing the audit sample, so that each import has its share of it."""

from collections.abc import Sequence, Set
from random import Random

from annotator.ledger.changing import changing
from annotator.models import Claim, Item, Project

LARGEST_SAMPLE = 500


def draw_audit_sample(
    project: Project, new: range, named_by_file: Sequence[int], assisted: Set[int]
) -> None:
    """Only new items can join it: an older one may have been shown or learned from.

    Nor can one that, as its file says, was decided with a suggestion in view.
    Once the sample is full, items that nobody has met yet make room for the newcomers.
    """
    if not new:
        return
    random = Random(f"{project.seed} {new.start}")
    sample = Item.objects.filter(id__range=project.id_range, audit=True).exclude(
        state=Item.State.WITHDRAWN
    )
    size = min(LARGEST_SAMPLE, round(project.size * project.audit_percent / 100))
    held = sample.count()
    if named_by_file:
        share = len(named_by_file)
    elif size < LARGEST_SAMPLE:
        # Rounding the running total lets even one-row imports add up to the right share.
        share = size - round((new.start - 1) * project.audit_percent / 100)
    else:
        share = int(size * len(new) / project.size + random.random())

    untouched = sample.exclude(decisions__member__isnull=False).exclude(
        id__in=Claim.objects.values("item")
    )
    leaving = list(
        untouched.order_by("place").values_list("id", flat=True)[
            : max(0, held + share - LARGEST_SAMPLE)
        ]
    )
    eligible = named_by_file or ([n for n in new if n not in assisted] if assisted else new)
    share = min(share, len(eligible), LARGEST_SAMPLE - held + len(leaving))
    joining = [project.item_id(number) for number in random.sample(eligible, share)]
    with changing(project, leaving + joining) as cases:
        for case in cases:
            case.audit = not case.audit
