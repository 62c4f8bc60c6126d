"""From bytes to text and lines, as they arrive."""

import codecs
import io
import logging
from collections.abc import Iterable, Iterator
from itertools import chain

from namedrop.errors import NamedropError
from namedrop.tables.record import CUT, DAMAGE, MAX_RECORD_LENGTH

_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
_WINDOWS = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]
"""What Windows and Excel save. Given more to choose from, a guess on a short sample is more often wrong."""

_LEAD_IN = 256
_READS_TO_END_A_WORD = 64
_KEPT_OF_LONG_LINE = 1000

_log = logging.getLogger("namedrop")


def _mark_damage(error: UnicodeError) -> tuple[str, int]:
    escaped, end = codecs.backslashreplace_errors(error)
    return f"{DAMAGE}{escaped!s}", end


codecs.register_error("namedrop-damage", _mark_damage)


def decode(chunks: Iterator[bytes], name: str, encoding: str | None, *, translate: bool = True) -> Iterator[str]:
    """Text with `DAMAGE` before any bytes that its encoding does not allow.

    With `translate`, every kind of line end becomes `\\n`. Without it, no piece ends in the middle of one.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=translate)
    if encoding is None:
        # Plain ASCII says nothing of the encoding, so the sample starts shortly before the first other byte.
        for number, chunk in enumerate(chunks):
            if not chunk.isascii():
                for _ in range(_READS_TO_END_A_WORD):  # half a letter would mislead the guess
                    if chunk[-1:].isascii():
                        break
                    chunk += next(chunks, b"")
                encoding = _encoding_of(chunk[-len(chunk.lstrip(bytes(range(128)))) - _LEAD_IN :], name)
                if number and encoding.lower() == "utf-8-sig":  # past the file's start, U+FEFF is text
                    encoding = "utf-8"
                chunks = chain([chunk], chunks)
                break
            yield newlines.decode(chunk.decode("ascii"))
    encoding = encoding or "ascii"
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as hex
    except (LookupError, UnicodeError):
        raise NamedropError(f"{encoding!r} is not an encoding: pass one such as utf-8 or cp1252") from None
    decoder = codecs.getincrementaldecoder(encoding)("namedrop-damage")
    try:
        for chunk in chunks:
            yield newlines.decode(decoder.decode(chunk))
        yield newlines.decode(decoder.decode(b"", final=True), final=True)
    except UnicodeError as error:
        raise NamedropError(
            f"{name} cannot be read as {encoding} ({error}): pass another encoding, such as utf-8 or utf-16-le"
        ) from error


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding_of(sample: bytes, name: str) -> str:
    from chardet import detect

    choices = _UNICODE if ".json" in name.lower() else _UNICODE + _WINDOWS  # JSON is Unicode by its standard
    encoding = detect(sample, include_encodings=choices, no_match_encoding="utf-8")["encoding"] or "utf-8"
    if not encoding.lower().startswith("utf"):
        _log.warning("%s is not UTF-8, and is read as %s: if that garbles it, save it as UTF-8", name, encoding)
    return encoding


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Lines without their ends. One that is too long is cut, and never held whole."""
    return chain.from_iterable(_line_batches(texts))


def _line_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    parts: list[str] = []
    length = 0
    for text in texts:
        lines = text.split("\n")
        length += len(lines[0])
        if length <= MAX_RECORD_LENGTH:
            parts.append(lines[0])
        elif parts[-1:] != [CUT]:
            parts = ["".join(parts)[:_KEPT_OF_LONG_LINE], CUT]
        if len(lines) > 1:
            lines[0] = "".join(parts)
            parts = [lines.pop()]
            length = len(parts[0])
            yield lines
    if length:
        yield ["".join(parts)]
