import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.text.fold import fold, fold_words
from namedrop.text.hashtags import is_segment
from namedrop.text.tokens import Tokens
from namedrop.text.trim import trim

any_text = st.text(st.characters(), max_size=60)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Nike's #NewShoes @nike", ["Nike", "'s", "#NewShoes", "@nike"]),
        ("see https://t.co/a_b?c=1 now", ["see", "https://t.co/a_b?c=1", "now"]),
        ("昨日Netflixで", ["昨", "日", "Netflix", "で"]),
        ("Moana\ufe0f ❤️❤️", ["Moana", "❤️❤️"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("Fast &amp; Furious...", ["Fast", "&amp;", "Furious", "..."]),
        ("a\x00b \ud800 c", ["a", "b", "c"]),
        ("@alice.bsky.social hi", ["@alice.bsky.social", "hi"]),
    ],
)
def test_words(text, words):
    assert Tokens(text).words == words


@given(any_text)
def test_every_word_keeps_its_offsets(text):
    tokens = Tokens(text)
    for index, word in enumerate(tokens.words):
        start, end = tokens.bounds[2 * index : 2 * index + 2]
        assert text[start:end] == word
        assert tokens.covering(start, end) == (index, index + 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("KIŞ UYKUSU", "Kış Uykusu"),
        ("Ame\u0301lie", "Amélie"),
        ("Straße", "STRASSE"),
        ("Fast &amp; Furious", "fast and furious"),
        ("𝐃𝐮𝐧𝐞", "dune"),
        ("ＷＡＬＬ－Ｅ", "WALL·E"),
    ],
)
def test_spellings_of_one_name_fold_alike(one, other):
    assert fold(one) == fold(other)


def test_folding_keeps_marks_that_change_a_word():
    assert fold("दिल") != fold("दाल")
    assert fold("バス") != fold("パス")


@given(any_text)
def test_folding_twice_changes_nothing(text):
    assert fold_words(" ".join(fold_words(text))) == fold_words(text)


@pytest.mark.parametrize(
    ("body", "part", "expected"),
    [
        ("NikeRunning", "Nike", True),
        ("ilovenikeshoes", "nike", True),
        ("NBAFinals", "NBA", True),
        ("theater", "heat", False),
        ("LaMañaneraDeHoy", "Maña", False),
        ("Pineapple", "apple", False),
    ],
)
def test_hashtag_segments(body, part, expected):
    start = body.index(part)
    assert is_segment(body, start, start + len(part)) is expected


@pytest.mark.parametrize(
    ("text", "core"), [("the #Hobbit !", "Hobbit"), ('"Theater"', "Theater"), ("A", "A"), ("...", "...")]
)
def test_trim(text, core):
    assert text[slice(*trim(text, 0, len(text)))] == core
