"""The words of each language, by slot. A slot holds phrases separated by commas, and their accents are optional.

`cldr.json` fills `month`, `short_month`, `weekday`, `today`, `yesterday`, `other_day`, `named_period`, `short_unit`,
`long_unit`, `ago`, `ago_after` and `within`. The tables here add everyday spellings to those, and fill the rest:

| slot | holds |
|---|---|
| `article`, `of`, `ordinal`, `first` | The parts of "le 1er mai" and "primeiro de maio" |
| `since`, `until` | The parts of "du 3 au 5 mai" |
| `day_named`, `decade` | What makes a bare number a date: "dia 15", "les années 80" |
| `doubtful` | Months that are other words too, and count after `in_month` or beside a number |
| `short_weekday` | Weekdays that are other words too, and count after `on_day` or with a tail |
| `name` | Months and weekdays that are first names too |
| `which`, `every`, `which_after`, `the`, `period`, `weekend` | The parts of "nächste Woche" and "il mese scorso" |
| `daytime`, `night` | Parts of the day, as they follow a day |
| `tonight`, `noon` | Times that stand alone, and those that need `marked_at` |
| `number`, `few`, `about`, `half` | The parts of "há quase dois anos e meio". A `number` can be an hour |
| `units_alone` | Units that need no number: "vor Jahren" |
| `at`, `maybe_at` | What stands before an hour, surely or only when no noun follows. Accents in `at` are required |
| `marked_at`, `hours`, `sure_hours` | The parts of "à 8 heures", and the word that needs no lead: "8 Uhr" |
| `past`, `before_hour`, `of_day` | The parts of "8 e mezza di sera" and "halb acht" |
| `link` | Words that can follow a date or time, and so show that it counts or describes nothing |
| `cue` | Further words that make a post worth reading |
| `false_friend` | Ordinary words that the English and Spanish readers would take for dates |
"""

import json
from pathlib import Path

CLDR_FILE = Path(__file__).with_name("cldr.json")

