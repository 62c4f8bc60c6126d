"""Remove duplicates among the candidates of one post, and join those that are parts of one mention."""

import regex

from namedrop.catalog.candidate import Candidate, Change, Form
from namedrop.catalog.keys import ARTICLES
from namedrop.text.fold import fold
from namedrop.text.span import overlap

_REACH = 8
"""Candidates come in order of start, and only ones this near overlap."""

_TYPO_SLACK = 3
"""A typo whose ends are within this many characters of a better match, in total, is the same mention."""

_INSIDE_A_NAME = regex.compile(r""" +(?:\p{Lu}\.? +|["“]\w+["”] +)?""")


def without_repeats(text: str, candidates: list[Candidate]) -> list[Candidate]:
    """Drop what only repeats a better match: "Hobbit" in "The Hobbit", or a typo around the exact name."""
    kept = []
    extra_rows: dict[Candidate, tuple[int, ...]] = {}
    for position, candidate in enumerate(candidates):
        for other in candidates[max(position - _REACH, 0) : position + _REACH]:
            if other is candidate or not overlap(other.start, other.end, candidate.start, candidate.end):
                continue
            if _is_repeat(candidate, other):
                break
            if _is_without_article(text, candidate, other):
                extra_rows[other] = candidate.rows  # "the Heat" can still be Heat, beside The Heat
                break
        else:
            kept.append(candidate)
    if extra_rows:
        return [each._replace(rows=tuple(dict.fromkeys(each.rows + extra_rows.get(each, ())))) for each in kept]
    return kept


def with_parts_joined(text: str, candidates: list[Candidate]) -> list[Candidate]:
    """Join the short forms of one entry that stand side by side, as in "Donald J. Trump"."""
    joined: list[Candidate] = []
    for candidate in candidates:
        last = joined[-1] if joined and candidate.form == Form.TAIL else None
        if last and last.form >= Form.INITIALS and _INSIDE_A_NAME.fullmatch(text, last.end, candidate.start):
            rows = tuple(row for row in candidate.rows if row in last.rows)
            if rows and last.form != Form.TAIL:
                joined[-1] = candidate._replace(start=last.start, first=last.first, rows=rows, form=Form.MAIN)
                continue
        joined.append(candidate)
    return joined


def _is_repeat(candidate: Candidate, other: Candidate) -> bool:
    """Tell whether a candidate adds nothing to another one that overlaps it."""
    is_inside = other.start <= candidate.start and candidate.end <= other.end
    is_smaller = is_inside and other.end - other.start > candidate.end - candidate.start
    # The model sees "#ManOfSteel" as one word, so context could not choose between it and "Steel".
    is_same_words = (other.first, other.stop) == (candidate.first, candidate.stop)
    if is_smaller and is_same_words and other.change != Change.TYPO and other.form != Form.INITIALS:
        return True
    if set(other.rows).isdisjoint(candidate.rows):
        return False
    if is_smaller and candidate.form >= Form.TRIMMED:
        return other.change != Change.TYPO or other.form < candidate.form
    if candidate.change == Change.TYPO != other.change and other.form <= max(candidate.form, Form.SUB):
        return is_inside or abs(other.start - candidate.start) + abs(other.end - candidate.end) <= _TYPO_SLACK
    return False


def _is_without_article(text: str, candidate: Candidate, other: Candidate) -> bool:
    """Tell whether a candidate is the other one without its leading article."""
    return (
        other.end == candidate.end
        and (other.change == Change.TYPO) == (candidate.change == Change.TYPO)
        and fold(text[other.start : candidate.start]) in ARTICLES
        and not set(other.rows).isdisjoint(candidate.rows)
    )
