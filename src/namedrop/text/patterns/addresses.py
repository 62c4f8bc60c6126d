"""URLs and email addresses."""

import re

from namedrop.text.patterns.domains import bare_domain_score, host_length
from namedrop.text.patterns.reading import LazyPattern
from namedrop.text.span import Span

_LATIN = "0-9A-Za-zÀ-ÖØ-öø-ɏ"
_HOST = r"[^\x00-,/:-@\[-^`{-¿\u2000-\u206f\u3000-\u3002]{1,300}+"
_PATH = rf"(?:(?!&[gl]t;|&quot;)[{_LATIN}Ѐ-ԯ!*';:=+,.$/%#\[\]_~|&@?–-])"
_PATH_CANNOT_END = "!*';:,.$%[]~|&@?–"

_find_dot = re.compile(r"\.(?:[^\W\d_]|\d{1,3}\.\d{1,3}\.\d)").search
_match_short_link = re.compile(r"https?://(?:t\.co|bit\.ly)/[0-9A-Za-z]{1,40}(?!\S)").match

_ADDRESS = LazyPattern(
    rf"""(?<![@#$＠＃])(?P<scheme>(?i:https?|ftp)://)(?P<host>{_HOST})
    |(?<![{_LATIN}_@＠])(?:
        (?P<mailbox>[{_LATIN}_](?:[.']?[{_LATIN}_%+-]){{0,63}}+@)
        |(?<![#$＃/-])(?<![^.]\.)
    )(?P<domain>(?:[{_LATIN}-]{{1,63}}+\.){{1,8}}(?:[{_LATIN}-]{{1,63}}+|[^\W\d]{{2,20}}))"""
)
_TAIL = LazyPattern(rf"(?::[0-9]{{1,5}}(?![0-9]))?(?:(?:/|[?#](?=[#\w]))(?:{_PATH}|\({_PATH}{{0,200}}+\))*+)?")
_SHORT_LINK_TAIL = LazyPattern(r"/([0-9A-Za-z]+)(?:\?[0-9A-Za-z_=&#%;.-]*[0-9A-Za-z_=#])?")
_LONGEST_SHORT_LINK = 40


def addresses_in(text: str) -> list[Span]:
    """Return the URLs and email addresses in a text, in order.

    Every address has a dot before a letter or inside an IP address, so only the words with such a dot are read.
    """
    spans: list[Span] = []
    stop = 0
    while dot := _find_dot(text, stop):
        start = text.rfind(" ", 0, dot.start()) + 1
        if (stop := text.find(" ", start)) < 0:
            stop = len(text)
        if link := _match_short_link(text, start):
            start = link.end()
            spans.append(Span(link.start(), start, "URL"))
        while start < stop and (found := _ADDRESS.search(text, start, stop)):
            span = _read_address(text, found)
            if span:
                spans.append(span)
                start = span.end
            else:
                start = found.end("scheme") if found["scheme"] else found.end()
    return spans


def _read_address(text: str, found: re.Match[str]) -> Span | None:
    part = "host" if found["scheme"] else "domain"
    length = host_length(found[part])
    if not length:
        return None
    host, host_end = found[part][:length], found.start(part) + length
    if found["mailbox"]:
        # "see you@home.It was" has lost two spaces.
        ending = host.rpartition(".")[2]
        return None if ending.istitle() and ending != "Com" else Span(found.start(), host_end, "EMAIL", 0.99)
    if found["scheme"] or host[:4].lower() == "www.":
        score = 1.0
    else:
        score = 0 if text.startswith("@", host_end) else bare_domain_score(text, found.start(), host_end)
    # The path is read last: one that was read and then refused would be read again from its next dot.
    end = _link_end(text, host, host_end) if score else None
    return Span(found.start(), end, "URL", score) if end else None


def _link_end(text: str, host: str, host_end: int) -> int | None:
    """Return where the port, path and query end, before the sentence's own punctuation."""
    if host == "t.co" and (code := _SHORT_LINK_TAIL.match(text, host_end)):
        return code.end() if len(code[1]) <= _LONGEST_SHORT_LINK else None
    tail = _TAIL.match(text, host_end)
    return host_end + (len(tail[0].rstrip(_PATH_CANNOT_END)) if tail else 0)
