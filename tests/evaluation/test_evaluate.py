import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report

from namedrop.cli.main import main
from namedrop.evaluation.compare import score_entities, score_mentions
from namedrop.labels.example import Example, Judgement
from namedrop.text.span import NAME_TYPES, Span

TAGS = st.sampled_from(["O", "O", "B-PER", "I-PER", "B-MISC", "I-MISC"])
TEXT = "Ana saw the Heat with @bo in Lima"


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)])


def write_records(path, text, *entities, **more):
    spans = [dict(zip(("start", "end", "type", "match", "verdict"), each, strict=False)) for each in entities]
    path.write_text(json.dumps({"text": text, "entities": spans, **more}))
    return path


@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=5))
def test_scores_agree_with_seqeval(tmp_path, posts):
    sides = [[[pair[side] for pair in post] + ["B-PER"] for post in posts] for side in (0, 1)]
    for name, tags in zip(("gold", "predicted"), sides, strict=True):
        (tmp_path / name).write_text("\n".join("".join(f"word {tag}\n" for tag in post) for post in tags))
    ours = json.loads(run(tmp_path / "gold", "--predictions", tmp_path / "predicted", "--json").stdout)
    theirs = classification_report(*sides, output_dict=True, zero_division=0)
    assert set(ours["types"]) == {name for name in theirs if not name.endswith("avg")}
    for name, score in {**ours["types"], "micro avg": ours}.items():
        assert [score[key] for key in ("precision", "recall", "f1", "gold")] == pytest.approx(
            [theirs[name][key] for key in ("precision", "recall", "f1-score", "support")]
        )


def test_errors_are_listed_with_their_place_and_stay_text(tmp_path):
    text = TEXT + "\x1b[2J"
    gold = write_records(tmp_path / "gold", text, (0, 3, "A"), (12, 16, "A"), (29, 33, "A"))
    predicted = write_records(tmp_path / "predicted", text, (0, 3, "B"), (8, 16, "A"), (17, 21, "A"))
    listed = run(gold, "--predictions", predicted, "--errors").stdout
    assert f'{gold}:1: boundary: gold A "Heat", predicted A "the Heat" in: Ana saw' in listed
    assert "\x1b" not in listed
    errors = json.loads(run(gold, "--predictions", predicted, "--errors", "--json").stdout)["errors"]
    assert [error["error"] for error in errors] == ["type", "boundary", "spurious", "missed"]


def test_which_types_count():
    gold = [Example(TEXT, (Span(0, 3, "PER"), Span(12, 16, "MISC")))]
    predicted = [[Span(0, 3, "PERSON"), Span(12, 16, "WORK")]]

    def scored(**rules):
        return score_entities(gold, predicted, NAME_TYPES, **rules)

    assert scored().tally.micro() == (1, 1, 2)
    assert (scored().renamed, scored().unknown, scored().unscored) == ({"PER": "PERSON"}, ["MISC"], {"WORK": 1})
    assert scored(types=["all"]).tally.micro() == (1, 2, 2)
    assert scored(types=["PER"]).tally.micro() == (1, 1, 1)
    assert scored(renames={"MISC": "WORK"}).tally.micro() == (2, 2, 2)


def test_the_trimmed_protocol():
    gold = [Example(TEXT, (Span(12, 16, "ORG"), Span(23, 25, "PER"), Span(29, 33, "MISC")))]
    predicted = [[Span(8, 16, "ORGANIZATION")]]
    assert score_entities(gold, predicted, NAME_TYPES).tally.micro() == (0, 1, 3)
    assert score_entities(gold, predicted, NAME_TYPES, trimmed=True).tally.micro() == (1, 1, 1)


def test_unmarked_words_of_an_incomplete_post_say_nothing():
    gold = [Example(TEXT, (Span(0, 3, "X"),), complete=False, rejected=(Span(12, 16, "X"),))]
    predicted = [[Span(0, 3, "X"), Span(12, 16, "X"), Span(29, 33, "X")]]
    assert score_entities(gold, predicted, ["X"]).tally.micro() == (1, 2, 1)


def test_mentions_against_spans_and_judgements():
    predicted = [[Span(0, 3, "Movies"), Span(12, 16, "Movies")]]
    spans = [Example(TEXT, (Span(0, 3, "PER"), Span(12, 16, "creative-work")))]
    assert score_mentions(spans, predicted, {"film"}).tally.by_type() == {"creative-work": (1, 2, 1)}
    judged = [Example(TEXT, judgements=(Judgement(12, 16, "film", True),), complete=False)]
    assert score_mentions(judged, predicted, {"film"}).tally.by_type() == {"film": (1, 1, 1)}
    only_rejected = [Example(TEXT, judgements=(Judgement(12, 16, "book", False),), complete=False)]
    assert score_mentions(only_rejected, [[Span(12, 16, "book")]], {"book"}).tally.micro() == (0, 1, 0)


def test_a_catalog_is_scored_with_the_default_model(tmp_path):
    entities = (12, 16, "film", "full", "accept"), (29, 33, "film", "full", "reject")
    gold = write_records(tmp_path / "gold", TEXT, *entities, complete=False)
    (tmp_path / "films.txt").write_text("Heat\nLima\n")
    scores = json.loads(run(gold, "-c", tmp_path / "films.txt", "--type", "film", "--threshold", 0, "--json").stdout)
    assert (scores["precision"], scores["recall"]) == (0.5, 1)
    assert "add --catalog" in run(gold).stderr


def test_saved_mentions_are_scored_against_spans(tmp_path):
    gold = write_records(tmp_path / "gold", TEXT, (0, 3, "PER"), (12, 16, "movie"))
    found = write_records(tmp_path / "found", TEXT, (12, 16, "film", "full"), (29, 33, "film", "full"))
    scores = json.loads(run(gold, "--predictions", found, "--json").stdout)
    assert (scores["precision"], scores["recall"]) == (0.5, 1)


def test_faults_get_one_line(tmp_path):
    gold, other = write_records(tmp_path / "gold", TEXT, (0, 3, "PER")), write_records(tmp_path / "other", "else")
    found = write_records(tmp_path / "found", TEXT, (12, 16, "film", "full"))
    for arguments, status, message in [
        ([tmp_path / "none"], 1, "does not exist"),
        ([gold, "--predictions", other], 1, "give the same posts"),
        ([gold, "--predictions", gold, "--types", "PRE"], 1, "choose from PER"),
        ([gold, "--predictions", gold, "--model", "x"], 2, "--model has no use"),
        ([gold, "--predictions", gold, "--map", "per=X"], 1, "names per, which no gold span has: choose from PER"),
        ([gold, "--predictions", found, "--map", "MISC=film"], 1, "--map names MISC"),
        ([gold, "--map", "PER"], 2, "LABEL=TYPE"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, message in result.stderr) == (status, True), result.output
