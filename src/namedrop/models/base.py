"""What a recognizer asks of any model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.matcher import Matcher
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens


class Query(NamedTuple):
    """One post and its catalog candidates, as a model receives them."""

    tokens: Tokens
    candidates: Sequence[Candidate] = ()
    year: int | None = None
    """When the post was written."""
    matcher: Matcher | None = None
    """The catalog that the candidates' `rows` belong to."""


class Reasons(NamedTuple):
    """What counted for and against a candidate, in plain words and strongest first."""

    favouring: tuple[str, ...] = ()
    against: tuple[str, ...] = ()


class Prediction(NamedTuple):
    """A model's answer to one query."""

    spans: list[Span]
    """Open entities in order, those under the threshold too."""
    scores: list[float]
    """From 0 to 1, for each candidate."""
    reasons: Sequence[Reasons] = ()
    """For each candidate, if they were asked for and the model can give them."""


class Model(Protocol):
    """Tags open entities and scores catalog candidates.

    A prediction never depends on the other queries of a call, and calls may come from many threads.
    """

    types: tuple[str, ...]
    """The open types that it tags."""
    uses_patterns: bool
    """Whether dates, links and the like are added by pattern."""
    tag_threshold: float
    """The lowest score that an open entity needs, unless the user sets one."""
    find_threshold: float
    """The same for a catalog mention."""

    def predict(self, queries: Sequence[Query], *, tag: bool, explain: bool = False) -> list[Prediction]:
        """Score the candidates and, if `tag`, find the open entities."""
        ...
