"""Names that posts use and a catalog lacks.

Anything that looks like a name is proposed. The proposals then form a trial catalog, and the model, which never sees
an entry's identity, judges each use of each. So "frozen" in lower case counts where it is a film, and nowhere else.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from typing import NamedTuple

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.index import SMALL_CATALOG
from namedrop.catalog.kinds import ANY_NAME, model_kind, nearest_kind
from namedrop.catalog.sequels import sequel_number
from namedrop.labels.names import OPEN_TYPE
from namedrop.posts.post import Post
from namedrop.recognizer import Recognizer
from namedrop.reports.grouping import Spelling, group
from namedrop.reports.nicknames import shortened_entry
from namedrop.reports.proposals import Proposal, name_key, propose
from namedrop.results.result import Entity, Result
from namedrop.text.fold import fold, fold_words
from namedrop.text.span import NAME_TYPES, overlap
from namedrop.text.trim import trim

_MOST_TRIED = 3_000
_MOST_KINDS = 3
_MOST_IN_A_POST = 200
_LEAST_SCORE = 0.3
_EXAMPLES = 3
_MOST_SPELLINGS = 5
_MOST_PROPOSALS = 3 * _MOST_TRIED
_MOST_TOPICAL = 200
"""Only this many of the most mentioned entries are tested as the full name of a nickname."""

_POSTS_PER_LISTED_USE = 50
"""In grouping, a listed name gets one extra use for this many posts."""

_FEWEST_POSTS_OF_NEW_TITLE = 5
_OTHER_TYPE_PENALTY = 0.8
"""The share of its credit that a name loses if the tagger always gives it another type."""

# A name is a piece of a longer one if at least this many of its uses, and this share of them, are inside it.
_FEWEST_USES_INSIDE, _LEAST_SHARE_INSIDE = 3, 0.7


class Suggestion(NamedTuple):
    """A name to add to a catalog, with the evidence for it."""

    name: str
    type: str
    posts: int
    score: float
    spellings: list[str]
    examples: list[str]
    short_for: Entry | None
    """The entry of which this is a nickname."""
    seen_with: Entry | None
    """An entry that half its posts or more name too."""


class _Use(NamedTuple):
    post: int
    entity: Entity


@dataclass
class _Contender:
    """A proposed name that competes with others for the spans where it is used."""

    entry: Entry
    uses: list[_Use]
    credit: float
    """From 0 to 1: how much to trust a use that the model accepts."""


def suggest(
    posts: Sequence[Post], catalog: Catalog, *, kind: str | None = None, model: str = "default", min_posts: int = 2
) -> list[Suggestion]:
    """Return the names that the posts use and the catalog lacks, the most likely first.

    Args:
        posts: The posts to search.
        catalog: The names that are known already.
        kind: The kind of name to suggest. By default, the kinds that the catalog has most of.
        model: `default`, `accurate`, or a model's folder.
        min_posts: How many posts must use a name.
    """
    known = list(Recognizer(catalog, model=model, explain=True).find_many(posts))
    tagged = list(Recognizer(model=model).tag_many(posts))
    proposals = propose(tagged)
    keys = sorted(proposals, key=lambda key: (-sum(proposals[key].posts.values()), key))
    proposals = {key: proposals[key] for key in keys[:_MOST_PROPOSALS]}
    kinds = [kind] if kind else _main_kinds(catalog)
    tried = islice(_unlisted(proposals, catalog, kinds, posts), _MOST_TRIED)
    trial = Catalog(Entry(proposals[key].name, f"{key} {each}", each) for key in tried for each in kinds)

    uses: dict[Entry, list[_Use]] = defaultdict(list)
    for number, result in enumerate(Recognizer(trial, model=model, threshold=0, explain=True).find_many(posts)):
        for entity, outcome in result.candidates or ():
            if entity.entry and entity.match == "full" and outcome != "in address":
                uses[entity.entry].append(_Use(number, entity))
    entries = Counter(entry for result in known for entry in _entries_in(result))
    uses = _without_pieces(uses, proposals)
    contenders = [_contender(entry, proposals[_key_of(entry)], each, known, entries) for entry, each in uses.items()]
    found = [_suggestion(winner, known, entries) for winner in _winners(contenders, posts, min_posts)]
    found = _with_groups(found, tagged, entries | Counter(catalog if len(catalog) <= SMALL_CATALOG else ()))
    return sorted(found, key=lambda each: (-each.score, each.name))


def _key_of(trial_entry: Entry) -> str:
    """Return the key of a trial entry's proposal. Its id is that key and a kind."""
    return trial_entry.id.split()[0]


