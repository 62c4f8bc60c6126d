import shutil

import pytest

from namedrop import Entry, Recognizer
from namedrop.models.folder import DEFAULT_FOLDER

spacy = pytest.importorskip("spacy")


@pytest.fixture
def pipeline(tmp_path):
    """It never imports the component, which must come by its entry point."""
    (tmp_path / "films.csv").write_text("id,title,year\nf-1,Dune,1984\nf-2,Dune,2021\nf-3,Heat,1995\n")

    def make(**config):
        nlp = spacy.blank("en")
        usual = {"catalog": str(tmp_path / "films.csv"), "type": "film", "threshold": 0.0, "catalog_only": True}
        nlp.add_pipe("namedrop", config=usual | config)
        return nlp

    return make


def found(doc):
    return [(span.text, span.label_, span.kb_id_, span.id_) for span in doc.ents]


@pytest.mark.parametrize("config", [{}, {"catalog": None}])
def test_with_no_settings_it_tags_open_entities(config):
    nlp = spacy.blank("en")
    nlp.add_pipe("namedrop", config=config)
    text = "😀 landed in Berlin and paid $40"
    assert nlp(text)._.namedrop == Recognizer().tag(text).to_dict()["entities"]
    assert ("$40", "MONEY", "", "") in found(nlp(text))


def test_ids_dates_and_live_changes(pipeline):
    nlp = pipeline()
    assert found(nlp("😀 saw Dune")) == [("Dune", "film", "f-2", "f-2")]
    doc = nlp.make_doc("saw Dune")
    doc._.created_at = "1984-12-20"
    assert nlp(doc).ents[0].kb_id_ == "f-1"
    nlp.get_pipe("namedrop").catalog.add(Entry("Wicked", "f-4", "film"))
    assert [len(doc.ents) for doc in nlp.pipe(["", "saw Wicked", " ", "Heat or Dune"], batch_size=3)] == [0, 1, 0, 2]


def test_two_mentions_in_one_token(pipeline):
    doc = pipeline()("so #DuneVsHeat")
    assert [span.text for span in doc.ents] == ["DuneVsHeat"]
    assert [span.kb_id_ for span in doc.spans["namedrop"]] == ["f-2", "f-3"]
    assert [entity["text"] for entity in doc._.namedrop] == ["Dune", "Heat"]


def test_earlier_entities_stay_unless_they_overlap(pipeline):
    nlp = pipeline()
    patterns = [{"label": "ORG", "pattern": "Miami Heat fans", "id": "x"}, {"label": "PET", "pattern": "Rex"}]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    assert found(nlp("Rex met Miami Heat fans")) == [("Rex", "PET", "", ""), ("Heat", "film", "f-3", "f-3")]


def test_a_saved_pipeline_holds_its_catalog_and_model(pipeline, tmp_path):
    nlp = pipeline(model=str(shutil.copytree(DEFAULT_FOLDER, tmp_path / "mine")))
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "films.csv").unlink()
    assert found(pipeline().from_bytes(nlp.to_bytes())("saw Heat")) == found(nlp("saw Heat"))
    shutil.rmtree(tmp_path / "mine")
    doc = spacy.load(tmp_path / "saved")("saw Heat")
    copy = spacy.tokens.Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert (copy.ents[0].kb_id_, copy._.namedrop[0]["entry"]["name"]) == ("f-3", "Heat")