_PORTUGUESE = {
    "today": "hj",
    "other_day": "antes de ontem, amnh",
    "weekday": """terça, sábados, domingos, segundas-feiras, sextas-feiras, 2ª feira, 3ª feira, 4ª feira, 5ª feira,
        6ª feira""",
    "short_weekday": "segunda, quarta, quinta, sexta",
    "on_day": """na, até, desde, pra, para, de, é, só, hoje é, amanhã é, era, numa, uma, boa, ótima, plena, e, ou, ser,
        eh""",
    "article": "dia, o dia, dias, próximo dia, último dia",
    "of": "de",
    "ordinal": "º, °, o, .º",
    "first": "primeiro",
    "until": "a, e, ao, até",
    "day_named": "dia",
    "decade": "anos, os anos, década de",
    "doubtful": "marco, set, out, dez, mar, ago",
    "in_month": "em, desde, até, mês de, final de, fim de, início de, meados de",
    "name": "domingo",
    "which": """este, esta, esse, essa, neste, nesta, nesse, nessa, deste, desta, desse, dessa, próximo, próxima,
        o próximo, a próxima, próximos, próximas, último, última""",
    "every": "todo, toda, todos os, todas as",
    "which_after": "passado, passada, retrasado, retrasada, que vem, q vem, que passou, próximo",
    "the": "o, a",
    "period": "semana, mês, ano, verão, inverno, outono, primavera",
    "weekend": "fim de semana, final de semana",
    "daytime": "de manhã, pela manhã, à tarde, de tarde, pela tarde, cedo, de manhã cedo, mais cedo",
    "night": "à noite, de noite, pela noite, de madrugada",
    "tonight": """esta noite, essa noite, nesta noite, nessa noite, esta manhã, essa manhã, nesta manhã, esta tarde,
        nesta tarde, esta madrugada, essa madrugada, nesta madrugada, noite passada, meio-dia, meia-noite""",
    "short_unit": "min, mins, h, hs, hrs",
    "long_unit": "década, décadas, século, séculos",
    "units_alone": "dias, semanas, meses, anos, décadas, séculos",
    "ago": "faz, fazem",
    "ago_after": "atrás",
    "within": "daqui a, daqui",
    "number": "uma, duas, três, quatro, cinco, seis, sete, oito, nove, dez, onze, doze",
    "few": """um, dois, treze, catorze, quatorze, quinze, vinte, trinta, quarenta, cinquenta, cem, mil, uns, umas,
        alguns, algumas, poucos, poucas, muitos, muitas, vários, várias, meia, meio""",
    "about": "mais de, menos de, quase, cerca de, uns, umas, apenas, exatos, exatamente",
    "half": "e meio, e meia",
    "at": "às, ás",
    "maybe_at": "as, até as, desde as, pelas, por volta das, a partir das, depois das, antes das, das",
    "marked_at": "são, até, desde",
    "hours": "h, hs, hr, hrs, horas",
    "past": "e meia, e quinze, e pouco, em ponto",
    "of_day": "da manhã, da tarde, da noite, da madrugada, da matina",
    "link": """e, ou, mas, que, q, eu, já, não, n, pra, para, com, no, na, em, a, à, às, as, o, é, tem, vou, vai, tenho,
        foi, por, porque, pq, se, só, até, estou, tô, to, de hoje, de amanhã, a gente, ele, ela""",
    "cue": "feira, manhã, noite, madrugada, tarde, dia, atrás, daqui, pelas, das",
}
_FRENCH = {
    "today": "aujourdhui, aujourd hui, ajd, ajrd, auj",
    "weekday": "lundis, mardis, mercredis, jeudis, vendredis, samedis, dimanches",
    "article": "le, ce, les",
    "ordinal": "er",
    "first": "premier",
    "since": "du",
    "until": "au, et",
    "decade": "les années, années",
    "doubtful": "mars, mai, avril, sept",
    "in_month": "en, depuis, mois de, mois d', début, fin, mi, jusqu'en, dès, d'ici, courant, pour",
    "which": "ce, cet, cette, le prochain, la prochaine",
    "every": "le, chaque, tous les",
    "which_after": "prochain, prochaine, dernier, dernière, passé, passée, qui vient, pro",
    "the": "le, la, l'",
    "period": "semaine, mois, an, année, été, hiver, printemps, automne",
    "weekend": "week-end, weekend",
    "daytime": "matin, midi, après-midi, aprem, aprèm, au matin",
    "night": "soir, au soir, dans la nuit",
    "tonight": """ce soir, ce matin, ce midi, cette nuit, la nuit dernière, cet après-midi, cette après-midi, cet aprèm,
        cette aprèm, minuit""",
    "noon": "midi",
    "short_unit": "min, mn, h",
    "long_unit": "années, siècle, siècles",
    "ago": "y a, y'a, ya, il ya, il y'a",
    "within": "d'ici",
    "number": "une, deux, trois, quatre, cinq, six, sept, huit, neuf, dix, onze, douze",
    "few": """un, treize, quatorze, quinze, seize, vingt, trente, quarante, cinquante, cent, mille, quelques, qq, qlq,
        qques, plusieurs, des, une dizaine de, une dizaine d', une demi""",
    "about": "plus de, plus d', moins de, moins d', près de, près d', presque, environ, à peine, déjà, tout juste",
    "half": "et demi, et demie",
    "marked_at": "à, vers, dès, jusqu'à, à partir de, avant, il est",
    "hours": "h, heures, heure",
    "past": "et demie, et demi, et quart, moins le quart, pile",
    "of_day": "du matin, du mat, du soir, de l'après-midi, de l'aprèm",
    "link": "et, ou, mais, je, j, on, il, pour, sur, avec, à, au, en, dans, c, ça",
    "cue": "hui, soir, matin, nuit, dans, il, 1er, sept",
    "false_friend": "sept",
}
_GERMAN = {
    "month": "feber",
    "today": "heut",
    "other_day": "uebermorgen",
    "weekday": "sonnabend, montags, dienstags, mittwochs, donnerstags, freitags, samstags, sonntags",
    "article": "der, den",
    "ordinal": ".",
    "first": "ersten, erster",
    "since": "vom",
    "until": "bis, bis zum, und",
    "doubtful": "mai, august, april, juli, jan",
    "in_month": "im, seit, ab, bis, anfang, mitte, ende, für, monat",
    "which": """diese, diesen, dieses, dieser, diesem, nächste, nächsten, nächstes, nächster, übernächste, letzte,
        letzten, letztes, letzter, vorletzte, vorletztes, kommende, kommenden, kommendes, kommender, vergangene,
        vergangenen, vergangenes, vergangener, vorige, vorigen, voriges, voriger""",
    "every": "jeden",
    "period": "woche, monat, monats, jahr, jahres, sommer, winter, frühling, frühjahr, herbst",
    "weekend": "wochenende",
    "daytime": "morgen, früh, vormittag, mittag, nachmittag",
    "night": "abend, nacht",
    "tonight": "letzte nacht, vergangene nacht, diese nacht, mitternacht",
    "short_unit": "min, std",
    "long_unit": "jahrzehnten",
    "units_alone": "tagen, wochen, monaten, jahren, jahrzehnten",
    "number": "eins, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn, elf, zwölf",
    "few": """einem, einer, vierzehn, fünfzehn, zwanzig, dreißig, vierzig, fünfzig, hundert, tausend, ein paar, paar,
        einigen, wenigen, vielen, mehreren, einem halben, einer halben, anderthalb""",
    "about": "über, fast, etwa, knapp, gut, genau, rund, ca., ca, mehr als",
    "maybe_at": "um",
    "sure_hours": "uhr",
    "marked_at": "um, ab, gegen",
    "hours": "h",
    "before_hour": "halb, viertel vor, viertel nach, dreiviertel",
    "of_day": "morgens, früh, vormittags, mittags, nachmittags, abends, nachts",
    "link": """und, oder, aber, im, in, am, bei, beim, ist, geht, gehts, los, aufstehen, wieder, da, ins, zur, zum, zu
        hause""",
    "cue": "um, uhr, halb, viertel, dreiviertel, nacht, nächsten, letzten, kommenden, vergangenen",
}
_ITALIAN = {
    "other_day": "l'altroieri, ieri l'altro, dopo domani, domattina",
    "article": "il, l'",
    "of": "di, del",
    "ordinal": "º, °",
    "first": "primo",
    "since": "dal, dall'",
    "until": "al, all', e, e il",
    "decade": "gli anni, anni",
    "doubtful": "set, mar, ago, mag, giu, gen",
    "in_month": "a, ad, in, di, da, entro, fine, inizio, metà",
    "name": "domenica",
    "which": """questo, questa, quest', prossimo, prossima, il prossimo, la prossima, scorso, scorsa, lo scorso,
        la scorsa""",
    "every": "ogni, il, la",
    "which_after": "prossimo, prossima, scorso, scorsa, passato, passata, che viene",
    "the": "il, la, l'",
    "period": "settimana, mese, anno, estate, inverno, primavera, autunno",
    "weekend": "fine settimana, weekend, week-end",
    "daytime": "mattina, pomeriggio, mattino",
    "night": "sera, notte",
    "tonight": """stasera, stanotte, stamattina, stamani, stamane, questa sera, questa notte, questa mattina,
        questo pomeriggio, la notte scorsa, la scorsa notte, mezzanotte""",
    "noon": "mezzogiorno",
    "short_unit": "min",
    "long_unit": "gg, secolo, secoli, decenni",
    "units_alone": "giorni, settimane, mesi, anni, decenni, secoli",
    "within": "fra",
    "number": "due, tre, quattro, cinque, sei, sette, otto, nove, dieci, undici, dodici",
    "few": """un, una, un', quindici, venti, vent', trenta, trent', quaranta, quarant', cinquanta, cinquant', cento,
        cent', mille, qualche, pochi, poche, alcuni, alcune, molti, tanti, diversi, un paio di, un paio d', mezz'""",
    "about": "circa, quasi, più di, meno di, oltre",
    "half": "e mezzo, e mezza",
    "at": "alle, dalle, ore, alle ore, dalle ore, fino alle",
    "maybe_at": "verso le, sono le, entro le, dopo le, prima delle, per le",
    "marked_at": "a, entro, dopo, verso, è, prima di",
    "past": "e mezza, e mezzo, e un quarto, e trenta, meno un quarto, in punto",
    "of_day": "di mattina, del mattino, della mattina, del pomeriggio, di pomeriggio, di sera, della sera, di notte",
    "link": "e, o, ma, che, su, a, al, in, con, per, si, non, ho, c, mi, ci, alle, sono, il, la",
    "cue": "sera, notte, mattina, pomeriggio, verso, entro",
}
_TABLES = {"pt": _PORTUGUESE, "fr": _FRENCH, "de": _GERMAN, "it": _ITALIAN}

