"""The text that a platform's markup stands for."""

import html
import re

_LINE_BREAK = re.compile(r"<br\b[^<>]*+>|</li>", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"</(?:p|div|blockquote|pre|h[1-6])>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")


def unescape(text: str) -> str:
    """Only the three escapes that X and Reddit make, so that a typed `&copy` stays as it is."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def html_text(markup: str) -> str:
    """Mastodon's sanitized HTML. Inline tags leave no space, since one link is split over several."""
    markup = _PARAGRAPH_END.sub("\n\n", _LINE_BREAK.sub("\n", markup))
    return html.unescape(_TAG.sub("", markup)).strip()
