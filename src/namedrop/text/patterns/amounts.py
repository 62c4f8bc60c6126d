"""Sums of money and percentages."""

from namedrop.text.patterns.reading import LazyPattern, Leads, spelled_number_start
from namedrop.text.span import Span

_CODES = "usd eur gbp jpy cny rmb inr mxn ars clp brl cad aud nzd chf sek nok dkk pln zar ngn idr krw sgd hkd aed btc"
CURRENCY_NAMES = "dollar dollars buck bucks euro euros peso pesos dolar dolares quid cents centavos centimos rupees"
CURRENCIES = {
    **dict.fromkeys(f"$ {_CODES} {CURRENCY_NAMES}".split(), 0.97),
    **dict.fromkeys(
        """yen yenes yuan yuanes rupee rupias naira bolivares bsf bs pesetas ptas reais francs francos rubles roubles
        rublos lira liras pence quetzales colones lempiras guaranies dirhams shillings baht
        dlls dls mdp mdd kr rs""".split(),
        0.85,
    ),
    **dict.fromkeys("soles reales lucas lukas pavos grand rand cop eth".split(), 0.55),
    **dict.fromkeys("pound pounds libras".split(), 0.3),  # more often a weight
}
"""How likely a number before each unit is a sum of money."""
_LIKELY_CURRENCY = 0.8
SCALES = """k m mm mn b bn mil mill million millions billion billions trillion thousand hundred millon millones
    millardos billon billones milhoes lakh lakhs crore crores""".split()
NATIONS = ["us", "canadian", "australian"]

_SCALE = rf"(?: ?(?:{'|'.join(SCALES)})\b(?!/c\b)){{0,2}}"
_DIGITS = r"\d{1,15}(?:[.,']\d{1,8}){0,6}"  # Spain also writes 12'50
_AFTER_SIGN = LazyPattern(
    rf"{_DIGITS}(?:k?-{_DIGITS}(?![\d%]))?(?!\d)(?P<scale>{_SCALE})(?:(?: de)? ?(?P<unit>[a-z]+))?"
)
_BEFORE_UNIT = LazyPattern(
    rf"""{_DIGITS}(?: \d{{3}}){{0,3}}(?:[,-]{_DIGITS})?(?P<scale>{_SCALE})
    (?: de| (?:{"|".join(NATIONS)})(?= dollar))?[ -]?(?P<unit>\$(?!\d)|[a-z]+)"""
)
_EUROS_AND_CENTS = LazyPattern(r"\d{1,3}€\d\d(?![\w%]|[.,]\d)")
# Up to 12p is an hour, 24p, 30p and 60p are frame rates, and "25p 10r" is a player's line.
_PENCE = LazyPattern(r"(?!24|30|60)(?:1[3-9]|[2-9]\d)p\b(?![ ,/]{1,2}\d\d?[ra])")
_SIGN = LazyPattern(r"(?:(?:\b(?:us ?|u\$|[acrs]|au|ca|nz|hk|mx|rd|ar|nt))?\$|\bu\$[sd]|\bs/\.?)[ .]?\Z")
_CODE = LazyPattern(rf"\b(?:{_CODES.replace(' ', '|')}|rs\.?|bsf?\.?|rp\.?|rm) ?\Z")
_PAYING = LazyPattern(r"\b(?:cost|pa[iy]|spen[dt]|worth|fined|price|owe|earn|cuest|pag[aou])[a-z]* (?:[a-z]+ ){0,2}\Z")
_PERCENT_SIGN = r"(?:%|(?:percent|per cent|pct|por ?cien(?:to)?|x ciento|por cento|prozent|pour ?cent|per cento)\b)"
_PERCENT = LazyPattern(rf"{_DIGITS}(?:-{_DIGITS})?[ -]?{_PERCENT_SIGN}")
_NON_LATIN_UNIT = LazyPattern(
    r"[\d.,]{1,20}[万萬億亿千만억]{0,2} ?(?:[円元块원]|ドル|美元|달러|руб(?:л[а-я]+)?|zł|บาท|ريال|دولار)"
)
_NOUNS = (" slam", " prix", " final", " child", " kid", " jur", " car")
_MY = Leads("my, your, his, her, our, their")
_ARTICLE = Leads("a, un")

CODE_ENDINGS = frozenset(f"{code} "[-3:] for code in _CODES.split()) | {code[-3:] for code in _CODES.split()}
CODE_ENDINGS |= {
    "rs.",
    "bs.",
    "sf.",
    "rp.",
    "s. ",
    "/. ",
    "rs ",
    "bs ",
    "sf ",
    "rp ",
    "rm ",
    " rs",
    " bs",
    " rp",
    " rm",
}
"""The three characters before a number that may end a currency's code."""


