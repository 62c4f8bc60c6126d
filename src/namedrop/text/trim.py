"""The part of a span that labellers agree on."""

import regex

_CORE = regex.compile(
    r"[^\p{L}\p{N}]*(?:(?:the|an?)\s+[^\p{L}\p{N}]*)?(?P<core>[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?)",
    regex.IGNORECASE | regex.DOTALL,
)


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the span without a leading English article and the punctuation at its edges."""
    found = _CORE.match(text, start, end)
    return found.span("core") if found else (start, end)
