"""The systems that namedrop is measured against. Each gives the spans of each text."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from namedrop.text.span import Span, overlap

Spans = list[list[Span]]

SPACY = {
    "spaCy sm": "en_core_web_sm",
    "spaCy lg": "en_core_web_lg",
    "spaCy trf": "en_core_web_trf",
    "spaCy es": "es_core_news_md",
}
BERT = "bert-base-NER"
BY_LANGUAGE = {code: f"{code}_core_news_md" for code in "de el es fi fr it ja ko nl pl pt ro sv".split()}
BY_LANGUAGE |= {"en": "en_core_web_sm", "ru": "ru_core_news_lg", "zh": "zh_core_web_md"}
MULTILINGUAL = "xx_ent_wiki_sm"

_TYPES = {
    "PERSON": "PERSON", "PER": "PERSON", "ORG": "ORGANIZATION", "GPE": "LOCATION", "LOC": "LOCATION", "FAC": "LOCATION",
    "WORK_OF_ART": "WORK", "PRODUCT": "PRODUCT", "EVENT": "EVENT",
    **dict.fromkeys(("PS", "PRS", "persName"), "PERSON"),
    **dict.fromkeys(("OG", "orgName", "ORGANIZATION"), "ORGANIZATION"),
    **dict.fromkeys(("LC", "placeName", "geogName", "FACILITY"), "LOCATION"),
}  # fmt: skip
# The spaCy types under which a keyword hit of each kind is kept.
_FITTING = {
    **dict.fromkeys(("film", "tv", "book", "song", "album"), ("WORK",)),
    "game": ("WORK", "PRODUCT"),
    **dict.fromkeys(("brand", "product"), ("ORGANIZATION", "PRODUCT")),
    "artist": ("PERSON", "ORGANIZATION"),
    "team": ("ORGANIZATION",),
    "person": ("PERSON",),
    "place": ("LOCATION",),
}


@lru_cache(maxsize=4)
def load(peer: str) -> Callable[[Sequence[str]], Spans]:
    if peer == BERT:
        from transformers import pipeline

        tagger = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first")
        return _by_length(
            lambda texts: [
                [Span(span["start"], span["end"], _TYPES.get(span["entity_group"], "")) for span in spans]
                for spans in tagger(texts, batch_size=16)
            ]
        )
    import spacy

    nlp = spacy.load(SPACY.get(peer, peer), exclude=["lemmatizer"])
    # In some pipelines, the NER reads a shared encoder.
    shared = [name for name, part in nlp.pipeline if "ner" in getattr(part, "listening_components", ())]
    nlp.select_pipes(enable=["ner", *shared])
    return _by_length(
        lambda texts: [
            [Span(span.start_char, span.end_char, _TYPES.get(span.label_, "")) for span in doc.ents]
            for doc in nlp.pipe(texts, batch_size=32 if peer == "spaCy trf" else 256)
        ]
    )


def _by_length(tag_all: Callable[[list[str]], Spans]) -> Callable[[Sequence[str]], Spans]:
    """Hand a peer its texts shortest first, as like lengths need the least padding."""

    def in_given_order(texts: Sequence[str]) -> Spans:
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        by_position = dict(zip(order, tag_all([texts[at] for at in order]), strict=True))
        return [by_position[at] for at in range(len(texts))]

    return in_given_order


def tag(peer: str, texts: Sequence[str], kept: Path | None) -> Spans:
    """With a folder to keep them in, a peer's answers are worked out once."""
    path = kept and kept / f"{peer}-{hashlib.sha256(json.dumps(list(texts)).encode()).hexdigest()[:16]}.json"
    if path and path.exists():
        return [[Span(*span) for span in spans] for spans in json.loads(path.read_text())]
    spans = load(peer)(texts)
    if path:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(spans))
    return spans


def keywords(names: Sequence[tuple[str, str]], texts: Sequence[str]) -> Spans:
    """flashtext, given each name with its kind."""
    from flashtext import KeywordProcessor

    processor = KeywordProcessor()
    for name, kind in names:
        processor.add_keyword(name, kind)
    # flashtext counts offsets in its own lower-cased copy, which this one letter would lengthen.
    found = (processor.extract_keywords(text.replace("İ", "I"), span_info=True) for text in texts)
    return [[Span(start, end, kind) for kind, start, end in hits] for hits in found]


def confirmed(hits: Spans, entities: Spans) -> Spans:
    """The keyword hits that overlap an entity of a fitting type."""

    def fits(hit: Span, entity: Span) -> bool:
        return overlap(entity.start, entity.end, hit.start, hit.end) and entity.type in _FITTING.get(
            hit.type, _TYPES.values()
        )

    return [
        [hit for hit in post if any(fits(hit, entity) for entity in own)]
        for post, own in zip(hits, entities, strict=True)
    ]
