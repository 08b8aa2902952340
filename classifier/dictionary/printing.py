"""One self-contained page, set like a printed dictionary."""

from html import escape
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from classifier.dictionary.alphabet import initial
from classifier.dictionary.articles import Article, Quotation, Volume
from classifier.translation import tr

STYLE = Path(__file__).with_name("print.css")


def write(volume: Volume, out: BinaryIO) -> list[str]:
    letters = groupby(volume.articles, lambda article: initial(article.headword, volume.language))
    body = "\n".join(
        f"<h2>{letter}</h2>\n" + "\n".join(map(_paragraph, articles))
        for letter, articles in letters
    )
    caveat = tr("A model-labelled entry rests on a model’s labels. No person has confirmed it.")
    preface = f"<p>{escape(caveat)}</p>\n" if volume.model_labelled else ""
    page = f"""<!doctype html>
<html lang="{volume.language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(volume.title)}</title>
<style>{STYLE.read_text(encoding="utf-8")}</style>
<h1>{escape(volume.title)}</h1>
{preface}<main>
{body}
</main>
</html>
"""
    out.write(page.encode(errors="replace"))
    return []


def _paragraph(article: Article) -> str:
    warning = escape(tr("model-labelled"))
    parts = [
        f"<dfn>{escape(article.headword)}</dfn>",
        article.is_model_labelled and f"<small>[{warning}]</small>",
        article.variants and f"<b>({escape('; '.join(article.variants))})</b>",
        article.slots and f'<span class="slots">[{escape(article.slots)}]</span>',
        article.usage and f'<i class="usage">{escape(article.usage)}</i>',
        article.definition and f"«{escape(article.definition)}»",
        *(
            f'<abbr>{escape(each.language)}</abbr>\u00a0<span lang="{escape(each.language)}">'
            f"{escape(each.text)}</span>"
            for each in article.translations
        ),
        *map(_citation, article.citations),
    ]
    return f"<p>{' '.join(str(part) for part in parts if part)}</p>"


def _citation(citation: Quotation) -> str:
    text = "".join(
        escape(plain) + (word and f"<em>{escape(word)}</em>") for plain, word in citation.pieces()
    )
    return f"<q>{text}</q>" + (citation.source and f" <cite>{escape(citation.source)}</cite>")
