"""From labelled posts and a catalog to a model folder."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path

from namedrop.catalog.catalog import Catalog
from namedrop.errors import NamedropError
from namedrop.labels.example import Example
from namedrop.models.folder import check_model_target
from namedrop.models.targetable.features import FEATURE_GROUPS, Describer
from namedrop.models.targetable.hashtags import Lexicon
from namedrop.models.targetable.model import TargetableModel
from namedrop.models.targetable.syntax import load_parser
from namedrop.text.fold import fold_words
from namedrop.training.targetable.samples import collect_samples
from namedrop.training.targetable.svm import fit_weights
from namedrop.training.targetable.vectors import train_neighbours

_DEFAULT_FEATURES = ("orthographic", "ngram", "supplementary")


def train_targetable(
    examples: Sequence[Example],
    catalog: Catalog,
    folder: Path,
    *,
    features: Collection[str] = _DEFAULT_FEATURES,
    texts: Iterable[str] = (),
    year: int | None = None,
    seed: int = 0,
) -> None:
    """Train on the catalog's candidates in `examples`, and write the model to `folder`.

    Args:
        examples: Posts with spans or judgements.
        catalog: Gives the candidates. It is not part of the model.
        folder: Written whole or not at all.
        features: Any of orthographic, ngram, supplementary and syntactic. The default is the paper's Model 3.
        texts: Unlabelled text, a sentence or post each, that the word vectors learn from as well as the examples.
        year: When the examples were written, for the time features.
        seed: For the word vectors and the solver.
    """
    groups = tuple(group for group in FEATURE_GROUPS if group in features)
    if not groups or len(groups) < len(set(features)):
        raise NamedropError(
            f"the features are {', '.join(features) or 'empty'}: choose from {', '.join(FEATURE_GROUPS)}"
        )
    check_model_target(folder)
    if "syntactic" in groups:
        load_parser()
    lexicon = gazetteer_words(catalog)
    # Labels that cannot be learned from are reported before the slow steps.
    fit_weights(collect_samples(examples, catalog, Describer(("orthographic",), lexicon), year), seed)
    neighbours = None
    if "supplementary" in groups:
        neighbours = train_neighbours(chain(texts, (example.text for example in examples)), lexicon, seed)
    describer = Describer(groups, lexicon, neighbours)
    TargetableModel(describer, fit_weights(collect_samples(examples, catalog, describer, year), seed)).save(folder)


def gazetteer_words(catalog: Catalog) -> Lexicon:
    """Count the folded words of the catalog's names and aliases."""
    names = (name for entry in catalog for name in (entry.name, *entry.aliases))
    return Lexicon(dict(Counter(word for name in names for word in fold_words(name))))
