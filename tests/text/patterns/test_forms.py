"""Each case marks what should be found, at the default cut, as [TYPE text]."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.text.patterns import find_addresses, find_patterns
from namedrop.text.span import PATTERN_TYPES
from namedrop.text.tokens import Tokens

CUT = 0.35
MARK = re.compile(r"\[([A-Z]+) (.*?)\]")
CASES = """
see [URL https://t.co/aB3dE9] and ([URL http://example.com/a_(b)?x=1&amp;y=2]).
[URL example.com], [URL bbc.co.uk/news] or [URL WWW.EXAMPLE.ORG]... [URL twitch.tv] via [URL elpais.es]
wow...[URL example.com] &lt;[URL http://example.com/a]&gt; [URL http://192.168.0.1:8080/x]
[URL http://example.com/2012/03/05/today-8pm] [URL youtu.be/x9Z] [URL t.me/durov]
[URL example.com].Frozen is next, [URL http://example.com].It is, [URL example.org].Love Actually
great.Frozen is on, ok.so what, saw interstellar.it was long, loved it.Love Actually too, fin.Es buena
run main.py and read notes.md, U.S.A. in the a.m. love.it
write to [EMAIL ana.p+x@mail.example.co.uk]. or...[EMAIL o'neil@example.ie], not @ana@example.social
メールは[EMAIL taro@example.jp]まで
[TELEPHONE +34 612 34 56 78] o [TELEPHONE +44 20 7946 0958] [TIME 8pm]
[TELEPHONE (415) 555-0132], [TELEPHONE 305-688-0236], [TELEPHONE 1-800-FLOWERS], [TELEPHONE +1 (415) 555-2671]
call me on [TELEPHONE 555-0132], llama al [TELEPHONE 612345678] o [TELEPHONE 0412 0245999]
order 0123456789, 1.000.000 views, 10 000 000 fans, isbn 978-0-306-40615-7, 1 2 3 4 5 6 7 8 9, 3.14159265
[MONEY $5], [MONEY US$ 30 millones], [MONEY £1,250.50], [MONEY 20€], [MONEY €4.5bn], [MONEY $5-10], [MONEY $.99]
[MONEY 3 millones de pesos] y [MONEY 1 500 €], [MONEY USD 20], [MONEY Rs500], [MONEY $310 USD], [MONEY 10 bucks]
[MONEY twenty five dollars], [MONEY a million dollars], [MONEY un millón de dólares], it cost [MONEY 20 pounds]
lost 20 pounds with 50 Cent, $AAPL, A$AP, Ke$ha, 5k run, 3 grand slams, 2 million fans, 99-98 Bucks
[PERCENT 50%] [PERCENT -2,5 %] [PERCENT 10-20%] [PERCENT 80 por ciento], [PERCENT ninety per cent] [PERCENT ５０％]
[DATE next fri] at [TIME 8pm], [DATE tomorrow], [DATE 2morrow], [DATE last week], [DATE Friday night]
[DATE el 3 de marzo] [TIME a las 5], [DATE pasado mañana] [TIME a las cinco y media], [DATE la semana que viene]
[DATE Monday, March 5th, 2012] and [DATE 26th of November] and [DATE Dec. 5] and [DATE may 2011] in [DATE may]
[DATE el sábado 14 de abril de 2012], [DATE del 23 al 26 de agosto], [DATE 08ene12], [DATE MIÉRCOLES]
on [DATE sat], [DATE Sun 3 Mar], [DATE Monday], [DATE Tuesday], on [DATE the 5th].
[DATE 2024-03-02], [DATE 17/12/99], [DATE 02.03.2024], on [DATE 6/7], since [DATE 1999], [DATE the 90s]
[DATE 3 days ago], [TIME two hours ago], [DATE hace dos años], [DATE in 3 weeks], [TIME hace 5 minutos]
[TIME 7:30 p.m.] [TIME 3-5pm EST], [TIME 19:30 hrs], [TIME 20h30], [TIME 830pm], [TIME five o'clock], @[TIME 9pm]
meet [TIME at 5], [TIME tonight], [TIME esta mañana], [TIME last night], [TIME a las 6 de la tarde]
[DATE mañana por la tarde] pero por la mañana no
you may sit in the sun, I sat by el mar, we march on, un segundo, this may be, 5 may be enough, hold the mayo
won 3-1, 10/10, 8.5/10, 4/5 stars, 1/2 price, open 24/7, 4-4-2, v2.10.12, iOS 17.1.12, John 3:16, 16:9, 50/50
a las 5 personas, 24h, 2 horas, look at 5 things, 2000 followers, in my 20s, Santo Domingo, USA Today, march 5 miles
[MONEY 12'50€], [MONEY 1’5 millones de euros], [PERCENT 2'5%], [MONEY S/. 20.50], [MONEY 5 US dollars], he is 5'11
[MONEY 50p] each, [MONEY $100] b/c why not, [MONEY veintidós euros], [PERCENT cien por cien], [MONEY 2 cents] each
my 2 cents, your two cents, los dos pesos pesados, 720p at 60p, 25p 10r, 5 US states, por cien razones
open [DATE Mon]-[DATE Fri], also [DATE sat] &amp; [DATE sun]; de [DATE lun] a [DATE vie] o [DATE el sáb]
[DATE Sat] at [TIME 8pm] or [DATE Sun] @ [TIME 3:30], see you [DATE sat]! we sat at [TIME 8pm]
sun, sun, sun! found some sun and sat on sun loungers, el DOM, c'mon, sat nav
[DATE next wk], [DATE last yr], [DATE mid-October], [DATE mñn] no, por la mñn, [DATE la prox semana]
[DATE el trece de mayo], [DATE the twenty-first of June], [DATE el día 15], [DATE los años 80], todo el día 2 horas
at [TIME 12 noon], [DATE May 12] [TIME noon], [TIME half past five], [TIME quarter to 8], [TIME a eso de las 5 y pico]
[TIME half an hour ago], [TIME in an hour], [TIME en media hora], in an hour-long show, a quarter to 5 players
thread 1/12, shot 11/15, a 1:18 scale model, skip to 2:35, his last night in town, saw her [TIME last night]
to order call [TELEPHONE 555-0132], call to order [TELEPHONE 555-0133], o [TELEPHONE 612-34-56-78]
order info 5550132, text me, I got 1234567 views
[MONEY 3€50] le café, [MONEY 12€99], 2 [MONEY €50] notes, [MONEY €5][MONEY €10]
tel [TELEPHONE 612345678]/[TELEPHONE 698765432] / [TELEPHONE 912345678], 1234567/7654321, 192.168.10.20
[TELEPHONE 415-555-0132]/[TELEPHONE 415-555-0133] o [TELEPHONE 612 34 56 78]/[TELEPHONE 698 76 54 32]
[TELEPHONE 612.34.56.78], 612.345.678, 91.123.45.67, [TELEPHONE +34 612345678]/[TELEPHONE 698765432]
tel [TELEPHONE 612345678] / 10.00-14.00, info 10.00-14.00/16.00-20.00
call of duty score 1250000, Call of Duty 1250000, new mobile high score: 1250000, call office [TELEPHONE 555-0132]
meet [TIME at five]. Up at [TIME seven am] or [TIME Ten p.m.], at [TIME six in the morning], [TIME at two] [DATE today]
at one with it, I for one am in, at Six Flags, at two for one, look at two. Take two in the morning, two PM's
[DATE in two weeks], [TIME in ten minutes], [DATE dentro de tres días], my first run in two weeks, in two ways
de [TIME 9 a 18 hs], de [TIME 10 a 14:30], de [TIME 9 a 5pm], de 2 a 3 horas, de 12 a 24 hs, de 9 a 18 años
ASP.NET, vb.net and Asp.net Core, but [URL asp.net/mvc], [URL www.asp.net] and [URL PHP.NET]
@today #tomorrow #2012 @5amclub x2012 1080p
😀😀 İİ [TIME 8pm] &amp; \ud83d [MONEY $5] [DATE today]
会議は[DATE 2024年3月5日][TIME 15時30分]から[MONEY 500円]で[PERCENT 20%]引き[URL example.com]です
am [DATE ٠٢/٠٣/٢٠٢٤] um [TIME 20 Uhr], [MONEY 500 рублей]
""".strip().split("\n")


def marked(text):
    for start, end, kind, score in reversed(find_patterns(Tokens(text))):
        if score >= CUT:
            text = f"{text[:start]}[{kind} {text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_finds_what_is_marked_and_nothing_else(case):
    assert marked(MARK.sub(r"\2", case)) == case


def test_an_unsure_form_scores_lower():
    sure, unsure = (find_patterns(Tokens(text))[0].score for text in ("at 10:45", "10:45"))
    assert sure > unsure


PIECES = sorted({piece for case in CASES for piece in re.findall(r"\w+|\W", MARK.sub(r"\2", case))})
pieces = st.tuples(st.sampled_from(PIECES) | st.characters(), st.sampled_from(["", " "])).map("".join)


@given(st.lists(pieces, max_size=60).map("".join))
def test_spans_are_ordered_apart_and_hold_the_addresses(text):
    tokens = Tokens(text)
    spans = find_patterns(tokens)
    done = 0
    for start, end, kind, score in spans:
        assert done <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        assert kind in PATTERN_TYPES and 0 < score <= 1
        done = end
    assert find_addresses(tokens) == [span for span in spans if span.type in ("URL", "EMAIL")]


@given(st.sampled_from(CASES), st.text("😀İß中\ud800\x00é", max_size=8))
def test_what_comes_on_an_earlier_line_only_shifts_offsets(case, noise):
    text = MARK.sub(r"\2", case)
    assert marked(f"{noise}\n{text}") == f"{noise}\n{case}"


@pytest.mark.parametrize("unit", ["a.", "1", "1 ", "1.", "a@", "http://", "$", "may ", "(", "a-", "x.com/(", "1.so/,"])
def test_reads_to_the_end_of_a_long_repetitive_post(unit):
    text = unit * (30_000 // len(unit)) + " ! tomorrow"
    assert find_patterns(Tokens(text))[-1][:3] == (len(text) - len("tomorrow"), len(text), "DATE")
