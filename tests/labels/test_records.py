import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import NamedropError
from namedrop.labels.example import Example, Judgement
from namedrop.labels.names import closest_type
from namedrop.labels.read import read_labels
from namedrop.labels.repairs import Repairs
from namedrop.text.span import NAME_TYPES, Span

TEXT = "Ana saw Heat in New York"
ANA, HEAT, CITY = Span(0, 3, "PER"), Span(8, 12, "WORK"), Span(16, 24, "LOC")


def read(folder, *records, repairs=None, indent=None):
    path = folder / "gold.jsonl"
    lines = (record if isinstance(record, str) else json.dumps(record, indent=indent) for record in records)
    path.write_text("\n".join(lines), encoding="utf-8")
    return read_labels(path, repairs=repairs)


def span(start, end, label="LOC", **more):
    return {"start": start, "end": end, "label": label, **more}


def annotation(*spans, **more):
    values = ({"start": s.start, "end": s.end, "text": TEXT[s.start : s.end], "labels": [s.type]} for s in spans)
    results = [{"type": "labels", "value": value} for value in values]
    return {"result": [*results, {"type": "choices", "value": {"choices": ["happy"]}}], **more}


@pytest.mark.parametrize(
    "record",
    [
        {"id": "1", "text": TEXT, "entities": [{"start": 0, "end": 3, "text": "Ana", "type": "PER", "score": 0.9}]},
        {"text": TEXT, "spans": [span(0, 3, "PER")], "answer": "accept", "_view_id": "ner_manual"},
        {"text": TEXT, "label": [[0, 3, "PER"]]},
        {"text": TEXT, "entities": [{"start_offset": 0.0, "end_offset": "3", "label": "PER"}]},
        [{"data": {"text": TEXT}, "annotations": [annotation(CITY), annotation(ANA), annotation(was_cancelled=True)]}],
        [{"data": {"tweet": TEXT, "by": "x" * 50}, "annotations": [annotation(ANA, ground_truth=True), annotation()]}],
        [{"post": TEXT, "annotation_id": 4, "ner": [annotation(ANA)["result"][0]["value"]]}],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_formats_read_alike(tmp_path, record, indent):
    assert read(tmp_path, record, indent=indent) == [Example(TEXT, (ANA,))]


def test_verdicts_and_later_lines(tmp_path):
    heat = {"start": 8, "end": 12, "text": "Heat", "type": "Movies", "match": "main", "entry": {"id": "f"}}
    first = {"format": 1, "id": "7", "text": TEXT, "entities": [heat], "complete": True}
    marks = [heat | {"verdict": "reject"}, span(0, 3, "PER", verdict="accept"), span(16, 24, verdict="reject")]
    replaced, other = read(tmp_path, first, first | {"id": "8"}, first | {"entities": marks, "complete": False})
    assert replaced == Example(TEXT, (ANA,), (Judgement(8, 12, "film", False, "main"),), False, rejected=(CITY,))
    assert other == Example(TEXT, (), (Judgement(8, 12, "film", True, "main"),))
    assert other.undecided == ((8, 12),)


def test_prodigy_answers_about_one_text_are_put_together(tmp_path):
    repairs = Repairs()
    answers = [(ANA, "accept"), (HEAT, "accept"), (CITY, "ignore"), (HEAT, "reject")]
    tasks = [{"text": TEXT, "spans": [span(*s[:3])], "answer": answer, "_view_id": "ner"} for s, answer in answers]
    bad_task = {"text": "junk", "spans": [span(0, 4)], "answer": "reject", "_view_id": "ner_manual"}
    assert read(tmp_path, *tasks, bad_task, {"text": "empty", "answer": "accept"}, repairs=repairs) == [
        Example(TEXT, (ANA,), complete=False, rejected=(HEAT,)),
        Example("empty"),
    ]
    assert repairs.total() == 2


def test_unannotated_tasks_are_not_posts_without_entities(tmp_path):
    tasks = [{"data": {"text": TEXT}, "annotations": done} for done in ([], [annotation()])]
    assert read(tmp_path, tasks) == [Example(TEXT)]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (TEXT, [span(15, 24)]),
        (TEXT, [span(16, 25)]),
        (TEXT, [span(16, 23, text="New York")]),
        (TEXT, [span(90, 98, text="New York")]),
        (TEXT, [span(16, 24), span(16, 24)]),
        (TEXT, [span(16, 24), span(20, 24, "PER")]),
        (TEXT, [span(16, 21), span(20, 24)]),
        ("😀😀 New York", [span(5, 13)]),
        ("😀 New York, New York", [span(3, 11, text="New York")]),
        ("é€ New York, New York", [span(6, 14, text="New York")]),
    ],
)
def test_clear_faults_are_repaired_and_counted(tmp_path, text, spans):
    repairs = Repairs()
    [example] = read(tmp_path, {"text": text, "spans": spans}, repairs=repairs)
    assert example.spans == (Span(text.index("New"), text.index("New") + 8, "LOC"),)
    assert repairs.total() == 1


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": TEXT, "spans": [span(16, 99)]}, "16-99 is no stretch"),
        ({"text": TEXT, "spans": [span(9, 2)]}, "9-2 is no stretch"),
        ({"text": TEXT, "spans": [span(0, 3, text="Bo")]}, "is not 'Bo'"),
        ({"text": TEXT, "spans": [span(0, 3), span(0, 3, "PER")]}, "overlaps"),
        ({"text": TEXT, "spans": [span(0, 7), span(4, 12, "PER")]}, "overlaps"),
        ({"text": TEXT, "spans": [span(0, 3), span(0, 3, verdict="reject")]}, "both accepted and rejected"),
        ({"text": TEXT, "spans": [span(0, 3, None)]}, "has no type"),
        ({"text": TEXT, "spans": [span(None, 3)]}, "whole number"),
        ({"text": TEXT, "spans": [span(0, 3, verdict="maybe")]}, "verdict"),
        ({"text": TEXT, "entities": "Ana"}, "not a list"),
        ({"text": TEXT, "entities": ["Ana"]}, "not an object"),
        ({"spans": []}, 'no "text"'),
        ({"tokens": ["Ana", "saw"], "ner_tags": [1, 0]}, "tags are numbers"),
        ({"tokens": ["Ana", "saw"], "tags": ["1", "0"]}, "tags are numbers"),
        ({"text": "we saw", "tokens": ["we", "saw"], "labels": [0, 0]}, "tags are numbers"),
        ({"tokens": ["Ana", "saw"], "tags": ["B-PER"]}, "2 tokens and 1 tags"),
        ({"tokens": ["Ana", "saw"], "tags": ["NNP", "VBD"]}, "'NNP' is not a tag"),
        ({"tokens": ["Ana", None], "tags": ["B-PER", "O"]}, "token is not text"),
        ({"format": 2, "text": TEXT, "entities": []}, "newer namedrop"),
        ('{"text": "cut', "not valid JSON"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
    ],
)
def test_other_faults_name_the_file_and_line(tmp_path, record, message):
    with pytest.raises(NamedropError, match=f"gold.jsonl, line 3: .*{message}"):
        read(tmp_path, {"text": "fine", "spans": []}, "", record)


