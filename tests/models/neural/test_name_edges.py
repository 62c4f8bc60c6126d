"""Where names end: particles, separators and hashtags. No test here needs trained weights."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop.labels.example import Example
from namedrop.models.neural.decode import decode
from namedrop.models.neural.hashtags import HashtagReader, spelled_out
from namedrop.models.neural.particles import Particles, possible_cuts
from namedrop.models.neural.separators import separate_names
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from recipe.particles import fit_particles

TYPES = ("PERSON", "ORGANIZATION", "ADDRESS")


def names_when_all_is_one(text, label, sureness=0.99):
    """Separate a tagger's answer that the whole text is one name."""
    tokens, begin = Tokens(text), 2 * TYPES.index(label) + 1
    probabilities = np.zeros((len(tokens.words), 7), np.float32)
    probabilities[:, 0] = 1 - sureness
    probabilities[0, begin] = probabilities[1:, begin + 1] = sureness
    spans = decode(separate_names(probabilities, [tokens], TYPES), [len(tokens.words)], (1, 1), (1, 0))
    return [text[slice(*tokens.span(first, stop))] for _, first, stop, _, _ in spans]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Ryanair\nAir France\r\n\nKLM\n", "ORGANIZATION", ["Ryanair", "Air France", "KLM"]),
        ("Omar/Dana Lee / Tom", "PERSON", ["Omar", "Dana Lee", "Tom"]),
        ("Omar • Dana | Tom /", "PERSON", ["Omar", "Dana", "Tom"]),
        ("AC/DC", "ORGANIZATION", ["AC/DC"]),
        ("Elm Street\nOslo", "ADDRESS", ["Elm Street\nOslo"]),
    ],
)
def test_separators_end_names_of_the_built_in_types(text, label, expected):
    assert names_when_all_is_one(text, label) == expected


def test_a_doubtful_slash_separates():
    assert names_when_all_is_one("Nike/Puma", "ORGANIZATION", 0.7) == ["Nike", "Puma"]


@given(st.lists(st.lists(st.sampled_from(["a", "/", "\n", " ", "•", "http://a.b/c", "●●"]), max_size=8).map("".join)))
def test_separating_keeps_probabilities(texts):
    posts = [*map(Tokens, texts)]
    probabilities = np.full((sum(len(tokens.words) for tokens in posts), 7), 1 / 7, np.float32)
    assert np.allclose(separate_names(probabilities, posts, TYPES).sum(1), 1)


def test_particles_are_learned_for_new_names():
    names = ["서울", "부산", "광명", "일본", "중국", "독일", "태국"]
    examples = [Example(name + end, (Span(0, 2, "LOCATION"),)) for name in names for end in ("", "에서", "은")]
    examples += [Example(start + name, (Span(len(start), len(start + name), "LOCATION"),))
                 for name in ("مصر", "سوريا", "تونس", "قطر", "جدة") for start in ("", "و")]  # fmt: skip
    particles = fit_particles(examples, seed=0)
    cuts = [particles.cut(name, "LOCATION") for name in ("런던에서", "런던", "وتركيا", "تركيا", "Oslo", "Київ")]
    assert cuts == [(0, 2), (0, 0), (1, 0), (0, 0), (0, 0), (0, 0)]


@given(st.text("가은b وم ב_", min_size=1, max_size=8))
def test_a_cut_never_takes_the_whole_name(name):
    assert all(before + after < len(name) for before, after in possible_cuts(name, "PERSON"))
    assert Particles({}).cut(name, "PERSON") == (0, 0)


@pytest.mark.parametrize(
    ("hashtag", "words"),
    [
        ("#ThankYouObama", "# Thank You Obama"),
        ("#GOPDebate2016", "# GOP Debate 2016"),
        ("#VoteMcCain", "# Vote McCain"),
        ("#يوم_مصر", "# يوم مصر"),
        ("#obama", None),
        ("#東京2020", None),
    ],
)
def test_spelling_out(hashtag, words):
    spelled = spelled_out(hashtag)
    assert (spelled and spelled.tokens.text) == words


def test_a_name_in_a_hashtag_replaces_only_a_doubtful_span():
    def tag_last_word(posts):
        return [[Span(*tokens.span(len(tokens.words) - 1, len(tokens.words)), "PERSON", 0.9)] for tokens in posts]

    text = "a #Thank_YouObama #GoOslo #NoRome #plain"
    spans = [Span(19, 25, "EVENT", 0.8), Span(27, 33, "EVENT", 0.1)]
    HashtagReader(tag_last_word).add_names([Tokens(text)], [spans], 0.5)
    assert [text[span.start : span.end] for span in spans] == ["Obama", "GoOslo", "Rome"]
