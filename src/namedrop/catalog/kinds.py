"""The kinds of name that the model tells apart."""

from functools import lru_cache

from namedrop.text.fold import fold, fold_words

ANY_NAME = "name"
TERM = "term"

_SYNONYMS = {
    "film": "movie motion-picture feature-film short short-film tv-movie documentary cinema película peli filme",
    "tv": "television show tv-show series tv-series television-series tv-mini-series miniseries tv-special "
    "tv-episode tv-program programme sitcom anime serie telenovela",
    "book": "novel comic manga ebook audiobook libro novela",
    "song": "track single tune canción",
    "album": "record lp ep mixtape disco",
    "game": "video-game computer-game board-game juego videojuego",
    "brand": "company business corporation firm retailer store shop manufacturer fashion-brand marca empresa",
    "product": "app application software device gadget producto",
    "artist": "band musician singer rapper music-artist musical-artist musical-group artista banda cantante",
    "team": "club sports-team football-club equipo",
    "person": "people per human celebrity actor actress athlete player politician author persona",
    "place": "location loc city town country region venue lugar ciudad país",
}
KINDS = (ANY_NAME, *_SYNONYMS)
WORK_KINDS = ("film", "tv", "book", "song", "album", "game")

# Narrower than a kind, so that a label with such a name is a type of its own.
_SUBKINDS = {
    "tv": "cartoon podcast",
    "brand": "airline bank stock ticker equity startup chain restaurant automaker carmaker maker carrier operator "
    "insurer publisher studio newspaper outlet channel website platform employer competitor vendor",
    "product": "language framework library tool database browser console phone smartphone laptop car vehicle "
    "coin cryptocurrency crypto token",
    "person": "candidate senator legislator president minister governor mayor leader footballer driver coach "
    "director writer journalist influencer youtuber streamer executive ceo founder político",
    "place": "state province county village capital destination landmark nation island municipality",
}
_TERMS = (
    "term keyword topic issue concept theme drug medicine medication substance vaccine disease illness condition "
    "symptom food dish drink fruit vegetable ingredient animal species breed plant material sport hobby skill job"
)


def _by_word(words_of_kinds: dict[str, str]) -> dict[str, str]:
    return {fold(word): kind for kind, words in words_of_kinds.items() for word in (kind, *words.split())}


_KIND_OF = _by_word(_SYNONYMS)
_NEAREST_KIND_OF = _by_word(_SUBKINDS) | _KIND_OF | _by_word({TERM: _TERMS})


def _look_up(word: str, kinds: dict[str, str]) -> str | None:
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((kinds[singular] for singular in singulars if singular in kinds), None)


@lru_cache(maxsize=1024)
def model_kind(entry_type: str) -> str:
    """Return the one of `KINDS` that a user's word for a kind means, or `ANY_NAME`."""
    return _look_up(fold(entry_type), _KIND_OF) or ANY_NAME


@lru_cache(maxsize=1024)
def nearest_kind(entry_type: str) -> str:
    """Return the one of `KINDS` that entries of a type are judged as: an airline or a "tech company" is a brand."""
    return ANY_NAME if (kind := _nearest(entry_type)) == TERM else kind


def is_term(entry_type: str) -> bool:
    """Tell whether entries of this type are plain words, such as drugs and foods, and not names."""
    return _nearest(entry_type) == TERM


def _nearest(entry_type: str) -> str:
    words = [fold(entry_type), *fold_words(entry_type)[-1:]]
    return next((kind for word in words if (kind := _look_up(word, _NEAREST_KIND_OF))), ANY_NAME)
