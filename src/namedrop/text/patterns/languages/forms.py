"""The forms that dates and times take, written once for all the languages.

A form is a regular expression in which `<slot>` stands for the phrases of that slot, or for one of the parts defined
here. A slot that a language lacks matches nothing. Where a form has a group named `span`, the rest is only context.
"""

import re
from functools import cache
from typing import NamedTuple

from namedrop.text.patterns.languages.vocabulary import read_vocabulary
from namedrop.text.patterns.reading import plain_form

_PARTS = {
    "gap": r"(?:(?<=')|[ ])",
    "number_ends": r"(?![\w%$€°]|[.,:/']\d|[ ][%€])",
    "ends": r"(?=[ ]*(?:[^\w '-]|\Z)|[ ](?:-|(?:<link>|<day_word>)\b))",
    "day": r"(?:3[01]|[12]\d|0?[1-9])",
    "nth": r"(?:<day><ordinal>?|<first>)",
    "year": r"(?:(?:,?[ ]|[ ]<of>[ ]|/)(?:1[5-9]|20)\d\d<number_ends>)",
    "day_word": r"(?:<other_day>|<today>|<yesterday>)",
    "part": r"(?:[ ]?(?:<daytime>|<night>))",
    "tail": r"(?:[ ]<which_after>)",
    "any_weekday": r"(?:<weekday>|<short_weekday>)",
    "lead": r"(?:(?:<which>|<every>)<gap>)",
    "days": r"""(?:<day_word>,?[ ])? (?:<lead>?<any_weekday>,?[ ])? (?:(?:<article>|<which>)<gap>)?
        (?:(?:<since><gap>)?(?:<day>(?:,[ ]|-)){0,3}<nth>(?:[ ]<until><gap>|[ ]?-[ ]?))? <nth>""",
    "count": r"""(?:<about><gap>)?
        (?:\d{1,4}(?:[,-]\d\d?)?[ ]? | (?:(?:<few>|<number>)(?:-|[ ]et?[ ]|<gap>)){1,2})""",
    "long_span": r"<count><long_unit>(?:[ ]<half>)? | <units_alone>",
    "short_span": r"<count><short_unit>(?:[ ]<half>)?",
    "hour": r"(?:2[0-4]|[01]?\d)",
    "any_hour": r"(?:<hour>|<number>)",
    "clock_tail": r"(?:[ ]<past>)?(?:[ ]<of_day>)?",
    "any_at": r"(?:<at>|<maybe_at>|<marked_at>)",
}
_FORMS = [
    ("DATE", 0.97, r"<days>(?:[ ]<of>[ ]|[ /]?)(?:<month>|(?!<doubtful>\b)<short_month>)(?:\.?<year>)?"),
    ("DATE", 0.96, r"(?:<days>(?:[ ]<of>[ ]|[ /]?))?(?:<month>|<short_month>\.?)<year>"),
    ("DATE", 0.85, r"<which><gap><month>|<month><tail>"),
    ("DATE", 0.8, r"<in_month>(?:-|<gap>)(?P<span><month>)"),
    ("DATE", 0.8, r"(?!<doubtful>\b)<month>"),
    ("DATE", 0.8, r"(?:<any_weekday>,?[ ])?<day_named>[ ]<day><ordinal>?<number_ends>(?![ ]<short_unit>\b)"),
    ("DATE", 0.8, r"<decade>[ ]'?(?:19)?[2-9]0<number_ends>"),
    ("DATE", 0.95, r"<lead><weekday><tail>?<part>?|(?:<the><gap>)?<weekday><tail><part>?|<weekday><part>"),
    ("DATE", 0.95, r"<lead>?<weekday>[ ]<day><number_ends><ends>"),
    ("DATE", 0.85, r"<weekday>"),
    ("DATE", 0.9, r"<lead>?<short_weekday>(?:<tail><part>?|<part>)|<lead><short_weekday><ends>"),
    ("DATE", 0.6, r"<on_day>[ ](?P<span><short_weekday>)<ends>"),
    ("DATE", 0.92, r"<day_word>(?:[ ]<weekday>|<part>)?"),
    ("DATE", 0.9, r"<which><gap>(?:<weekend>|<period>)<tail>?|(?:<the><gap>)?(?:<weekend>|<period>)<tail>"),
    ("DATE", 0.9, r"<named_period>"),
    ("DATE", 0.55, r"(?:<the><gap>)?<weekend>"),
    ("DATE", 0.9, r"<ago>[ ]<long_span>(?:[ ]<ago_after>)?|<long_span>[ ]<ago_after>"),
    ("DATE", 0.55, r"<within>[ ]<count><long_unit>(?:[ ]<half>)?"),
    ("TIME", 0.9, r"<ago>[ ]<short_span>(?:[ ]<ago_after>)?|<short_span>[ ]<ago_after>"),
    ("TIME", 0.55, r"<within>[ ]<short_span>"),
    ("TIME", 0.93, r"<today><part>|<yesterday>[ ]?<night>|<tonight>(?:[ ]<past>)?"),
    ("TIME", 0.85, r"<marked_at>[ ](?P<span><noon>(?:[ ]<past>)?)"),
    ("TIME", 0.95, r"<any_hour>(?:[.:][0-5]\d)?[ ]?<sure_hours>(?:[ ][0-5]\d<number_ends><ends>)?<clock_tail>"),
    ("TIME", 0.93, r"<any_hour>(?:[.:h][0-5]\d)?(?:[ ]?<hours>)?(?:[ ]<past>)?[ ]<of_day>"),
    ("TIME", 0.93, r"(?:<at>|<maybe_at>)[ ]<any_hour>(?:[ ]<past><clock_tail>|[ ]<of_day>)"),
    ("TIME", 0.9, r"<any_at>[ ](?P<span><any_hour>[ ]?<hours>(?:[ ]?[0-5]\d<number_ends>)?<clock_tail>)"),
    ("TIME", 0.9, r"(?:<at>|<maybe_at>)[ ](?P<span><hour>[.,:][0-5]\d<number_ends><clock_tail>)"),
    ("TIME", 0.85, r"<before_hour>[ ]<any_hour><number_ends><clock_tail>"),
    ("TIME", 0.85, r"<at>[ ]<hour><number_ends>(?![ ](?!<link>\b)<plural>)"),
    ("TIME", 0.65, r"(?:<at>|<maybe_at>)[ ]<any_hour><number_ends><ends>"),
]

