import random

import numpy as np
import onnx
import pytest
import torch
from encoders import write_encoder
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from namedrop import Catalog, NamedropError, Recognizer
from namedrop.catalog.candidate import Candidate
from namedrop.labels.example import Example, Judgement
from namedrop.models.base import Query
from namedrop.models.folder import DEFAULT_FOLDER, load_model
from namedrop.text.span import NAME_TYPES, Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural import fit as fitting
from namedrop.training.neural.adapt import adapt
from namedrop.training.neural.batches import pack
from namedrop.training.neural.pretrained import load_pretrained
from namedrop.training.neural.restore import restore
from namedrop.training.neural.rounding import pack_four_bit, unpack_four_bit
from namedrop.training.neural.samples import Sample, Verdict, allowed_tags, with_filler
from namedrop.training.written import read_written

DRUGS = ["zorvex", "amlotix", "fenadol", "trivanol", "lexomab", "cortizine", "pravodil", "nexorin"]
FRAMES = [
    "my doctor put me on {} today", "took two {} for the pain", "{} gives me headaches", "is {} safe with coffee",
    "ran out of {} again", "the pharmacy has no {} left",
]  # fmt: skip


def marked(frame, name, label):
    start = frame.index("{}")
    return Example(frame.format(name), (Span(start, start + len(name), label),))


