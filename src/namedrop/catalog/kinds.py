"""The kinds of name that the model tells apart."""

from functools import lru_cache

from namedrop.text.fold import fold

ANY_NAME = "name"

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

_KIND_OF = {fold(word): kind for kind, words in _SYNONYMS.items() for word in (kind, *words.split())}


@lru_cache(maxsize=1024)
def model_kind(entry_type: str) -> str:
    """The one of `KINDS` that a user's word for a kind means. Any other kind is judged as a name."""
    word = fold(entry_type)
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((_KIND_OF[singular] for singular in singulars if singular in _KIND_OF), ANY_NAME)
