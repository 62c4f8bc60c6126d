import gzip

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from namedrop import NamedropError
from namedrop.labels.read import read_labels
from namedrop.labels.repairs import Repairs

CLEAN = "Ana\tB-PER\nMaría\tI-PER\nleft\tO\nfor\tO\nthe\tO\nsunny\tO\nCádiz\tB-LOC\n\nnothing\tO\nhere\tO\n"
POSTS = [("Ana María left for the sunny Cádiz", [("Ana María", "PER"), ("Cádiz", "LOC")]), ("nothing here", [])]


def read(folder, content, repairs=None):
    path = folder / "gold.conll"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    examples = read_labels(path, repairs=repairs)
    return [(each.text, [(each.text[s.start : s.end], s.type) for s in each.spans]) for each in examples]


def laid_out(pattern, header=""):
    posts = ([line.split("\t") for line in block.splitlines()] for block in CLEAN.split("\n\n"))
    return "\n".join(
        header + "".join(pattern.format(word=word, tag=tag, n=n) + "\n" for n, (word, tag) in enumerate(rows, 1))
        for rows in posts
    )


VARIANTS = {
    "clean": CLEAN,
    "spaces": laid_out("{word}   {tag} "),
    "2003": "-DOCSTART- -X- -X- O\n\n" + laid_out("{word} NNP B-NP {tag}"),
    "chunks last": laid_out("{word} {tag} B-NP"),
    "multiconer": laid_out("{word} _ _ {tag}", "# id 5e\tdomain=es\n"),
    "numbered": laid_out("{n}\t{word}\t{tag}\t-\t-", "# sent_id = 1\n# text = it was O\n"),
    "nested column": laid_out("{n}\t{word}\t{tag}\tO", "#\thttp://example.com\t[2009]\n"),
    "sentiment last": laid_out("{word}\t{tag}\t0110\tB-positive"),
    "tag first": laid_out("{tag}\t{word}"),
    "image ids": laid_out("{word}\t{tag}", "IMGID:17\n"),
    "comments that end like tags": laid_out("{word} {tag}", "# sentence 0\n"),
    "bare with comments": laid_out("{word}\t{tag}", "# my comment\n").replace("B-", "").replace("I-", ""),
    "tab between posts": CLEAN.replace("\n\n", "\n\t\n\n"),
    "bilou": CLEAN.replace("I-PER", "L-PER").replace("B-LOC", "U-LOC"),
    "bioes": CLEAN.replace("I-PER", "E-PER").replace("B-LOC", "S-LOC"),
    "iob1": CLEAN.replace("B-", "I-"),
    "bare": CLEAN.replace("B-", "").replace("I-", ""),
    "underscores and zeros": CLEAN.replace("-", "_").replace("\tO", "\t0"),
    "suffixes": CLEAN.replace("B-PER", "PER-B").replace("I-PER", "PER-I").replace("B-LOC", "LOC-B"),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_read_alike_with_no_repairs(tmp_path, name):
    repairs = Repairs()
    assert read(tmp_path, VARIANTS[name], repairs) == POSTS
    assert not repairs


def test_a_guess_at_a_tiny_file_s_encoding_is_never_silent(tmp_path, caplog):
    read(tmp_path, CLEAN.encode("cp1252"))
    assert "is not UTF-8, and is read as" in caplog.text


def test_a_file_saved_as_cp1252(tmp_path):
    sentence = "mañana José irá a Málaga y después verá qué pasó allí con María también"
    content = "".join(f"{word}\tO\n" for word in sentence.split())
    assert read(tmp_path, content.encode("cp1252")) == [(sentence, [])]


def test_broken_bio_is_repaired_and_counted(tmp_path):
    repairs = Repairs()
    posts = read(tmp_path, "Ana B-PER\nLima I-LOC\nand O\nBo I-PER\nLi I-PER\n", repairs)
    assert posts[0][1] == [("Ana", "PER"), ("Lima", "LOC"), ("Bo Li", "PER")]
    assert repairs.total() == 2


def test_signs_are_tokens_and_stay_out_of_spans(tmp_path):
    assert read(tmp_path, "# B-LOC\nLima I-LOC\n\n#Oslo B-LOC\n{ O\n") == [
        ("#Lima", [("Lima", "LOC")]),
        ("#Oslo {", [("Oslo", "LOC")]),
    ]
    assert read(tmp_path, '{ O\n" O\nBo B-PER\n') == [('{ " Bo', [("Bo", "PER")])]


def test_chinese_characters_join_with_no_spaces(tmp_path):
    assert read(tmp_path, "去 O\n北 B-LOC\n京 M-LOC\n市 E-LOC\n") == [("去北京市", [("北京市", "LOC")])]


def test_a_file_with_no_entities_is_ordinary(tmp_path):
    assert read(tmp_path, "just O\nwords O\n") == [("just words", [])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "\nlost\nword\tO\n", r"gold.conll, line 12: 'lost' has no tag"),
        (CLEAN + "x\tX-PER\n\ny\n", r"line 11: 'X-PER' is not a tag.*1 more, on line 13"),
        ("these are only\nsome plain posts\n", "no column holds tags"),
    ],
)
def test_faults_name_the_line(tmp_path, content, message):
    with pytest.raises(NamedropError, match=message):
        read(tmp_path, content)


@given(st.lists(st.sampled_from(["a", "#", "O", "B-X", "I-Y", "L-", "1", "_", "é", " ", "\t", "\n", "\n\n"])))
def test_any_columns_give_sound_spans_or_a_message(tmp_path, pieces):
    try:
        posts = read(tmp_path, "".join(pieces))
    except NamedropError as error:
        assert ", line " in str(error)
    else:
        assert all(surface and surface == surface.strip() for _, spans in posts for surface, _ in spans)


def test_a_workbook_is_named_as_one(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "gold.xlsx") as workbook:
        workbook.add_worksheet().write_row(0, 0, ["Ana", "B-PER"])
    with pytest.raises(NamedropError, match="is a workbook"):
        read_labels(tmp_path / "gold.xlsx")