def _with_groups(found: list[Suggestion], tagged: list[Result], listed: Counter[Entry]) -> list[Suggestion]:
    """Mark each suggestion that `count` would group with a listed name, or with a fuller suggestion."""
    uses = Counter((each.text, each.type) for result in tagged for each in result.entities if each.type in NAME_TYPES)
    tagged_as = {fold(text): kind for (text, kind), _ in reversed(uses.most_common())}

    def spelling(name: str, kind: str, times: int) -> Spelling:
        return Spelling(name, OPEN_TYPE.get(nearest_kind(kind)) or tagged_as.get(fold(name), "PERSON"), times)

    # Being on the list is evidence too: the posts may never spell a name in full.
    spellings = [
        spelling(entry.name, entry.type, times + len(tagged) // _POSTS_PER_LISTED_USE)
        for entry, times in listed.items()
    ]
    spellings += [spelling(each.name, each.type, 1) for each in found]
    groups = group([*spellings, *(Spelling(text, kind, times) for (text, kind), times in uses.items())])
    entries_of: dict[int, list[Entry]] = defaultdict(list)
    for entry, thing in zip(listed, groups.thing_of, strict=False):
        entries_of[thing].append(entry)
    things = groups.thing_of[len(listed) : len(spellings)]
    for each, thing in zip(found, things, strict=True):
        if not entries_of[thing] and name_key(each.name) == name_key(groups.things[thing].name):
            entries_of[thing].append(each.short_for or Entry(each.name, type=each.type))

    def marked(suggestion: Suggestion, entries: list[Entry]) -> Suggestion:
        is_short = len(entries) == 1 and not suggestion.short_for and entries[0].name != suggestion.name
        return suggestion._replace(short_for=entries[0]) if is_short else suggestion

    return [marked(each, entries_of[thing]) for each, thing in zip(found, things, strict=True)]


def _main_kinds(catalog: Catalog) -> list[str]:
    kinds = Counter(entry.type for entry in catalog)
    common = sorted(kinds, key=lambda kind: (-kinds[kind], kind))[:_MOST_KINDS]
    return [kind for kind in common if 10 * kinds[kind] >= len(catalog)] or [ANY_NAME]


def _unlisted(
    proposals: dict[str, Proposal], catalog: Catalog, kinds: list[str], posts: Sequence[Post]
) -> Iterator[str]:
    """Yield the keys of the proposals that the catalog does not match already."""
    matcher = catalog.matcher()
    wanted = {ANY_NAME, *map(model_kind, kinds)}
    names = [proposal.name for proposal in proposals.values()]
    matched = matcher.candidates(names)
    for number, (key, proposal) in enumerate(proposals.items()):
        _, candidates = matched.get(number, (None, ()))
        matches = [
            (candidate.match, matcher.entry(row))
            for candidate in candidates
            if name_key(names[number][candidate.start : candidate.end]) == key
            and (candidate.kind in wanted or len(wanted) == 1)
            for row in candidate.rows
        ]
        texts = [posts[post].text for post in proposal.posts]
        if not any(_is_listed_as(entry, match, names[number], texts, len(catalog)) for match, entry in matches):
            yield key


def _is_listed_as(entry: Entry, match: str, name: str, texts: list[str], catalog_size: int) -> bool:
    """Tell whether a proposed name that matches an entry is only a spelling of it."""
    if match == "sequel":  # the catalog matches "Frozen 2" to Frozen when it has no better entry
        return sequel_number(entry.name) is not None or not fold(name).startswith(name_key(entry.name))
    if match in ("full", "alias") or catalog_size <= SMALL_CATALOG or len(texts) < _FEWEST_POSTS_OF_NEW_TITLE:
        return True
    # In a large catalog a new title is often a part of an old one, or a letter away, and then no post has the rest.
    rest = {word for word in fold_words(entry.name) if len(word) > 3} - set(fold_words(name))
    return match == "abbreviation" or not rest or any(rest <= set(fold_words(text)) for text in texts)


def _without_pieces(uses: dict[Entry, list[_Use]], proposals: dict[str, Proposal]) -> dict[Entry, list[_Use]]:
    """Drop each name that is mostly used inside a longer one.

    The longer name takes the piece's scores where they are higher, since they judge the same words.
    """
    by_post: dict[int, list[tuple[Entry, int]]] = defaultdict(list)
    for entry, its_uses in uses.items():
        for at, use in enumerate(its_uses):
            by_post[use.post].append((entry, at))
    for piece in sorted(uses, key=lambda entry: (len(entry.name), entry.id)):
        for whole, places in _longer_names(piece, uses, by_post).items():
            marked = proposals[_key_of(whole)].posts
            is_mostly_inside = len(places) >= max(_FEWEST_USES_INSIDE, _LEAST_SHARE_INSIDE * len(uses[piece]))
            if is_mostly_inside and 2 * len(marked) >= len(places):
                for own, at in places.items():
                    post, entity = uses[whole][at]
                    score = max(entity.score, uses[piece][own].entity.score)
                    uses[whole][at] = _Use(post, entity._replace(score=score))
                del uses[piece]
                break
    return uses


def _longer_names(
    piece: Entry, uses: dict[Entry, list[_Use]], by_post: dict[int, list[tuple[Entry, int]]]
) -> dict[Entry, dict[int, int]]:
    """Find the names that hold `piece`. For each, map the index of the piece's use to the index of its own."""
    inside: dict[Entry, dict[int, int]] = defaultdict(dict)
    for own, (post, entity) in enumerate(uses[piece]):
        if len(by_post[post]) > _MOST_IN_A_POST:
            continue
        for whole, at in by_post[post]:
            if whole.type == piece.type and whole in uses and _holds(uses[whole][at].entity, entity):
                inside[whole][own] = at
    return inside


def _contender(
    entry: Entry, proposal: Proposal, uses: list[_Use], known: list[Result], entries: Counter[Entry]
) -> _Contender:
    """Weigh a proposal's evidence, and keep its accepted uses that are not inside a listed name."""
    posts = {use.post for use in uses}
    marked = min(1.0, sum(proposal.posts.values()) / len(posts))
    wanted = OPEN_TYPE.get(model_kind(entry.type))
    other_types = sum(times for kind, times in proposal.types.items() if wanted not in (kind, None))
    mean = sum(use.entity.score for use in uses) / len(uses)
    credit = marked * sqrt(mean) * (1 - _OTHER_TYPE_PENALTY * min(1.0, other_types / len(uses)))
    accepted = [use for use in uses if use.entity.score >= _LEAST_SCORE]
    free = [use for use in accepted if not any(_holds(each, use.entity) for each in _listed_in(known[use.post]))]
    # "Gravity soundtrack" is a rare phrase with a listed name, and "Dune Messiah" is a name of its own.
    held = [
        entries[each.entry]
        for post, entity in free
        for each in known[post].entities
        if each.entry and _holds(entity, each)
    ]
    if 2 * len(held) > len(free):
        credit *= min(1.0, len(free) / max(held) + proposal.types.total() / len(uses)) ** 2
    return _Contender(entry, free, credit)


def _listed_in(result: Result) -> list[Entity]:
    """Return a post's mentions and its rejected full names. A piece of either is not a new name."""
    return [each for each, outcome in result.candidates or () if outcome == "accepted" or each.match == "full"]


def _holds(outer: Entity, inner: Entity) -> bool:
    """Tell whether `inner` is only a piece of `outer`. Either may include a leading article."""
    start = inner.start + trim(inner.text, 0, len(inner.text))[0]
    return outer.start <= start and inner.end <= outer.end and name_key(outer.text) != name_key(inner.text)


def _score(contender: _Contender, posts: Sequence[Post]) -> float:
    """Add up the best score of each author, so that one who posts often counts once."""
    best_scores: dict[str | int, float] = {}
    for post, entity in contender.uses:
        author = posts[post].author or post
        best_scores[author] = max(entity.score, best_scores.get(author, 0))
    return contender.credit * sum(best_scores.values())


def _winners(contenders: list[_Contender], posts: Sequence[Post], min_posts: int) -> Iterator[tuple[_Contender, float]]:
    """Give each span of a post to one name, and yield the names that keep enough posts, with their scores.

    Length counts, so "Lego Movie" beats a slightly more common "Lego".
    """

    def priority(at: int) -> tuple[float, str, int]:
        each = contenders[at]
        return -_score(each, posts) * sqrt(len(name_key(each.entry.name))), each.entry.id, at

    queue = sorted(map(priority, range(len(contenders))))
    taken: dict[int, list[Entity]] = defaultdict(list)
    won: set[str] = set()
    while queue:
        _, _, at = heapq.heappop(queue)
        contender = contenders[at]
        free = [
            use
            for use in contender.uses
            if not any(overlap(each.start, each.end, use.entity.start, use.entity.end) for each in taken[use.post])
        ]
        if contender.entry.name in won or len({use.post for use in free}) < min_posts:
            continue
        if len(free) < len(contender.uses):
            contender.uses = free
            heapq.heappush(queue, priority(at))
            continue
        won.add(contender.entry.name)
        for post, entity in free:
            taken[post].append(entity)
        yield contender, _score(contender, posts)


def _entries_in(result: Result) -> list[Entry]:
    """Return a post's distinct entries in order. The order breaks ties, and a set's would differ between runs."""
    return list(dict.fromkeys(entity.entry for entity in result.entities if entity.entry))


def _suggestion(winner: tuple[_Contender, float], known: list[Result], entries: Counter[Entry]) -> Suggestion:
    contender, score = winner
    name = contender.entry.name
    best_first = sorted(contender.uses, key=lambda use: (-use.entity.score, use.post))
    posts = list(dict.fromkeys(use.post for use in best_first))
    beside = Counter(entry for post in posts for entry in _entries_in(known[post]))
    companion = min(beside, key=lambda entry: (-beside[entry], entry.id), default=None)
    # An entry that these posts hardly name is unlikely to be the one that they shorten.
    topical = [entry for entry, times in entries.most_common(_MOST_TOPICAL) if 4 * times >= len(posts)]
    return Suggestion(
        name,
        contender.entry.type,
        len(posts),
        round(score, 2),
        [text for text, _ in Counter(use.entity.text for use in best_first).most_common(_MOST_SPELLINGS)],
        [known[post].text for post in posts[:_EXAMPLES]],
        shortened_entry(name, topical),
        companion if companion and 2 * beside[companion] >= len(posts) else None,
    )