def read_signed_money(text: str, plain: str, start: int) -> Span | None:
    """Read a sum whose sign or code comes first: "$4.5 million", "USD 20"."""
    if plain[start - 1] == "$" and not plain[start - 2 : start - 1].strip():
        first = start - len("$") - len("us ") * plain.endswith(" us $", 0, start)
    elif sign := _SIGN.ending_at(plain, start, 6) or _CODE.ending_at(plain, start, 5):
        first = sign.start()
        if plain[start - 1] == " " and plain[max(first - 2, 0) : first].rstrip()[-1:].isdigit():
            return None  # the sign closes the sum before: "5$ 10 times"
        if sign[0] in ("bs ", "bs. ", "rm ", "rp ", "rs ") and not text[first:start].istitle():
            return None
    else:
        return None
    found = _AFTER_SIGN.match(plain, start)
    if not found:
        return None
    has_currency_after = CURRENCIES.get(found["unit"], 0) > _LIKELY_CURRENCY
    return Span(first, found.end() if has_currency_after else found.end("scale"), "MONEY", 0.98)


def read_money(text: str, plain: str, start: int, unit: str) -> Span | None:
    """Read a sum whose unit comes last, or before the cents: "20€", "3 millones de pesos", "3€50"."""
    if unit == "$" and (split := _EUROS_AND_CENTS.match(text, start)):
        return Span(start, split.end(), "MONEY", 0.97)
    found = _BEFORE_UNIT.match(plain, start)
    if not found or not (score := CURRENCIES.get(found["unit"])) or _is_idiom(plain, start, found.end()):
        return None
    unit, is_titled = found["unit"], text[found.start("unit") : found.end()].istitle()
    is_name = is_titled and unit in ("bucks", "grand", "lucas", "rand", "cop")
    is_in_compound = unit in ("grand", "cop", "reales") and plain.startswith(_NOUNS, found.end())
    if is_name or is_in_compound:  # "3 Bucks", "2 grand slams"
        return None
    if unit.startswith(("pound", "libra")) and (found["scale"] or _PAYING.ending_at(plain, start, 30)):
        score = 0.8
    elif is_titled and unit.startswith("euro") and _is_recent_year(plain, start):
        score = 0.3  # "the 2012 Euros"
    return Span(start, found.end(), "MONEY", score)


def _is_recent_year(plain: str, start: int) -> bool:
    return plain.startswith(("200", "201", "202"), start) and plain[start + 3].isdigit()


def _is_idiom(plain: str, start: int, end: int) -> bool:
    """Tell whether a sum is an idiom: "my two cents" is an opinion, and "dos pesos pesados" are heavyweights."""
    if plain[start:end] in ("2 cents", "two cents"):
        return bool(_MY.length(plain, start))
    return plain.startswith(" pesado", end)


def read_pence(text: str, _plain: str, start: int, _unit: str) -> Span | None:
    """Read a sum in British pence, such as "50p"."""
    found = _PENCE.match(text, start)
    return Span(start, found.end(), "MONEY", 0.6) if found else None


def read_non_latin_money(text: str, start: int) -> Span | None:
    """Read a sum whose unit is not written in Latin-1: "500円", "100 руб", "20 zł"."""
    found = _NON_LATIN_UNIT.match(text, start)
    return Span(start, found.end(), "MONEY", 0.95) if found else None


def read_spelled_money(text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a sum in words that ends with this currency: "five dollars", "un euro"."""
    first = spelled_number_start(plain, start)
    if first == start and word in ("dollar", "euro", "dolar", "buck"):
        first -= _ARTICLE.length(plain, start)
    end = start + len(word)
    if first == start or _is_idiom(plain, first, end):
        return None
    return Span(first, end, "MONEY", 0.85 if word[-1] == "s" else 0.55)


def read_percent(_text: str, plain: str, start: int, _unit: str) -> Span | None:
    """Read a percentage in digits, with any sign before it: "-3.5%", "20 por ciento"."""
    found = _PERCENT.match(plain, start)
    if not found:
        return None
    signed = plain[start - 1 : start] in ("+", "-", ".") and plain[start - 2 : start - 1] in ("", " ", "(", "\n")
    return Span(start - signed, found.end(), "PERCENT", 0.98)


def read_spelled_percent(_text: str, plain: str, start: int, word: str) -> Span | None:
    """Read a percentage in words: "ten percent", "cinco por ciento"."""
    unit = start
    if word in ("cent", "cien", "ciento"):
        if not plain.endswith(("per ", "por "), 0, start):
            return None
        unit -= len("per ")
    first = spelled_number_start(plain, unit)
    return Span(first, start + len(word), "PERCENT", 0.95) if first < unit else None