@pytest.mark.parametrize("key", ["ner_tags", "tags", "labels"])
def test_tagged_tokens(tmp_path, key):
    tagged = {"id": 0, "tokens": TEXT.split(), key: "B-PER O B-WORK O B-LOC I-LOC".split()}
    assert read(tmp_path, tagged, tagged | {"text": TEXT}) == [Example(TEXT, (ANA, HEAT, CITY))] * 2
    assert read(tmp_path, tagged | {"text": TEXT, "spans": [span(0, 3, "PER")]}) == [Example(TEXT, (ANA,))]
    by_character = {"tokens": list("在北京"), key: ["O", "B-LOC", "E-LOC"]}
    assert read(tmp_path, by_character) == [Example("在北京", (Span(1, 3, "LOC"),))]


def test_posts_with_no_labels_at_all_are_refused(tmp_path):
    with pytest.raises(NamedropError, match="have no labels"):
        read(tmp_path, {"text": TEXT})


@given(
    st.text("ab #😀\n", max_size=12),
    st.lists(st.tuples(st.integers(-1, 14), st.integers(-1, 14), st.sampled_from("XY")), max_size=3),
)
def test_spans_come_out_sorted_apart_and_in_range(tmp_path, text, triples):
    try:
        [example] = read(tmp_path, {"text": text, "label": triples})
    except NamedropError as error:
        assert "line 1" in str(error)
    else:
        assert all(0 <= start < end <= len(text) for start, end, *_ in example.spans)
        assert all(one.end <= other.start for one, other in pairwise(example.spans))


