import numpy as np
import pytest

from namedrop.reports.intervals import ACCEPTED, REJECTED, SKIPPED, UNJUDGED, recall, right_among, true_mentions
from namedrop.server.review.review import open_review


@pytest.fixture
def results(record, save, tmp_path):
    """Sixty mentions of Heat, of which 45 are true, and 80 near misses, of which 40 are."""
    posts = [record(f"[[Heat]] {at} {at % 4 > 0}") for at in range(60)]
    for at in range(80):
        post = record(f"[[heat]] {at} {at % 2 > 0}", score=0.2)
        posts.append(post | {"entities": [], "near_misses": post["entities"]})
    return tmp_path / save(posts)


def judge(review, order, times, action=None):
    for _ in range(times):
        post = review.view(order, "catalog")["post"]
        verdict = action or ("accept" if post["text"].endswith("True") else "reject")
        review.judge(post["key"], verdict, (0, 4, "film"), near_misses=order == "missed")
    return review.view(order, "catalog")


def corrected(table, results):
    [row] = table("count", results, "--labels", "labels.jsonl")
    return [int(row[column]) for column in ("corrected_low", "corrected", "corrected_high")]


def test_a_name_that_is_mostly_rejected_is_flagged(results, table, run):
    [row] = table("count", results)
    assert (row["mentions"], row["rejected"], row["mostly_rejected"]) == ("60", "80", "True")
    assert "Most candidates were rejected for Heat" in run("count", results).stderr


def test_near_misses_alone_earn_a_row_only_if_there_are_several(record, save, table):
    posts = [record(f"[[{name}]]") for name in ["Up"] + ["Heat"] * 5]
    rows = table("count", save([post | {"entities": [], "near_misses": post["entities"]} for post in posts]))
    assert [(row["name"], row["mentions"], row["rejected"]) for row in rows] == [("Heat", "0", "5")]


def test_count_uses_the_samples_that_the_review_drew(results, table, tmp_path):
    with open_review(results, tmp_path / "labels.jsonl") as review:
        judge(review, "sample", 1, "skip")
        found = judge(review, "sample", 20)
        assert found["recall"] is None
        missed = judge(review, "missed", 20)
        low, value, high = corrected(table, results)
        assert value == round(60 * found["estimate"]["precision"] + 80 * missed["estimate"]["precision"])
        assert 50 < low < 85 < high < 120
        assert missed["recall"]["low"] < 45 / 85 < missed["recall"]["high"]


def test_with_every_candidate_judged_the_count_is_exact(results, table, tmp_path):
    with open_review(results, tmp_path / "labels.jsonl") as review:
        judge(review, "sample", 60)
        assert corrected(table, results) == [45, 45, 125]
        assert judge(review, "missed", 80)["recall"]["value"] == 45 / 85
    assert corrected(table, results) == [85, 85, 85]


def test_spans_that_were_not_met_by_chance_are_no_sample():
    assert right_among(np.array([UNJUDGED, REJECTED, REJECTED])) is None
    assert right_among(np.array([ACCEPTED, SKIPPED, REJECTED]))[1:] == (1, 2)


@pytest.mark.parametrize("judged", [10, 100])
@pytest.mark.parametrize(("precision", "missed_share"), [(0.99, 0.02), (0.9, 0.3), (0.5, 0.8)])
def test_intervals_cover_the_truth(precision, missed_share, judged):
    chance, covered = np.random.default_rng(0), np.zeros(2)
    for _ in range(500):
        truths = chance.random(400) < precision, chance.random(900) < missed_share
        verdicts = [
            np.where(np.arange(len(each)) < judged, np.where(each, ACCEPTED, REJECTED), UNJUDGED) for each in truths
        ]
        found, lost = (each.sum() for each in truths)
        total, share = true_mentions(*verdicts), recall(*verdicts)
        covered += total.low <= found + lost <= total.high, share.low <= found / (found + lost) <= share.high
    assert (covered / 500 >= 0.95).all()
