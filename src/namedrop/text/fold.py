"""Reduce a text to what two spellings of one name share: no case, accents, spacing or punctuation."""

import re
import unicodedata

# Letters that Unicode does not decompose, but that people type without their stroke.
_PLAIN = {
    "ı": "i",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "æ": "ae",
    "œ": "oe",
    "ى": "ي",
    "ی": "ي",
    "ک": "ك",
    # Small capitals, with the Cyrillic letter that text generators use for the F.
    **dict(zip("ᴀʙᴄᴅᴇꜰғɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ", "abcdeffghijklmnopqrstuvwyz", strict=True)),
}
# Marks that writers leave out at will: accents, Hebrew and Arabic points, joiners, emoji selectors.
_OPTIONAL = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u200c\u200d\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f\U000e0100-\U000e01ef]"
)


def fold_character(character: str) -> str:
    """Fold one character: a letter to plain letters, an optional mark to nothing, and anything else to a space."""
    if character in "&＆":
        return " and "
    if _OPTIONAL.match(character) and character != "\u05be":
        return ""
    if unicodedata.category(character)[0] not in "LNM" or character in "ʼʻ":
        return " "
    letters = _OPTIONAL.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()))
    return "".join(_PLAIN.get(letter, letter) for letter in letters if unicodedata.category(letter)[0] in "LNM")


class _Table(dict[int, str]):
    """A table for `str.translate` that folds each character when it is first seen."""

    def __missing__(self, code: int) -> str:
        folded = self[code] = fold_character(chr(code))
        return folded


_TABLE = _Table()


def fold_words(text: str) -> list[str]:
    """Return the folded words of a text. `&` is the word "and"."""
    if "&" in text:
        text = text.replace("&amp;", "&")
    return text.translate(_TABLE).split()


def fold(text: str) -> str:
    """Return the folded words of a text with no spaces between them: "Beyoncé & Jay-Z" gives "beyonceandjayz"."""
    return "".join(fold_words(text))