def test_usual_names_find_a_models_types():
    labels = ["PER", "geo-loc", "corporation", "creative_work", "sportsteam", "Person", "MISC"]
    meant = ["PERSON", "LOCATION", "ORGANIZATION", "WORK", "ORGANIZATION", "PERSON", None]
    assert [closest_type(label, NAME_TYPES) for label in labels] == meant
    assert closest_type("PERSON", ["PER", "LOC"]) == "PER"
    assert closest_type("LOC", ["facility", "geo-loc"]) is None


@pytest.mark.parametrize(
    ("label", "types", "meant"),
    [
        ("song", ["movie"], None),
        ("song", ["MovieTitle"], None),
        ("sportsteam", ["company"], None),
        ("group", ["corporation"], None),
        ("facility", ["geo-loc"], None),
        ("actor", ["politician"], None),
        ("song", ["movie", "creative-work"], "creative-work"),
        ("film", ["tvshow", "movie"], "movie"),
        ("artist", ["person", "musicartist"], "musicartist"),
        ("musicartist", ["PER"], "PER"),
        ("GPE", ["geo-loc"], "geo-loc"),
        ("places", ["GPE"], "GPE"),
        ("WORK", ["movie"], "movie"),
    ],
)
def test_one_part_of_a_type_is_not_read_as_another(label, types, meant):
    assert closest_type(label, types) == meant


SMILING = "😍😍 saw Maria in Berlin last night with friends"


@pytest.mark.parametrize(
    "labels",
    [
        {"id": 1, "label": [[9, 14, "PER"], [18, 24, "LOC"]], "Comments": []},
        {
            "id": 1,
            "entities": [
                {"label": "PER", "start_offset": 9, "end_offset": 14},
                {"label": "LOC", "start_offset": 18, "end_offset": 24},
            ],
        },
        {"labels": [[9, 14, "PER"], [18, 24, "LOC"]]},
        {"id": 1, "label": [[7, 12, "PER"], [16, 22, "LOC"]], "Comments": []},
        {"entities": [[7, 12, "PER"], [16, 22, "LOC"]]},
    ],
    ids=["doccano", "doccano with relations", "another browser tool", "imported into doccano", "code points"],
)
def test_bare_offsets_after_an_emoji(tmp_path, labels):
    [example] = read(tmp_path, {"text": SMILING} | labels)
    assert [SMILING[start:end] for start, end, *_ in example.spans] == ["Maria", "Berlin"]


@pytest.mark.parametrize(("mark", "surface"), [({"Comments": []}, "東京"), ({}, "京に")])
def test_where_no_spaces_show_the_words_the_tool_settles_the_offsets(tmp_path, mark, surface):
    text, repairs = "😍昨日東京に行った", Repairs()
    [example] = read(tmp_path, {"text": text, "label": [[4, 6, "LOC"]]} | mark, repairs=repairs)
    assert [text[start:end] for start, end, *_ in example.spans] == [surface]
    assert repairs.total() == len(mark)


def test_doccanos_sample():
    [example] = read_labels(Path(__file__).parents[1] / "posts" / "exports" / "doccano_utf16_labels.jsonl")
    assert [example.text[start:end] for start, end, *_ in example.spans] == ["Maria", "Berlin"]
