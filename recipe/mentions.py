"""Samples that teach both heads: labelled posts with their true and false catalog mentions."""

import random
import zlib
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from namedrop.catalog.candidate import Candidate
from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import Entry
from namedrop.catalog.kinds import ANY_NAME, KINDS, WORK_KINDS
from namedrop.catalog.matcher import Matcher
from namedrop.labels.example import Example
from namedrop.text.fold import fold
from namedrop.text.tokens import Tokens
from namedrop.training.neural.samples import Sample
from namedrop.training.written import Group, split_of
from recipe.corpora.catalogs import PUBLIC_KINDS, film_gazetteer, read_catalog
from recipe.corpora.judged import read_judged
from recipe.corpora.labelled import read_corpus
from recipe.corpora.splits import labelled_types, language_of, read_split, read_written_split
from recipe.corpora.tagged import TAGGED
from recipe.corpora.unlabelled import read_unlabelled
from recipe.gold import tagger_sample
from recipe.plan import Plan
from recipe.swaps import names_in_language, native_names, with_capitals, with_swapped_names
from recipe.verdicts import handle_verdicts, invented_candidates, judged, verdict

_HITS_PER_POST = 4
_LEAST_DEV_POSTS = 30
_FEW_NAMES = ("xlime", "stackoverflow", "uner-sv", "turku")
"""Most posts of these corpora name nothing."""
_SEARCHED_LANGUAGES = ("en", "es")
_SWAPPED_TITLES = {"films": 0.6, "music": 0.25}
_SWAPPED_SHARE = 0.25
_CAPITALIZED_SHARE = 0.7


def is_film_dev(example: Example) -> bool:
    """Choose an eighth of the film training posts as a dev split, since the corpus has none."""
    return zlib.crc32(example.text.encode()) % 8 == 0