_OWN_PARTS = {
    "pt": {
        "plural": r"(?:\w+[^o\W]s|\w+(?<!m)os|mil)\b",
        "idiom": r"""(?:rio|r\.?)[ ]de[ ]janeiro | hoje[ ]em[ ]dia | dias[ ]de[ ]hoje | o[ ]hoje
            | (?:o|do|um)[ ]amanh[ãa]
            | (?:s[ãa]o|santo)[ ]domingos? | ter[çc]a[ ]parte | (?:por|ao|bom|cada|um|todo|todo[ ]o)[ ]dia[ ]\d+
            | (?:o|no|do|meu|seu|minha|sua|na|da|a)[ ][úu]ltim[oa][ ](?:ano|m[êe]s|semana)[ ]d[eoa]
            | (?:meu|seu|minha|sua|nosso|nossa)[ ][úu]ltim[oa][ ]\w+
            | faz[ ](?:\w+[ ])?anos(?![ ]q) | h[áa][ ]dias[ ](?:em[ ])?que | em[ ]\w+[ ]\w+[ ]de | vez(?:es)?[ ]em
            | (?:as|das|pelas)[ ]duas(?![ ](?:horas|d[ae][ ]|e[ ]meia)) | (?:as|das|pelas)[ ]24[ ]?h\w*""",
    },
    "fr": {
        "idiom": r"""mardi[ ]gras | journal[ ]du[ ]dimanche | (?:a|ai|as|ont|avait|avoir)[ ]été[ ]\w+
            | y[ ']?a[ ]des[ ](?:jours|heures) | fois[ ]dans""",
    },
    "de": {
        "idiom": r"""(?:guten|gute|gutn|sch[öo]e?nen|am|jeden|einen|den|der|ein|zum|diesen|n[äa]e?chsten|fr[üu]e?hen)
                [ ]morgen
            | (?:@\w+[ ]|(?<![\w,][ ]))morgen(?=[ ]?[^\w ]|[ ](?:zusammen|ihr|leute|allerseits|liebe|an[ ]alle)\b)
            | (?:zdf[ -]?heute|heute[ -]?(?:show|journal|nachrichten|sendung)) | (?:bild|welt)[ ]am[ ]sonntag
            | von[ ]heute[ ]auf[ ]morgen | ewig[ ]gestern | mal[ ]in""",
    },
    "it": {
        "plural": r"(?:person|cos|volt|stell|region|donn|giornat|domand|ragazz|squadr|\w+zion|mil)[aei]\b",
        "idiom": r"""giorno[ ]d'[ ]?oggi | (?:il|un|del|al)[ ]domani | domenica[ ](?:in|live|sportiva)<ends>
            | (?:zia|nonna|signora|santa|con)[ ]domenica | (?:\d+|due|tre|poche)[ ]ore[ ]\d+""",
    },
}
"""`plural` is a noun that shows a number to be a count. An `idiom` holds a date's word, but is no date."""

