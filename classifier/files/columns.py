"""Which column plays which role, and which names are Figura's own."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from classifier.errors import FiguraError
from classifier.files.records import ReadOptions
from classifier.files.values import shown, simplified
from classifier.tasks import METAPHORS, Task
from classifier.translation import tr

ROLES = ("text", "label", "target", "marker", "words", "id", "score")
"""`target` is for metaphors, `marker` for idioms and `score` for a file of predictions."""

# What people call these columns, the likeliest first.
ALIASES = {
    "text": (
        *("sentence", "sentences", "example", "examples", "snippet", "context", "utterance"),
        *("zdanie", "zdania", "tekst", "przykład", "kontekst", "cytat", "content", "texts"),
    ),
    "label": ("labels", "gold", "gold label", "human label", "verdict", "etykieta"),
    "target": ("target word", "word", "słowo"),
    "words": ("idiom", "idiom words", "expression", "frazeologizm"),
    "id": ("identifier",),
    "score": ("probability", "confidence"),
}
KNOWN_NAMES = frozenset(ROLES).union(*ALIASES.values())

FIXED_COLUMNS = frozenset(
    {"origin", "audit", "decisions", "imported", "predictions"}
    | {"target text", "marker text", "words text"}
)
"""Those that are known by name alone, and that the user does not choose."""
RESERVED = FIXED_COLUMNS | {"id", "text", "label", "words", "target", "marker", "code points"}
PREDICTION_COLUMNS = "predictions."
_ESCAPE = "meta."


def roles_of(task: Task, options: ReadOptions) -> tuple[str, ...]:
    return ("text", "label", task.focus, "words", "id", *(["score"] if options.predictions else []))


def find_column(wanted: str, columns: Sequence[str]) -> str | None:
    if wanted in columns:
        return wanted
    matches = [column for column in columns if simplified(column) == simplified(wanted)]
    return matches[0] if matches else None


def propose_roles(
    columns: Sequence[str], task: Task, options: ReadOptions, *, is_table: bool = False
) -> dict[str, str]:
    """The column for each role, "" for none. The user's choices come first."""
    chosen = {
        role: column and (find_column(column, columns) or column)
        for role, column in options.columns.items()
    }
    free = [column for column in columns if column not in chosen.values()]
    # In the native format, and in a table that Figura wrote, a column "word" is the user's own.
    is_native = {"text", "label", "origin"} <= set(columns) if is_table else "text" in columns
    roles = {}
    for role in roles_of(task, options):
        is_exact = is_native or (role == "words" and task is METAPHORS)
        aliases = () if is_exact else ALIASES.get(role, ())
        found = (find_column(name, free) for name in (role, *aliases))
        roles[role] = chosen.get(role, next(filter(None, found), ""))
    return roles


def check_roles(roles: Mapping[str, str], columns: Sequence[str], options: ReadOptions) -> None:
    listed = ", ".join(map(shown, columns[:20])) or "none"
    for role, column in options.columns.items():
        if column and role not in roles:
            raise FiguraError(
                tr(
                    "No column can be the “{role}” here. Choose: {names}.",
                    role=role,
                    names=", ".join(roles),
                )
            )
        if column and roles[role] not in columns:
            raise FiguraError(
                tr(
                    "The file has no column {column} for the {role}. Its columns: {listed}.",
                    column=shown(column),
                    role=role,
                    listed=listed,
                )
            )
    if not roles["text"]:
        raise FiguraError(
            tr(
                "The file has no text column. Its columns: {listed}. Name one of them “text”, or"
                " choose which one holds the text.",
                listed=listed,
            )
        )
    for role, column in roles.items():
        if role not in options.columns and find_column(f"{column} (2)", columns) and column:
            raise FiguraError(
                tr(
                    "The file has two columns named {column}. Rename one, or choose which one holds"
                    " the {role}.",
                    column=shown(column),
                    role=role,
                )
            )


@lru_cache(maxsize=4096)
def exported_name(name: str) -> str:
    """The name under which metadata is written, so that it is not read back as one of ours."""
    return _ESCAPE + name if _collides(name) else name


@lru_cache(maxsize=4096)
def metadata_name(column: str) -> str:
    name = column.removeprefix(_ESCAPE)
    return name if _collides(name) else column


def _collides(name: str) -> bool:
    while name.startswith(_ESCAPE):
        name = name.removeprefix(_ESCAPE)
    return simplified(name) in RESERVED or name.startswith(PREDICTION_COLUMNS)
