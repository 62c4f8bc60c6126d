"""Normalization, candidates and features, against the paper's own examples."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Catalog, Entry
from namedrop.models.base import Query
from namedrop.models.targetable.features import Describer
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.matches import longest_matches
from namedrop.models.targetable.neighbours import Neighbours
from namedrop.models.targetable.normalize import USER, normalize
from namedrop.text.tokens import Tokens

LEXICON = Lexicon(dict.fromkeys("damn dam good go hobbit bus fire 12 years year a slave café society".split(), 5))
DESCRIBER = Describer(("orthographic", "ngram"), LEXICON)
FILMS = Catalog(
    [
        Entry("Frozen", year=2010),
        Entry("Frozen", year=2013),
        Entry("The Hobbit: The Desolation of Smaug", year=2013),
        Entry("Parasite", aliases=("Parásitos",)),
        *("Easy A", "Heat", "In Heat", "Interstellar", "The Lord of the Rings", "Zorblax Rising"),
    ],
    type="film",
)
FIGURE_2 = "Can we just sit here and sing songs from Frozen all day"


def normalized(text):
    return " ".join("#" * word.in_hashtag + word.text for word in normalize(Tokens(text), LEXICON))


def query(text, year=None, catalog=FILMS):
    matcher = catalog.matcher()
    return Query(*matcher.candidates([text]).get(0, (Tokens(text), [])), year, matcher)


def matched(text, catalog=FILMS):
    asked = query(text, catalog=catalog)
    matches = longest_matches(DESCRIBER.words(asked), asked)
    return [(text[slice(*asked.candidates[match.number][:2])], match.type) for match in matches]


def features(text, year=None, describer=DESCRIBER):
    [description] = describer.describe(query(text, year))
    return description.features | description.time


def test_table_3():
    tweet = (
        "RT @eurweb The I bus i was on, was on fire and I saw The Hobbit: 2 with @JMussehl "
        "and it was so #damngood! #Hobbit #busfire http://t.co/M2nYROTpdS"
    )
    assert normalized(tweet) == "I bus i was on was on fire and I saw Hobbit 2 with #USER# and it was so #damn #good"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#Hobbit was long #busfire", "#Hobbit was long"),
        ("off to watch #Hobbit #busfire", "off to watch #Hobbit"),
        ("off to watch. #Hobbit", "off to watch"),
        ("what an evening #Hobbit", "what evening"),
        ("it felt #good! #Hobbit", "it felt #good"),
        ("watching #Hobbit, #fire & #bus #good", "watching #Hobbit #fire #bus"),
        ("look at http://t.co/x #Hobbit", "look at"),
        ("RT @ana: #Hobbit #fire", ""),
        ("saw #12YearsASlave today", "saw #12 #Years #Slave today"),
        ("saw #damn_good and #xyzzyfire 😍 today", "saw #damn #good and #xyzzy #fire today"),
        ("saw #Cafe\u0301Society today", "saw #Cafe\u0301 #Society today"),
    ],
)
def test_hashtags_stay_where_they_play_a_part(text, expected):
    assert normalized(text) == expected


def test_raw_and_tokenized_text_agree():
    assert normalized("Can’t wait, it's late") == normalized("Ca n't wait , it 's late") == "Ca n't wait it 's late"


@given(st.lists(st.sampled_from([*"#@_ ,.'’😍é\u0301n", "RT", "the", "damn", "'t", "http://x"]) | st.text(max_size=3)))
def test_words_keep_their_offsets(parts):
    text = "".join(parts)
    end = 0
    for word in normalize(Tokens(text), LEXICON):
        assert end <= word.start < word.end
        assert word.text in (USER, text[word.start : word.end].replace("’", "'"))
        end = word.end


@given(st.lists(st.sampled_from(["damn", "good", "hobbit", "12", "years", "fire"]), min_size=1, max_size=8))
def test_segmentation_recovers_the_words(words):
    hashtag = "#" + "".join(words)
    assert [hashtag[start:end] for start, end in LEXICON.segment(hashtag)] == words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Hobbit: The Desolation of Smaug rocks", [("The Hobbit: The Desolation of Smaug", "full")]),
        ("see the #Hobbit tomorrow", [("the #Hobbit", "main")]),
        ("Desolation of Smaug rocks", [("Desolation of Smaug", "sub")]),
        ("Going to see #Hobbit 2 this afternoon", [("Hobbit 2", "sequel")]),
        ("watching Easy A again", [("Easy A", "full")]),
        ("vimos Parásitos", [("Parásitos", "full")]),
        ("he looks pale in Heat", [("in Heat", "full")]),
        ("I feel like watching LOTR or Intersteller", []),
        ("so cold today #Frozen", []),
        ("RT @frozen hello @heat", []),
        ("a great #zorblaxrisingparty tonight", [("zorblaxrising", "full")]),
    ],
)
def test_longest_matches_of_four_types(text, expected):
    assert matched(text) == expected


def test_each_kind_of_a_name_is_a_candidate():
    assert matched("Dune", Catalog([Entry("Dune", type="film"), Entry("Dune", type="book")])) == [("Dune", "full")] * 2


def test_table_6():
    expected = """
        Cap:first_only Hashtag:no Num_of_tokens:1 Title_match:full
        Numerical_time_diff:0 Categorical_time_diff:contemporary
        w[i-2]:songs w[i-1]:from w[i+1]:all w[i+2]:day
        w[i-2,i-1]:songs_from w[i-2,i+1]:songs_all w[i-2,i+2]:songs_day
        w[i-1,i+1]:from_all w[i-1,i+2]:from_day w[i+1,i+2]:all_day
    """
    assert features(FIGURE_2, 2013) == dict.fromkeys(expected.split(), 1.0)


@pytest.mark.parametrize(
    ("text", "year", "feature"),
    [
        ("FROZEN", None, "Cap:all_upper"),
        ("hobbit 2", None, "Cap:all_lower"),
        ("Zorblax rising", None, "Cap:mixed"),
        ("#Frozen rocks", None, "Hashtag:yes"),
        ("The Hobbit 2", None, "Num_of_tokens:2"),
        ("Frozen", 2009, "Categorical_time_diff:future"),
        ("Frozen", 2020, "Categorical_time_diff:past"),
        ("Frozen", 2020, "Numerical_time_diff:7"),
    ],
)
def test_orthographic_features(text, year, feature):
    assert feature in features(text, year)


def test_a_missing_date_or_year_gives_no_time_features():
    assert not [name for name in (*features("Frozen"), *features("Heat", 2013)) if "time" in name]


def test_no_feature_tells_one_name_from_another():
    assert features("we saw Heat twice") == features("we saw Interstellar twice")


def test_neighbours_share_their_word_s_template_and_weigh_their_cosine(tmp_path):
    terms = ["songs", "music", "all_day", "forever"]
    Neighbours(terms, np.array([[1], [0], [3], [2]], np.int32), np.full((4, 1), 0.75, np.float16)).save(tmp_path / "n")
    supplemented = features(FIGURE_2, describer=replace(DESCRIBER, neighbours=Neighbours.load(tmp_path / "n")))
    assert supplemented == features(FIGURE_2) | {"w[i-2]:music": 0.75, "w[i+1,i+2]:forever": 0.75}


def test_syntactic_features_come_from_the_masked_post():
    pytest.importorskip("en_core_web_sm")
    describer = Describer(("syntactic",), LEXICON)
    found = features(FIGURE_2, describer=describer)
    assert set(found) >= {"h_f:from", "h_m:from", "h_p:IN", "h_d:pobj"}
    assert found == features(FIGURE_2.replace("Frozen", "zorblax rising"), describer=describer)
    assert {name[0] for name in features("we finally saw new Frozen", describer=describer)} == set("hsd")
