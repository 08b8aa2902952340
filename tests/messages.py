"""`make messages`: brings the catalogues in step with the source, and compiles them."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2.ext import babel_extract

from annotator.names import CONTEXT, NAMES

ROOT = Path(__file__).parent.parent
SOURCES = {
    "django": ("annotator/**/*.py", "classifier/**/*.py", "templates/**/*.*"),
    "djangojs": ("static/js/**/*.js",),
}
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    **dict.fromkeys(["tr", "translatable", "gettext_lazy"]),
    **dict.fromkeys(["tr_count", "trCount"], (1, 2)),
}


def catalogue_files() -> list[Path]:
    return sorted(ROOT.glob("annotator/locale/*/LC_MESSAGES/*.po"))


def _found_in(path: Path, keywords: dict) -> Iterator[tuple]:
    method = {".py": "python", ".js": "javascript"}.get(path.suffix, babel_extract)
    options = {"parse_template_strings": True, "jsx": False, "silent": "false"}
    return extract(method, io.BytesIO(path.read_bytes()), keywords, ["Translators:"], options)


def extracted(domain: str) -> Catalog:
    found = Catalog()
    for path in sorted(path for pattern in SOURCES[domain] for path in ROOT.glob(pattern)):
        place = [(path.relative_to(ROOT).as_posix(), None)]
        for _, message, comments, context in _found_in(path, KEYWORDS):
            found.add(message, locations=place, auto_comments=comments, context=context)
        if b"say(" in path.read_bytes():
            for _, message, comments, _ in _found_in(path, {"say": None}):
                # With a count, its one English form stands for both.
                forms = (message, message) if "{count" in message else message
                found.add(forms, locations=place, auto_comments=comments)
    if domain == "django":
        for kind, names in NAMES.items():
            for name in names:
                found.add(name, auto_comments=[kind], context=CONTEXT)
    return found


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(out := io.BytesIO(), catalogue)
    return out.getvalue()


def main() -> None:
    for path in catalogue_files():
        catalogue = read(path)
        catalogue.update(extracted(path.stem), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=100, ignore_obsolete=True)
        path.with_suffix(".mo").write_bytes(compiled(read(path)))
        for message in catalogue:
            if not all(message.string if message.pluralizable else [message.string]):
                print(f"{path.relative_to(ROOT)} lacks: {message.id!r}")


if __name__ == "__main__":
    main()
