"""The spaCy component: `nlp.add_pipe("namedrop")`.

spaCy imports this whenever it makes a pipeline, so the recognizer loads only when it is used.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

from namedrop.extras import needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import filter_spans

if TYPE_CHECKING:
    from namedrop.catalog.catalog import Catalog
    from namedrop.recognizer import Recognizer
    from namedrop.results.result import Result

_CATALOG_FILE, _MODEL_FOLDER = "catalog.ndc", "model"
_INSTALLED_MODELS = ("default", "accurate")


class Component:
    """Sets `doc.ents` and `doc.spans[name]`, with catalog ids, and puts the exact records in `doc._.namedrop`."""

    def __init__(
        self, name: str, files: list[str], kind: str | None, model: str, threshold: float | None, catalog_only: bool
    ) -> None:
        self.name = name
        self._files, self._kind, self._model, self._threshold = files, kind, model, threshold
        self._catalog_only = catalog_only
        self._recognizer: Recognizer | None = None

    @property
    def recognizer(self) -> "Recognizer":
        """The recognizer.

        It is made on first use, since a saved pipeline has its own catalog, and the original files may be gone.
        """
        from namedrop.catalog.catalog import Catalog

        return self._recognizer or self._make_recognizer(
            Catalog.load(*self._files, type=self._kind) if self._files else Catalog()
        )

    @property
    def catalog(self) -> "Catalog":
        """The recognizer's catalog. Names added to it count at once."""
        return self.recognizer.catalog

    def _make_recognizer(self, catalog: "Catalog") -> "Recognizer":
        from namedrop.recognizer import Recognizer

        self._recognizer = Recognizer(catalog, model=self._model, threshold=self._threshold)
        return self._recognizer

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate the docs in batches, and yield them in order."""
        from namedrop.posts.post import Post
        from namedrop.tables.dates import time_or_none

        docs, ahead = tee(docs)
        posts = (Post(doc.text, created_at=time_or_none(doc._.created_at)) for doc in ahead)
        recognize = self.recognizer.find_many if self._catalog_only else self.recognizer.tag_many
        for doc, result in zip(docs, recognize(posts, batch_size=batch_size), strict=True):
            self._annotate(doc, result)
            yield doc

    def _annotate(self, doc: Doc, result: "Result") -> None:
        spans = []
        for entity in result.entities:
            entry_id = entity.entry.id if entity.entry else ""
            # "Nike" in "#NikeRunning" is a part of a token, and a span takes whole ones.
            span = doc.char_span(
                entity.start, entity.end, entity.type, entry_id, alignment_mode="expand", span_id=entry_id
            )
            if span is not None:
                spans.append(span)
        doc._.namedrop = result.to_dict()["entities"]
        doc.spans[self.name] = spans
        # Entities from earlier components stay, unless they overlap a new one.
        ents = filter_spans(spans)
        taken = {position for span in ents for position in range(span.start, span.end)}
        displaced = [span for span in doc.ents if not taken.isdisjoint(range(span.start, span.end))]
        freed = [token for span in displaced for token in span]
        for token in (*freed, *(doc[position] for position in taken)):
            token.ent_id = token.ent_kb_id = 0
        outside = [Span(doc, token.i, token.i + 1) for token in freed if token.i not in taken]
        doc.set_ents(ents, outside=outside, default="unmodified")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the catalog in a folder, with a copy of the model unless it is an installed one."""
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        self.catalog.save(folder / _CATALOG_FILE)
        if self._model not in _INSTALLED_MODELS and Path(self._model).resolve() != (folder / _MODEL_FOLDER).resolve():
            shutil.copytree(self._model, folder / _MODEL_FOLDER, dirs_exist_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        """Load what `to_disk` saved."""
        from namedrop.catalog.catalog import Catalog

        folder = Path(path).resolve()
        if self._model not in _INSTALLED_MODELS and (folder / _MODEL_FOLDER).is_dir():
            self._model = str(folder / _MODEL_FOLDER)
        self._make_recognizer(Catalog.load(folder / _CATALOG_FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Return the compiled catalog. The model is not included."""
        with tempfile.TemporaryDirectory() as folder:
            self.catalog.save(Path(folder, _CATALOG_FILE))
            return Path(folder, _CATALOG_FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        """Load the catalog that `to_bytes` returned."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            Path(folder, _CATALOG_FILE).write_bytes(data)
            return self.from_disk(folder)


for _name in ("namedrop", "created_at"):
    if not Doc.has_extension(_name):
        Doc.set_extension(_name, default=None)


@Language.factory(
    "namedrop",
    default_config={"catalog": [], "type": None, "model": "default", "threshold": None, "catalog_only": False},
    assigns=["doc.ents", "doc.spans", "token.ent_type", "token.ent_iob", "token.ent_kb_id", "doc._.namedrop"],
)
def make_component(
    nlp: Language,
    name: str,
    catalog: str | list[str] | None,
    type: str | None,
    model: str,
    threshold: float | None,
    catalog_only: bool,
) -> Component:
    """Create the component from its config. spaCy calls this for `nlp.add_pipe("namedrop")`."""
    files = [catalog] if isinstance(catalog, str) else catalog or []
    return Component(name, files, type, model, threshold, catalog_only)
