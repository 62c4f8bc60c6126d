"""Dates and times in Portuguese, French, German and Italian. Each case marks what should be found as [TYPE text]."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.text.patterns import find_patterns
from namedrop.text.patterns.languages.guess import guess_languages, languages_by_marker
from namedrop.text.patterns.languages.vocabulary import CLDR_FILE, read_cues
from namedrop.text.tokens import Tokens
from recipe.date_words import cldr_words

CUT = 0.35
MARK = re.compile(r"\[([A-Z]+) (.*?)\]")
PORTUGUESE = """
[DATE 5 de março de 2021]
[DATE amanhã]
nasceu no [DATE dia 1º de maio], casou em [DATE junho] e volta [DATE sexta-feira, 3 de fev]
[DATE ontem] choveu, [DATE hj] não, [DATE depois de amanhã] talvez, [DATE amanha de manha] sim
[DATE semana que vem] ou no [DATE mês passado], [DATE próxima terça], [DATE sábado à noite]
[DATE há 3 dias], [DATE vinte e cinco anos atrás], [TIME daqui a meia hora], [DATE faz um ano] que saí
chego [TIME às 5], ou às [TIME 20h], ou [TIME às oito e meia], [TIME hoje à noite] ou ao [TIME meio-dia]
acordei [TIME as 5] e te vejo na [DATE segunda], não na segunda parte nem na quinta vez
o Marco mora no Rio de Janeiro hoje em dia e faz 20 anos, deu às 5 pessoas as 3 chaves
"""
FRENCH = """
[DATE le 1er mai]
[DATE du 3 au 5 août 2021], [DATE le samedi 9 décembre], en [DATE mars], mi-[DATE juin], [DATE les années 80]
je suis venu [DATE hier], pas [DATE avant-hier] ni [DATE aujourd’hui], à [DATE demain matin]
[DATE la semaine prochaine], [DATE l'an dernier], [DATE lundi prochain], [DATE ce week-end]
[DATE il y a deux ans], [TIME dans 5 minutes], [DATE d'ici quelques jours]
[TIME ce soir] à [TIME 20h30], [TIME hier soir] vers [TIME huit heures et demie], à [TIME midi], à [TIME 8h]
il y a des jours où Avril mange sept Mars pour Mardi Gras, après 3h de route dans le Midi
"""
GERMAN = """
am [DATE 3. März 2020]
wir sehen uns am [DATE 3. April]
[DATE vom 15. bis 19. Mai], im [DATE August], am [DATE Dienstag, den 19. Dezember], Ende [DATE Jänner]
[DATE gestern], [DATE heute], [DATE morgen früh] und [DATE übermorgen], bis [DATE morgen]!
[DATE nächste Woche], [DATE letzten Montag], [DATE Freitagabend], [DATE dieses Wochenende]
[TIME vor 2 Stunden], [DATE vor ein paar Jahren], [DATE in drei Tagen]
[TIME heute Abend] um [TIME 8 Uhr], um [TIME halb acht], um [TIME acht Uhr abends] oder [TIME um 9].
Guten Morgen, hier ist Mai von der heute-show, es geht um 3 Punkte
@anna Morgen! Wie geht es dir?
"""
ITALIAN = """
[DATE 30 gennaio 2013]
[DATE il primo maggio], [DATE dal 3 al 5 aprile], [DATE l'8 di marzo], a [DATE settembre], [DATE gli anni '80]
[DATE ieri], [DATE oggi], [DATE domani sera] e [DATE dopodomani]
[DATE lunedì prossimo], [DATE il mese scorso], [DATE quest'anno], [DATE venerdi 13]!
[DATE tre giorni fa], [TIME un'ora fa], [DATE tra due giorni], [DATE vent'anni fa]
[TIME stasera] [TIME alle 8 e mezza], [TIME ieri sera] alle [TIME 21.30], [TIME ore 15], a [TIME mezzanotte]
Marco non ha mai visto Domenica Rossi, che ora fa caldo, e lo dice alle 3 persone
"""
OTHERS = """
ik ben hier en morgen is het mooi weer, alle 8 zijn er
nu mai vreau, ce mai faci
hier
Mardi Gras on Mars with Marco, um, 5 MIDI files
el marco de la puerta, a las 5 personas, [DATE el 3 de abril]
#demain @heute #oggi
"""
CASES = [case for cases in (PORTUGUESE, FRENCH, GERMAN, ITALIAN, OTHERS) for case in cases.strip().split("\n")]


def marked(text):
    for start, end, kind, score in reversed(find_patterns(Tokens(text))):
        if score >= CUT:
            text = f"{text[:start]}[{kind} {text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_finds_what_is_marked_and_nothing_else(case):
    assert marked(MARK.sub(r"\2", case)) == case


def test_the_calendar_words_agree_with_babel():
    assert json.loads(CLDR_FILE.read_bytes()) == cldr_words()


def test_every_cue_marks_its_language():
    markers = languages_by_marker()
    assert not [cue for language, cues in read_cues().items() for cue in cues if language not in markers.get(cue, ())]


def test_a_post_in_two_languages_is_read_in_both():
    text = "We are all going to be there with you and the band. Nous serons avec vous demain"
    assert guess_languages(Tokens(text).words) == ["en", "fr"]
    assert marked(text).endswith("[DATE demain]")


PIECES = sorted({piece for case in CASES for piece in re.findall(r"\w+|\W", MARK.sub(r"\2", case))})
pieces = st.tuples(st.sampled_from(PIECES) | st.characters(), st.sampled_from(["", " "])).map("".join)


@given(st.lists(pieces, max_size=40).map("".join))
def test_spans_are_ordered_apart_and_trimmed(text):
    done = 0
    for start, end, _, _ in find_patterns(Tokens(text)):
        assert done <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        done = end


@pytest.mark.parametrize("unit", ["1, ", "1-", "deux ", "il y a ", " "])
def test_reads_to_the_end_of_a_long_repetitive_post(unit):
    text = "je suis " + unit * (10_000 // len(unit)) + " ! demain"
    assert find_patterns(Tokens(text))[-1][:3] == (len(text) - len("demain"), len(text), "DATE")
