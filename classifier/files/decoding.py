"""Bytes to lines of text. A wrong guess at the encoding is refused, never read."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

import chardet

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.values import shown
from classifier.translation import tr, translatable

HEAD_BYTES = 65_536
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = {"pl": ("cp1250",), "en": ("cp1252", "cp1250")}

# Any bytes are valid in a Windows code page. These are the characters that its users write;
# another one shows a different encoding, or UTF-8 with a damaged byte.
_PUNCTUATION = "\0-\x7f\xa0\xad„”“‘’–—…«»°§€•·×©®™"
_UNEXPECTED = {
    "cp1250": re.compile(f"[^{_PUNCTUATION}ąćęłńóśźżĄĆĘŁŃÓŚŹŻáäçčéÉëíôöÖüÜß]"),
    "cp1252": re.compile(f"[^{_PUNCTUATION}£½¼¾àáäçèéÉêëíîïñóôöÖúüÜß]"),
}
# Around a table or list that was copied from a chat or a README.
_FENCED = re.compile(r"[\s\ufeff]*(`{3,})[ \w]*([\r\n].*[\r\n])\1\s*", re.DOTALL)
_FIX = translatable(
    "Save the file as UTF-8, or name its encoding, such as --encoding windows-1250, windows-1252,"
    " iso-8859-2 or mac-roman."
)


class DecodedText:
    """A seekable binary file as text, in the encoding that the user names or that it shows."""

    def __init__(self, file: IO[bytes], language: str, encoding: str = "") -> None:
        self._head = head = file.read(HEAD_BYTES)
        file.seek(0)
        candidates = _UNICODE + _CODE_PAGES.get(language, ())
        detect = partial(chardet.detect, include_encodings=candidates, no_match_encoding="utf-8")
        name = encoding or detect(head)["encoding"]
        try:
            self.encoding = codecs.lookup(name or "utf-8").name.replace("ascii", "utf-8")
            sample = head.decode(self.encoding, errors="replace")
        except (LookupError, ValueError):
            raise FiguraError(
                tr("There is no encoding {encoding}. {fix}", encoding=shown(encoding), fix=tr(_FIX))
            ) from None
        is_whole = len(head) < HEAD_BYTES and "\ufffd" not in sample
        if is_whole and (fenced := _FENCED.fullmatch(sample)):
            sample = fenced[2]
            file = io.BytesIO(sample.encode(self.encoding))
        self.sample = sample
        if sample.count("\0") > max(4, len(sample) // 500):
            raise FiguraError(
                tr(
                    "The file is not text in {encoding}. {fix}",
                    encoding=self.encoding,
                    fix=tr(_FIX),
                )
            )
        self._unexpected = None if encoding else _UNEXPECTED.get(self.encoding)
        # Counting one kind of line end gives an editor's line numbers, even for \r\r\n.
        self._newline = "\r" if sample.count("\r") > 3 * sample.count("\n") else "\n"
        self._stream = io.TextIOWrapper(file, self.encoding, newline=self._newline)

    def lines(self, *, inner_marks: bool = False) -> Iterator[str]:
        """With their ends. Unless kept, a byte-order mark goes from any line: files get joined."""
        number = 0
        try:
            for line in iter(partial(self._stream.readline, limits.ROW_CHARACTERS + 1), ""):
                number += 1
                if len(line) > limits.ROW_CHARACTERS:
                    raise limits.row_too_long(tr("Line {number}", number=number))
                if self._unexpected:
                    self._check_characters(self._unexpected, line, number)
                yield line if inner_marks and number > 1 else line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise self._undecodable(error, number + 1) from None
        finally:
            self._stream.close()

    def blocks(self) -> Iterator[str]:
        """For a format in which a line may be as long as the file."""
        number = 1
        try:
            for index, block in enumerate(iter(partial(self._stream.read, HEAD_BYTES), "")):
                if self._unexpected:
                    self._check_characters(self._unexpected, block, number)
                number += block.count(self._newline)
                yield block if index else block.removeprefix("\ufeff")
        except UnicodeError as error:
            raise self._undecodable(error, number) from None
        finally:
            self._stream.close()

    def _check_characters(self, unexpected: re.Pattern[str], text: str, line: int) -> None:
        if odd := unexpected.search(text):
            line += text.count(self._newline, 0, odd.start())
            context = shown(text[max(0, odd.start() - 15) : odd.end() + 15])
            valid = self._head.decode(errors="replace").partition("\ufffd")[0]
            raise FiguraError(
                tr(
                    "Line {first}: the encoding is not UTF-8, and as {encoding}, line {line} reads"
                    " {context}. {fix}",
                    first=valid.count(self._newline) + 1,
                    encoding=self.encoding,
                    line=line,
                    context=context,
                    fix=tr(_FIX),
                )
            )

    def _undecodable(self, error: UnicodeError, line: int) -> FiguraError:
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(error.encoding, errors="ignore")
            line += before.count(self._newline)
        return FiguraError(
            tr(
                "Line {line}: the text is not in the encoding {encoding}. {fix}",
                line=line,
                encoding=self.encoding,
                fix=tr(_FIX),
            )
        )