_ACCENTS = {"a": "aàáâã", "c": "cç", "e": "eèéê", "i": "iìí", "o": "oòóôõ", "u": "uùúû"}
_SIGNS = {
    "ä": "(?:ä|ae?)",
    "ö": "(?:ö|oe?)",
    "ü": "(?:ü|ue?)",
    "ß": "(?:ß|ss)",
    "-": "[- ]?",
    " ": "[ -]",
    "'": "'[ ]?",
}


class DatePattern(NamedTuple):
    """One compiled form, with the type and score of its matches."""

    type: str
    score: float
    pattern: re.Pattern[str]


class Grammar(NamedTuple):
    """A language's forms, and the words that overrule them."""

    forms: list[DatePattern]
    idiom: re.Pattern[str]
    names: list[str]
    false_friends: list[str]


def _spelled(character: str) -> str:
    """Return a pattern for the ways in which people type a character, such as without its accent."""
    if character in _SIGNS:
        return _SIGNS[character]
    plain = plain_form(character)
    return f"[{_ACCENTS[plain]}{character}]" if plain != character and plain in _ACCENTS else re.escape(character)


def _any_of(phrases: list[str], *, exactly: bool) -> str:
    """Return a pattern for the longest of the phrases."""
    spell = re.escape if exactly else _spelled
    longest_first = sorted(dict.fromkeys(phrases), key=len, reverse=True)
    return "(?:" + ("|".join("".join(map(spell, phrase)) for phrase in longest_first) or "(?!)") + ")"


@cache
def grammar_of(language: str) -> Grammar:
    """Compile a language's forms, when a post first needs them."""
    slots = read_vocabulary()[language]
    parts = _PARTS | _OWN_PARTS[language]

    def fill(slot: re.Match[str]) -> str:
        name = slot[1]
        return f"(?:{filled(parts[name])})" if name in parts else _any_of(slots.get(name, []), exactly=name == "at")

    def filled(source: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", fill, source)

    def compiled(source: str) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w#@])(?<!\d[.,:/])(?:{filled(source)})(?!\w)", re.VERBOSE)

    forms = [DatePattern(kind, score, compiled(source)) for kind, score, source in _FORMS]
    return Grammar(forms, compiled("<idiom>"), slots.get("name", []), slots.get("false_friend", []))
