"""Run as a module, this rewrites the data behind dates in Portuguese, French, German and Italian.

`cldr.json` takes the calendar's words from the Unicode CLDR, through Babel. `markers.txt` takes the words that tell
languages apart from wordfreq. Run it again after a change to the cues in `vocabulary.py`.
"""

import json
from collections import defaultdict
from collections.abc import Iterator

from babel import Locale

from namedrop.text.patterns.languages.guess import MARKER_FILE
from namedrop.text.patterns.languages.vocabulary import CLDR_FILE, read_cues
from namedrop.text.patterns.reading import plain_form

_LOCALES = {"pt": ("pt", "pt_PT"), "fr": ("fr",), "de": ("de", "de_AT"), "it": ("it",)}
_UNITS = {"short_unit": ("second", "minute", "hour"), "long_unit": ("day", "week", "month", "year")}
_DAYS = {0: "today", -1: "yesterday"}
_OTHER_LANGUAGES = "en es ca ro nl sv da nb fi pl cs hu tr id fil vi".split()
_COMMON_WORDS = 400
_SHARE = 1 / 6
"""A word marks each language in which it has this share of its highest frequency."""
_FREQUENT = 5e-4
"""It also marks each language in which it is this frequent."""


def _phrases(locale: Locale) -> Iterator[tuple[str, str]]:
    """Yield the slot and the text of each of a locale's phrases."""
    months = locale.months["format"]
    for number, month in sorted(months["wide"].items()):
        yield "month", month
        if (short := months["abbreviated"][number].rstrip(".")) != month:
            yield "short_month", short
    yield from (("weekday", day) for _, day in sorted(locale.days["format"]["wide"].items()))
    # Babel has no public name for the relative words.
    fields = locale._data["date_fields"]
    yield from ((_DAYS.get(offset, "other_day"), day) for offset, day in sorted(fields["day"]["relative"].items()))
    for period in ("week", "month", "year"):
        yield from (("named_period", phrase) for _, phrase in sorted(fields[period]["relative"].items()))
    for slot, units in _UNITS.items():
        for unit in units:
            for tense in ("past", "future"):
                for _, pattern in sorted(fields[unit][tense].items()):
                    before, after = pattern.split("{0}")
                    name, _, tail = after.strip().partition(" ")
                    yield slot, name
                    yield ("ago_after", tail) if tail else ("ago" if tense == "past" else "within", before.strip())


def cldr_words() -> dict[str, dict[str, str]]:
    """Return each language's phrases by slot, in lower case and separated by commas."""
    words = {}
    for language, locales in _LOCALES.items():
        slots: dict[str, list[str]] = defaultdict(list)
        for locale in locales:
            for slot, phrase in _phrases(Locale.parse(locale)):
                slots[slot].append(phrase.lower().replace("’", "'"))
        words[language] = {slot: ", ".join(dict.fromkeys(phrases)) for slot, phrases in slots.items()}
    return words


def marker_words() -> dict[str, set[str]]:
    """Return the common words and the cues that speak for each language."""
    from wordfreq import get_frequency_dict, top_n_list

    frequencies = {language: get_frequency_dict(language, "small") for language in (*_LOCALES, *_OTHER_LANGUAGES)}
    markers: dict[str, set[str]] = {language: set() for language in frequencies}

    def add(word: str, floor: float) -> None:
        for language, frequency in frequencies.items():
            if frequency.get(word, 0) >= floor:
                markers[language].add(word)

    for language, frequency in frequencies.items():
        for word in filter(str.isalpha, top_n_list(language, _COMMON_WORDS, "small")):
            for spelling in {word, plain_form(word)}:
                highest = max(frequency[word], *(other.get(spelling, 0) for other in frequencies.values()))
                floor = min(_SHARE * highest, _FREQUENT)
                if frequency[word] >= floor and (spelling == word or len(word) > 2):
                    markers[language].add(spelling)
                add(spelling, floor)
    for language, cues in read_cues().items():
        for cue in cues:
            for spelling in {cue, plain_form(cue)}:
                markers[language].add(spelling)
                add(spelling, _SHARE * max(frequencies[language].get(cue, 0), 1e-5))
    return markers


def write_date_words() -> None:
    """Write the package's month and day names, and the words that mark each language."""
    CLDR_FILE.write_text(json.dumps(cldr_words(), ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    lines = (f"{language} {' '.join(sorted(words))}\n" for language, words in marker_words().items())
    MARKER_FILE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    write_date_words()
