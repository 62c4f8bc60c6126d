"""The text that a platform's markup stands for."""

import html
import re

_LINE_BREAK = re.compile(r"<br\b[^<>]*+>|</li>", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"</(?:p|div|blockquote|pre|h[1-6])>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")


def unescape(text: str) -> str:
    """Undo only the three escapes that X and Reddit make, so that a typed `&copy` stays as it is."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def html_text(markup: str) -> str:
    """Return the text in sanitized HTML. Inline tags leave no space, since Mastodon splits one link over several."""
    markup = _PARAGRAPH_END.sub("\n\n", _LINE_BREAK.sub("\n", markup))
    return html.unescape(_TAG.sub("", markup)).strip()
