"""From bytes to text and lines, as they arrive."""

import codecs
import io
import logging
from collections.abc import Iterable, Iterator
from itertools import chain

from namedrop.errors import NamedropError
from namedrop.tables.record import CUT, DAMAGE, MAX_RECORD_LENGTH

_ENCODINGS = ["utf_16", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]
"""What Windows and Excel save. Given more to choose from, a guess on a short sample is more often wrong."""

_KEPT_OF_LONG_LINE = 1000

_log = logging.getLogger("namedrop")


def _mark_damage(error: UnicodeError) -> tuple[str, int]:
    escaped, end = codecs.backslashreplace_errors(error)
    return f"{DAMAGE}{escaped!s}", end


codecs.register_error("namedrop-damage", _mark_damage)


def decode(chunks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Text with `\\n` for every kind of line end, and `DAMAGE` before any bytes that its encoding does not allow."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    if encoding is None:
        # Plain ASCII says nothing of the encoding, so the sample is the first chunk that is more than that.
        for chunk in chunks:
            if not chunk.isascii():
                encoding = _encoding_of(chunk, name)
                chunks = chain([chunk], chunks)
                break
            yield newlines.decode(chunk.decode("ascii"))
    try:
        decoder = codecs.getincrementaldecoder(encoding or "ascii")("namedrop-damage")
    except LookupError:
        raise NamedropError(f"{encoding!r} is not an encoding: pass one such as utf-8 or cp1252") from None
    for chunk in chunks:
        yield newlines.decode(decoder.decode(chunk))
    yield newlines.decode(decoder.decode(b"", final=True), final=True)


def _encoding_of(sample: bytes, name: str) -> str:
    # UTF-8 is the default and is never put to a guess, which garbles about one short sample in forty.
    as_utf8 = codecs.getincrementaldecoder("utf_8")("replace").decode(sample)
    if len(as_utf8.encode("ascii", "ignore")) + 2 * as_utf8.count("\ufffd") <= len(as_utf8):
        return "utf_8"
    from charset_normalizer import from_bytes

    end = sample.rfind(b"\n") + 1  # a chunk may stop inside a character, and UTF-16 has two bytes to a line end
    whole_lines = sample[: end + (end % 2 if b"\0" in sample else 0)]
    match = from_bytes(sample if whole_lines.isascii() else whole_lines, cp_isolation=_ENCODINGS, threshold=1).best()
    if match is None:
        raise NamedropError(f"{name} is not text in a usual encoding: save it as UTF-8, or pass --encoding")
    if not match.bom:
        _log.warning("%s is not UTF-8, and is read as %s: if that garbles it, save it as UTF-8", name, match.encoding)
    return match.encoding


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
