"""What the usual names of labels mean."""

from collections.abc import Collection

from namedrop.catalog.kinds import ANY_NAME, model_kind
from namedrop.text.fold import fold
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES

OPEN_TYPE = {
    **dict.fromkeys(("film", "tv", "book", "song", "album", "game"), "WORK"),
    **dict.fromkeys(("brand", "team"), "ORGANIZATION"),
    "product": "PRODUCT", "person": "PERSON", "artist": "PERSON", "place": "LOCATION",
}  # fmt: skip
"""The open type of each catalog kind."""

OTHER = "OTHER"
"""A name that is no person, organization or place, and of which no more is known."""

# The words for catalog kinds (PER, LOC, corporation, movie, ...) need no place here.
_USUAL_NAMES = {
    "PERSON": "PERS PER.NAM",
    "ORGANIZATION": "ORG ORG.NAM organisation group GRP CORP",
    "LOCATION": "GPE GPE.NAM LOC.NAM geo geo-loc FAC facility",
    "WORK": "creative-work work-of-art WoA CW MovieTitle",
    "PRODUCT": "PROD",
    "EVENT": "EVE EVT",
    "DATE": "DAT",
    "TIME": "TIM",
    "PERCENT": "percentage PCT",
    "URL": "link",
    "EMAIL": "email-address",
    "TELEPHONE": "phone phone-number TEL",
}
_MEANINGS = {
    fold(name): meaning
    for meaning in (*NAME_TYPES, *PATTERN_TYPES)
    for name in (meaning, *_USUAL_NAMES.get(meaning, "").split())
}

_WHOLE_TYPES = {*_MEANINGS, *"per people human persona loc place lugar producto".split()}
_PARTS = {"facility": "FAC facility", "geo": "GPE GPE.NAM geo geo-loc", "group": "group GRP", "brand": "CORP",
          "film": "MovieTitle"}  # fmt: skip
_PART_OF = {fold(name): part for part, names in _PARTS.items() for name in names.split()}


def open_type(label: str) -> str | None:
    """Return the open type that a label usually stands for, or None."""
    return _MEANINGS.get(fold(label)) or OPEN_TYPE.get(model_kind(label))


def closest_type(label: str, types: Collection[str]) -> str | None:
    """Return the one of a model's `types` that a label names: exactly, in another case, or by its meaning.

    A song may be read as a WORK, and a WORK as a movie, but never a song as a movie.
    """
    if label in types:
        return label
    meaning, part = open_type(label), _part(label)
    alike = [name for name in types if meaning and open_type(name) == meaning]
    for fitting in (
        [name for name in types if fold(name) == fold(label)],
        [name for name in types if name == meaning],
        [name for name in alike if part and _part(name) == part],
        [name for name in alike if not part or _part(name) in (part, None)],
    ):
        if len(fitting) == 1:
            return fitting[0]
    return None


def _part(label: str) -> str | None:
    """Return the part of its open type that a label stands for, or None if it stands for all of it."""
    word, kind = fold(label), model_kind(label)
    if word in _PART_OF or word in _WHOLE_TYPES:
        return _PART_OF.get(word)
    if kind not in ("person", "place", "product"):
        return kind
    # These kinds are whole types, so their other words, such as actor and politician, are not synonyms.
    return None if word.removesuffix("s") in _WHOLE_TYPES else word


def can_mean(label: str, kind: str) -> bool:
    """Tell whether a span with this label may be an entry of this kind: a WORK may be a film, but a PERSON may not."""
    meaning = open_type(label)
    if kind == ANY_NAME or meaning is None:
        return meaning not in PATTERN_TYPES
    if meaning == "WORK" and model_kind(label) != ANY_NAME:
        return model_kind(label) == kind
    # Corpora differ on whether a band is a person, and a brand a product.
    return meaning == OPEN_TYPE[kind] or (kind, meaning) in (("artist", "ORGANIZATION"), ("brand", "PRODUCT"))