@pytest.fixture(scope="module")
def drug_posts():
    empty = [Example(frame.format("water")) for frame in FRAMES]
    return [marked(frame, drug, "DRUG") for frame in FRAMES for drug in DRUGS] + empty


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    """A random two-layer encoder, laid out as Hugging Face lays one out."""
    folder = tmp_path_factory.mktemp("bert")
    words = ["[UNK]", "[CLS]", "[SEP]", *sorted({*" ".join(FRAMES).split(), *DRUGS, "water"})]
    tokenizer = Tokenizer(models.WordPiece({word: number for number, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return write_encoder(folder, tokenizer, 64)


def test_weights_rebuilt_from_the_shipped_file_agree_with_it():
    model, (network, _) = load_model("default"), restore(DEFAULT_FOLDER)
    texts = [post.text for group in read_written("dev")[::12] for post in group.posts]
    found = Catalog([group.name for group in read_written("dev")[::12]]).matcher().candidates(texts)
    queries = [Query(*each) for each in found.values()]
    samples = [
        Sample(tokens.words, verdicts=[(each, tokens.text[each.start : each.end], 0, 1) for each in candidates])
        for tokens, candidates, *_ in queries
    ]
    batch = pack(samples, model.vocabulary, torch.device("cpu"))
    with torch.no_grad():
        states, tags, _, _ = network.encode(batch.ids, batch.lengths)
        probabilities = tags[torch.cat(batch.heads)].softmax(-1).numpy()
        logits = network.verify(states, batch.anchors, batch.facts).numpy()
    quantized = model.run(queries)
    assert (probabilities.argmax(1) == quantized.probabilities.argmax(1)).mean() > 0.99
    assert np.abs(logits - quantized.beliefs.logits).mean() < 0.15


def test_no_sum_of_two_products_can_saturate_without_vnni():
    graph = onnx.load(DEFAULT_FOLDER / "model.onnx").graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    products = [tensors[node.input[1]] for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    assert products
    assert 2 * 255 * max(int(np.abs(onnx.numpy_helper.to_array(each)).max()) for each in products) < 2**15


def test_four_bits_keep_a_table_close():
    table = np.random.default_rng(0).normal(3, np.linspace(0.1, 2, 64), (200, 64)).astype(np.float32)
    assert np.abs((unpack_four_bit(*pack_four_bit(table)) - table) / table.std(0)).mean() < 0.1


def test_an_unlabelled_word_may_be_any_type_that_its_corpus_lacks():
    example = Example("Ana saw Heat", (Span(0, 3, "PERSON"),))
    allowed = allowed_tags(example, Tokens(example.text), NAME_TYPES, NAME_TYPES[:3])
    assert [np.flatnonzero(row).tolist() for row in allowed] == [[1], *[[0, *range(7, 13)]] * 2]


def test_a_stopped_run_resumes_to_the_same_weights(tiny_bert, drug_posts, tmp_path, monkeypatch):
    samples = [
        Sample(Tokens(post.text).words, allowed_tags(post, Tokens(post.text), ["DRUG"], ["DRUG"]))
        for post in drug_posts
    ]

    def train(draw, checkpoint):
        torch.manual_seed(0)
        network, vocabulary = load_pretrained(tiny_bert, 3)
        fitting.fit(network, vocabulary, draw, fitting.Schedule(epochs=2, positions=100), checkpoint)
        return network.tagger.weight

    whole = train(lambda _: samples, None)
    monkeypatch.setattr(fitting, "_CHECKPOINT_SECONDS", 0)
    epochs = iter([samples])
    with pytest.raises(StopIteration):
        train(lambda _: next(epochs), tmp_path / "run.checkpoint")
    assert torch.equal(train(lambda _: samples, tmp_path / "run.checkpoint"), whole)


def test_adapting_adds_a_type_and_keeps_the_rest(drug_posts, tmp_path):
    outcome = adapt(drug_posts, tmp_path / "model")
    assert outcome.before.micro().f1 == 0 < 0.8 < outcome.after.micro().f1
    recognizer = Recognizer(Catalog(["Interstellar"], type="film"), model=tmp_path / "model")
    results = recognizer.tag_many(["is fenadol safe with tea", "watched Interstellar in Madrid"])
    assert [entity.type for result in results for entity in result.entities] == ["DRUG", "film", "LOCATION"]
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".onnx", ".txt"}


def test_adapting_learns_from_judgements(tmp_path):
    endings = random.Random(0).sample([post.text for group in read_written("dev") for post in group.posts], 60)
    examples = [
        Example(f"status Green {ending}", judgements=(Judgement(7, 12, "brand", True),), complete=False)
        for ending in endings
    ]
    outcome = adapt(examples, tmp_path / "model", epochs=3)
    assert outcome.before.micro().recall < outcome.after.micro().recall == 1


def test_training_from_an_encoder_with_self_training(tiny_bert, drug_posts, tmp_path, capsys):
    unlabelled = [f"{drug} again today" for drug in DRUGS]
    outcome = adapt(drug_posts * 4, tmp_path / "model", base=tiny_bert, epochs=150, unlabelled=unlabelled)
    assert outcome.before is None
    assert outcome.after.micro().f1 > 0.8
    assert "of 8 unlabelled posts" in capsys.readouterr().err
    assert [entity[2:4] for entity in Recognizer(model=tmp_path / "model").tag("ran out of fenadol").entities] == [
        ("fenadol", "DRUG")
    ]


def test_too_few_posts_or_an_occupied_folder_are_refused_at_once(drug_posts, tmp_path):
    with pytest.raises(NamedropError, match="at least 10"):
        adapt(drug_posts[:3], tmp_path / "model")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(NamedropError, match="not a model's"):
        adapt(drug_posts, tmp_path)


def test_a_filler_moves_labels_and_candidates_and_never_splits_a_name():
    example = Example("saw Toy Story today", (Span(4, 13, "WORK"),))
    tokens = Tokens(example.text)
    tagged = Sample(tokens.words, allowed_tags(example, tokens, NAME_TYPES, NAME_TYPES))
    judged = Sample(tokens.words, verdicts=[Verdict(Candidate(4, 13, 1, 3, "full", "film"), "Toy Story", 1)])
    assert with_filler(tagged, 2, "✨") is tagged
    assert with_filler(judged, 2, "✨") is judged
    assert with_filler(tagged, 1, "✨").allowed.argmax(1).tolist() == [0, 0, 7, 8, 0]
    for at in (0, 1, 3, 4):
        moved = with_filler(judged, at, "✨")
        assert moved.words[slice(*moved.verdicts[0].candidate[2:4])] == ["Toy", "Story"]