class Sources:
    """The data folder and the project's own posts, with what is worked out from them once."""

    def __init__(self, data: Path, plan: Plan) -> None:
        self.data = data
        self.plan = plan

    @cached_property
    def _unseen_films(self) -> frozenset[str]:
        """Titles that must stay unseen for the test on unseen films to mean that."""
        examples = read_corpus(self.data, "films-unseen", "test")
        return frozenset(
            _title_key(example.text[span.start : span.end]) for example in examples for span in example.spans
        )

    @cached_property
    def groups(self) -> list[Group]:
        """The model-written training posts, without the films that must stay unseen."""

        def is_fair(post: Example) -> bool:
            return not any(
                span.type == "film" and _title_key(post.text[span.start : span.end]) in self._unseen_films
                for span in post.spans
            )

        groups = read_written_split(self.data, "train")
        return [
            group._replace(posts=[*filter(is_fair, group.posts)])
            for group in groups
            if _title_key(group.name) not in self._unseen_films and group.language not in self.plan.without
        ]

    @cached_property
    def catalogs(self) -> dict[str, list[Entry]]:
        """The public catalogs, by kind."""
        return {kind: read_catalog(self.data, kind) for kind in PUBLIC_KINDS}

    @cached_property
    def matcher(self) -> Matcher:
        """Every public name: what finds hard negatives in ordinary posts."""
        entries = [entry for entries in self.catalogs.values() for entry in entries]
        return Catalog([*entries, *film_gazetteer(self.data)][:: round(1 / self.plan.scale)]).matcher()

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """By kind, names to swap in: half from the public catalogs, and half ordinary words.

        The kinds with no public catalog take the written posts' names.
        """
        rng = random.Random(0)
        plain = [group.name for group in self.groups if group.language == "en" and len(group.name) < 16]
        written = self._native_names["en"]
        names = {kind: written[kind] for kind in ("person", "place", "team", "ORGANIZATION")}
        for kind in (*PUBLIC_KINDS, "album"):
            public = [
                entry.name for entry in self.catalogs["song" if kind == "album" else kind] if len(entry.name) < 45
            ]
            public = [
                name for name in public if split_of(name) == "train" and _title_key(name) not in self._unseen_films
            ]
            names[kind] = public + rng.choices(plain, k=len(public))
            if kind in ("film", "game"):
                endings = (" 2", " 2", " 3", " 4", " II", " III", " Part 2")
                names[kind] += [name + rng.choice(endings) for name in rng.sample(names[kind], len(public) // 5)]
        return names

    @cached_property
    def _native_names(self) -> dict[str, dict[str, list[str]]]:
        """By language and kind, names to swap in that look like the words around them."""
        rng = random.Random(0)
        posts: dict[str, list[Example]] = {}
        for group in self.groups:
            posts.setdefault(group.language, []).extend(group.posts)
        return {language: native_names(own, rng) for language, own in posts.items()}

    def hits(self, texts: Sequence[str], rng: random.Random, most: int = _HITS_PER_POST) -> list[list[Candidate]]:
        """Draw a few of each post's catalog hits. Some take another kind, for the kinds with no public list."""
        hits: list[list[Candidate]] = []
        for start in range(0, len(texts), 2000):
            block = texts[start : start + 2000]
            found = self.matcher.candidates(block)
            for position in range(len(block)):
                candidates = found[position][1] if position in found else []
                # Lower-case function words are most of the hits and teach the least.
                keyed = [(rng.random() ** _dullness(block[position], candidate), candidate) for candidate in candidates]
                chosen = [candidate for _, candidate in sorted(keyed, reverse=True)[:most]]
                hits.append([hit._replace(kind=rng.choice(KINDS)) if rng.random() < 0.2 else hit for hit in chosen])
        return hits

    def draw_examples(self, counts: Mapping[str, int], rng: random.Random) -> list[tuple[str, Example]]:
        """Draw so many training posts from each corpus, repeated if it has fewer."""
        drawn = []
        for name, count in counts.items():
            if language_of(name) in self.plan.without:
                continue
            examples = [
                each for each in read_split(self.data, name, "train") if not (name == "films" and is_film_dev(each))
            ]
            if name.startswith(_FEW_NAMES):
                examples = [example for example in examples if example.spans or rng.random() < 0.25]
            rounds, rest = divmod(self.plan.scaled(count), len(examples))
            drawn += [(name, example) for example in examples * rounds + rng.sample(examples, rest)]
        return drawn

    def dev_examples(self, name: str) -> list[Example]:
        """Return a corpus's dev posts."""
        examples = read_split(self.data, name, "dev")
        return examples[: max(self.plan.scaled(len(examples)), _LEAST_DEV_POSTS)]

    def corpus_samples(self, counts: Mapping[str, int], rng: random.Random) -> list[Sample]:
        """Draw labelled posts, some with other names in them, and derive verdicts from their labels."""
        drawn = [(name, self._varied(name, example, rng)) for name, example in self.draw_examples(counts, rng)]
        # The public catalogs are in English, so they have few hits in other languages.
        searched = [example.text for name, example in drawn if language_of(name) in _SEARCHED_LANGUAGES]
        all_hits = iter(self.hits(searched, rng))
        samples = []
        for name, example in drawn:
            hits = next(all_hits) if language_of(name) in _SEARCHED_LANGUAGES else []
            if name == "films":  # it marks every film and nothing else
                hits = [hit._replace(kind="film") for hit in hits]
                samples.append(_sample(example, name, hits, ("WORK",), rng, kinds=("film",)))
            else:
                samples.append(_sample(example, name, hits, labelled_types(name), rng))
        return samples

    def _varied(self, corpus: str, example: Example, rng: random.Random) -> Example:
        if corpus in _SWAPPED_TITLES:
            return with_swapped_names(example, self.names, rng) if rng.random() < _SWAPPED_TITLES[corpus] else example
        if corpus.startswith("multiconer") and rng.random() < _CAPITALIZED_SHARE:
            return with_capitals(example)
        if corpus in TAGGED and rng.random() < _SWAPPED_SHARE:
            return with_swapped_names(example, names_in_language(self.data, language_of(corpus)), rng)
        return example

    @cached_property
    def real_posts(self) -> dict[str, str]:
        """The unlabelled training posts, by reference."""
        return {post.reference: post.text for post in read_unlabelled(self.data)}

    def judged_samples(self) -> list[Sample]:
        """Return the public catalogs' model-labelled hits as samples."""
        return [
            Sample(
                tokens.words, verdicts=[verdict(tokens, candidate, float(is_true), 1.5) for candidate, is_true in hits]
            )
            for tokens, hits in read_judged(self.real_posts, "train").values()
        ]

    def written_samples(self, groups: Sequence[Group], rng: random.Random, swap: float) -> list[Sample]:
        """Return model-written posts as samples. The share `swap` of them get other names."""
        posts: list[tuple[Example, list[Candidate]]] = []
        for group in groups:
            found = Catalog([group.name], type=group.kind).matcher().candidates([post.text for post in group.posts])
            for position, post in enumerate(group.posts):
                if post.spans and rng.random() < swap:
                    is_native = group.language != "en" and rng.random() < 0.7
                    names = self._native_names[group.language] if is_native else self.names
                    posts.append((with_swapped_names(post, names, rng), []))
                else:
                    posts.append((post, found[position][1] if position in found else []))
        samples = []
        for (post, own), hits in zip(posts, self.hits([post.text for post, _ in posts], rng, 2), strict=True):
            sample = _sample(post, "written", hits, None, rng)
            own += [candidate._replace(kind=ANY_NAME) for candidate in own if rng.random() < 0.3]
            covered = {(*candidate[:2], candidate.kind) for candidate in own}
            sample.verdicts = [
                old for old in sample.verdicts if (*old.candidate[:2], old.candidate.kind) not in covered
            ]
            sample.verdicts += judged(post, Tokens(post.text), own, None, 1.5)
            samples.append(sample)
        return samples


def _sample(
    example: Example,
    corpus: str,
    hits: list[Candidate],
    labelled: Collection[str] | None,
    rng: random.Random,
    kinds: Collection[str] = KINDS,
) -> Sample:
    tokens = Tokens(example.text)
    sample = tagger_sample(example, corpus)
    invented = [candidate for candidate in invented_candidates(tokens, example.spans, rng) if candidate.kind in kinds]
    is_precise = labelled is None or any(span.type in WORK_KINDS for span in example.spans)
    sample.verdicts = [
        *judged(example, tokens, hits, labelled, 0.6 * sample.weight),
        *judged(example, tokens, invented, labelled, 1.0 if is_precise else 0.4 * sample.weight),
    ]
    if labelled is not None:
        sample.verdicts += handle_verdicts(tokens, rng)
    return sample


def _dullness(text: str, candidate: Candidate) -> float:
    surface = text[candidate.start : candidate.end]
    return (3 if surface.islower() else 1) * (3 if len(surface) < 4 else 1) * (0.3 if candidate.match != "full" else 1)


def _title_key(title: str) -> str:
    return fold(title).removeprefix("the")
