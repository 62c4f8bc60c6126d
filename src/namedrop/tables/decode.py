"""From bytes to text and lines, as they arrive."""

import codecs
import io
import logging
from collections.abc import Iterable, Iterator
from itertools import chain

from namedrop.errors import NamedropError
from namedrop.tables.record import CUT, DAMAGE, KEPT_OF_LONG_RECORD, MAX_RECORD_LENGTH

_UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
_CODE_PAGES = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp932 gb18030 cp949".split()
"""What Windows and Excel save."""
_WESTERN = "Windows-1252"
_NEAR_TIE = 1.2
"""A guess that is no more than this many times likelier gives way to the Western code page, the commonest."""
_CLEAR_LEAD = 2
"""How many times likelier a guess must be than the next one that gives other text."""
_PLAINLY_UTF8 = 20
"""The lead at which UTF-8 overrules a stated code page. A few words of Chinese or Korean can lead by chance."""

_LEAD_IN = 256
_READS_TO_END_A_WORD = 64

_log = logging.getLogger("namedrop")


def _mark_damage(error: UnicodeError) -> tuple[str, int]:
    escaped, end = codecs.backslashreplace_errors(error)
    return f"{DAMAGE}{escaped!s}", end


codecs.register_error("namedrop-damage", _mark_damage)


def decode(chunks: Iterator[bytes], name: str, encoding: str | None, *, translate: bool = True) -> Iterator[str]:
    """Yield the text, with `DAMAGE` before any bytes that its encoding does not allow.

    A stated code page is for the files that are not Unicode, since one run may read both sorts. With `translate`,
    every kind of line end becomes `\\n`. Without it, no piece ends in the middle of one.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=translate)
    is_settled = encoding is not None and is_unicode(encoding)
    decoder, is_start = _decoder(encoding or "ascii"), True
    is_stated, is_guess, utf8_lead = encoding is not None, False, 0
    try:
        for chunk in chunks:
            if not (is_settled or chunk.isascii()):
                chunk = _to_end_of_word(chunk, chunks)
                # Plain ASCII says nothing of the encoding, so the sample starts shortly before the first other byte.
                encoding = _encoding_of(chunk[-len(chunk.lstrip(bytes(range(128)))) - _LEAD_IN :], name, encoding)
                if not is_start and encoding.lower() == "utf-8-sig":  # past the file's start, U+FEFF is text
                    encoding = "utf-8"
                decoder, is_settled = _decoder(encoding), True
                is_guess = not (is_stated or is_unicode(encoding))
            # A guess may rest on one stray byte, long before the first letter in UTF-8.
            if is_guess and (utf8_lead := utf8_lead + _utf8_lead(chunk)) > 0:
                raise NamedropError(
                    f"{name} mixes UTF-8 with other bytes: pass --encoding utf-8 to set those rows aside"
                )
            yield newlines.decode(decoder.decode(chunk))
            is_start = False
        yield newlines.decode(decoder.decode(b"", final=True), final=True)
    except UnicodeError as error:
        raise NamedropError(
            f"{name} cannot be read as {encoding} ({error}): pass another encoding, such as utf-8 or utf-16-le"
        ) from error


def is_unicode(encoding: str) -> bool:
    """Tell a Unicode encoding from a code page. Raises NamedropError for a name that is neither."""
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as hex
    except (LookupError, UnicodeError):
        raise NamedropError(f"{encoding!r} is not an encoding: pass one such as utf-8 or cp1252") from None
    return codecs.lookup(encoding).name.startswith("utf")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)("namedrop-damage")


def _to_end_of_word(chunk: bytes, chunks: Iterator[bytes]) -> bytes:
    """Read on a little, since half a letter would mislead the guess."""
    for _ in range(_READS_TO_END_A_WORD):
        if chunk[-1:].isascii():
            break
        chunk += next(chunks, b"")
    return chunk


def with_plain_line_ends(text: str) -> str:
    """Replace Windows and old Mac line ends with line feeds."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding_of(sample: bytes, name: str, stated: str | None) -> str:
    """Choose the encoding for a sample that is not plain ASCII."""
    from chardet import detect_all

    is_json = ".json" in name.lower() and not stated  # JSON is Unicode by its standard
    choices = _UNICODE if is_json else _UNICODE + _CODE_PAGES
    found = detect_all(sample, ignore_threshold=True, include_encodings=choices, no_match_encoding=stated or "utf-8")
    guesses = {guess["encoding"]: guess["confidence"] for guess in found if guess["encoding"]}
    best = next(iter(guesses), stated or "utf-8")
    if is_unicode(best):
        return best
    if _utf8_lead(sample) >= (_PLAINLY_UTF8 if stated else 0):
        return "utf-8"
    return stated or _clear_guess(guesses, sample, name)


def _utf8_lead(data: bytes) -> int:
    """Count the UTF-8 characters beyond ASCII, minus the invalid bytes. Text in a code page has far more of those."""
    valid = data.decode(errors="ignore")
    invalid = len(data.decode(errors="replace")) - len(valid)
    return len(valid) - len(valid.encode("ascii", "ignore")) - invalid


def _clear_guess(guesses: dict[str, float], sample: bytes, name: str) -> str:
    """Return the code page whose text is clearly the likeliest. Code pages that give the same text are no rivals."""
    texts = {page: sample.decode(page, "replace") for page in (*guesses, _WESTERN)}
    best = next(iter(guesses))
    rival = next((page for page in guesses if texts[page] != texts[best]), None)
    if any(texts[page] == texts[_WESTERN] and _NEAR_TIE * guesses[page] >= guesses[best] for page in guesses):
        best = _WESTERN
    elif rival and guesses[best] <= _CLEAR_LEAD * guesses[rival]:
        raise NamedropError(
            f"{name} is not UTF-8, and could be {best} or {rival}: "
            "save it as UTF-8, or pass --encoding where the command has it"
        )
    _log.warning("%s is not UTF-8, and is read as %s: if that garbles it, save it as UTF-8", name, best)
    return best


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Yield the lines, without their ends. A line that is too long is cut, and never held whole."""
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
            parts = ["".join(parts)[:KEPT_OF_LONG_RECORD], CUT]
        if len(lines) > 1:
            lines[0] = "".join(parts)
            parts = [lines.pop()]
            length = len(parts[0])
            yield lines
    if length:
        yield ["".join(parts)]