_JOINS_WORDS = ("de",)
"""The languages that write a weekday and a part of the day as one word: "Freitagabend"."""

_CUE_SLOTS = """month short_month weekday short_weekday today yesterday other_day period weekend tonight noon short_unit
    long_unit at cue""".split()
_NO_CUES = frozenset(
    """jan feb mar apr jun jul aug sep oct nov dec déc set out ago gen mag lug minute minutes min mins h hs hrs mn std
    gg an winter week end weekend tag estate fim final fine ce cet cette après avant questa questo esta essa nesta
    nessa antes depois altro dopo scorsa letzte diese vergangene dernière passada meio meia fino de la l 2ª 3ª 4ª 5ª
    6ª""".split()
)
"""Words that would send many English posts to the readers, or that add nothing to another word of their phrase."""


def read_vocabulary() -> dict[str, dict[str, list[str]]]:
    """Return each language's phrases by slot."""
    cldr: dict[str, dict[str, str]] = json.loads(CLDR_FILE.read_bytes())
    vocabulary: dict[str, dict[str, list[str]]] = {}
    for language, table in _TABLES.items():
        slots = vocabulary[language] = {}
        for slot, phrases in (*cldr[language].items(), *table.items()):
            slots.setdefault(slot, []).extend(" ".join(phrase.split()) for phrase in phrases.split(","))
    return vocabulary


def read_cues() -> dict[str, set[str]]:
    """Return each language's cues: the words of which a post needs one to be read in that language."""
    cues = {}
    for language, slots in read_vocabulary().items():
        phrases = [phrase for slot in _CUE_SLOTS for phrase in slots.get(slot, ())]
        spaced = " ".join(phrases).replace("'", " ").replace("-", " ")
        cues[language] = set(spaced.split()) - _NO_CUES
        if language in _JOINS_WORDS:
            parts = slots["daytime"] + slots["night"]
            cues[language].update(day + part for day in slots["weekday"] if not day.endswith("s") for part in parts)
    return cues
