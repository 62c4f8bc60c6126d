"""The commands, run in this process."""

import errno
import gzip
import json
import os
import shutil
from pathlib import Path
from unittest.mock import Mock

import pyarrow.parquet
import pytest
import xlsxwriter
from click.testing import CliRunner

from namedrop import Catalog, Recognizer
from namedrop.batch import backlog, spread, unfinished
from namedrop.cli.main import main
from namedrop.models.folder import DEFAULT_FOLDER
from namedrop.posts.read import read_posts

FIND = "find posts.jsonl --catalog films.txt --type film --threshold 0 --jobs 1"


def run(command, *more, **options):
    return CliRunner().invoke(main, [*command.split(), *more], catch_exceptions=False, **options)


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def assert_one_line(result, *words):
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert all(word in result.stderr for word in words)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(backlog, "BATCH_POSTS", 4)
    texts = ["just watched Interstellar last night", "nothing here", "cut \ud83d"]
    posts = [{"id": f"p{n}", "text": f"{texts[n % 3]} {n}", f"column{n // 9}": n} for n in range(30)]
    Path("posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))
    Path("films.txt").write_text("Interstellar\nHeat\n")
    return tmp_path


@pytest.fixture
def stopped(monkeypatch):
    """Runs a command until its fourth batch is half written."""

    def stop(command, fault):
        write = unfinished.Unfinished.write

        def failing(output, done):
            if output.tally.posts >= 12:
                output._file.write(done.output[:50])
                raise fault
            write(output, done)

        with monkeypatch.context() as patch:
            patch.setattr(unfinished.Unfinished, "write", failing)
            return run(command)

    return stop


def test_a_pipe_gets_the_recognizers_records_and_stderr_the_summary():
    result = run(FIND)
    recognizer = Recognizer(Catalog(["Interstellar", "Heat"], type="film"), threshold=0)
    assert records(result.stdout) == [found.to_dict() for found in recognizer.find_many(read_posts("posts.jsonl"))]
    assert (result.exit_code, result.stderr.partition(" (")[0]) == (0, "Found 10 mentions in 10 of 30 posts")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.conll"])
@pytest.mark.usefixtures("shipped_model")
def test_the_number_of_jobs_changes_nothing(name):
    run(f"tag posts.jsonl -c films.txt --jobs 1 -o one.{name}")
    run(f"tag posts.jsonl -c films.txt --jobs 3 -o three.{name}")
    assert Path(f"one.{name}").read_bytes() == Path(f"three.{name}").read_bytes()


def test_a_small_input_starts_no_workers(monkeypatch):
    monkeypatch.setattr(backlog, "BATCH_POSTS", 2048)
    monkeypatch.delattr(spread, "_in_workers")
    assert len(records(run(FIND, "--jobs", "8").stdout)) == 30


def test_text_stdin_and_empty_input():
    assert records(run("tag --text", "").stdout) == [{"id": "1", "text": "", "entities": []}]
    piped = records(run("tag -", input="write to ana@example.com\nhello\n").stdout)
    assert [(record["id"], len(record["entities"])) for record in piped] == [("1", 1), ("2", 0)]
    assert (run("tag - -o out.jsonl", input="").exit_code, Path("out.jsonl").read_bytes()) == (0, b"")


def test_explain_shows_rejected_candidates():
    [record] = records(run("find -c films.txt --threshold 1 --explain --text", "this heat is unreal").stdout)
    assert record["entities"] == []
    assert [(one["text"], one["match"], one["outcome"]) for one in record["candidates"]] == [
        ("heat", "full", "low score")
    ]


def test_options_that_can_do_nothing_are_pointed_out():
    Path("films.txt").write_text("\n")
    assert "no names" in run(FIND).stderr
    assert "--catalog" in run("tag --text hi --type film").stderr


def test_the_summary_counts_what_was_passed_over():
    assert "Skipped 30 repeats." in run(FIND, "posts.jsonl", "--dedupe").stderr
    assert run(FIND, "--quiet").stderr == ""


@pytest.mark.parametrize(
    "command",
    [
        "tag",
        "find posts.jsonl",
        "tag posts.jsonl --text hi",
        "tag posts.jsonl --resume",
        "tag posts.jsonl --jobs 0",
        "tag posts.jsonl --threshold 2",
        "tag posts.jsonl --threshold nan",
        "tag posts.jsonl --explain -o out.conll",
    ],
)
def test_wrong_usage_is_status_2(command):
    assert run(command).exit_code == 2


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("tag missing\x1b.csv -o out.csv", "missing\\x1b.csv"),
        ("find posts.jsonl -c missing.txt -o out.csv", "missing.txt"),
        ("tag posts.jsonl --text-column body -o out.csv", "body"),
        ("tag posts.jsonl --model nowhere -o out.csv", "nowhere"),
        ("tag posts.jsonl -o out.pdf", ".xlsx"),
        ("tag posts.jsonl -o no/out.csv", "no folder"),
        ("tag posts.jsonl -o .", "folder"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(folder, command, words):
    assert_one_line(run(command), words)
    assert {path.name for path in folder.iterdir()} == {"posts.jsonl", "films.txt"}


def test_a_damaged_model_is_one_line():
    shutil.copytree(DEFAULT_FOLDER, "model")
    Path("model/model.onnx").write_bytes(b"oops")
    assert_one_line(run("tag --text hi --model model"), "damaged")


@pytest.mark.parametrize(
    "more", ["-o posts.jsonl", "-o ./films.txt", "-o link.jsonl", "--unreadable posts.jsonl", "old -o old/a.jsonl"]
)
def test_output_never_overwrites_an_input(folder, more):
    os.link("posts.jsonl", "link.jsonl")
    Path("old").mkdir()
    shutil.copy("posts.jsonl", "old/a.jsonl")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert_one_line(run(f"{FIND} {more}"), "overwrite")
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("more", "saved"),
    [("", "namedrop-*.unreadable.jsonl"), ("-o out.csv", "out.csv.unreadable.jsonl"), ("--unreadable bad", "bad")],
)
def test_malformed_records_are_saved_counted_and_give_status_3(folder, more, saved):
    Path("posts.jsonl").write_text('{"text": "one"}\n{"text": "tw\n{"text": "three"}\n')
    result = run(f"{FIND} {more}")
    [path] = folder.glob(saved)
    [record] = records(path.read_text())
    assert (record["file"], record["line"], record["raw"].strip()) == ("posts.jsonl", 2, '{"text": "tw')
    assert result.exit_code == 3
    assert all(part in result.stderr for part in ("of 2 posts", "1 unreadable record", path.name, record["reason"]))


def test_a_clean_run_removes_the_last_runs_unreadable_records():
    Path("out.csv.unreadable.jsonl").write_text("{}\n")
    assert run(FIND, "-o", "out.csv").exit_code == 0
    assert not Path("out.csv.unreadable.jsonl").exists()


@pytest.mark.usefixtures("shipped_model")
def test_a_truncated_archive_is_an_error_after_the_readable_part():
    whole = gzip.compress(Path("posts.jsonl").read_bytes(), compresslevel=0)
    Path("posts.gz").write_bytes(whole[: len(whole) // 2])
    piped, filed = run("tag posts.gz -j 2"), run("tag posts.gz -j 2 -o out.jsonl")
    assert_one_line(piped, "posts.gz")
    assert 10 < len(records(piped.stdout)) < 30
    assert (filed.exit_code, Path("out.jsonl").exists()) == (1, False)
    assert Path("out.incomplete.jsonl").read_bytes() == piped.stdout_bytes
    Path("posts.gz").write_bytes(whole)
    assert "Resuming" in run("tag posts.gz -o out.jsonl --resume").stderr
    assert Path("out.jsonl").read_bytes() == run("tag posts.jsonl").stdout_bytes


def break_off(name):
    """Runs on half an archive, and then repairs it."""
    whole = gzip.compress(Path("posts.jsonl").read_bytes(), compresslevel=0)
    Path("posts.gz").write_bytes(whole[: len(whole) // 2])
    assert run(f"tag posts.gz -j 1 -o {name}").exit_code == 1
    Path("posts.gz").write_bytes(whole)
    [incomplete] = Path().glob("out.incomplete.*")
    return incomplete


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_a_resumed_run_removes_its_incomplete_file_once_it_is_whole(monkeypatch, name):
    incomplete = break_off(name)
    with monkeypatch.context() as patch:
        patch.setattr(unfinished.Unfinished, "publish", Mock(side_effect=KeyboardInterrupt))
        assert run(f"tag posts.gz -j 1 -o {name} --resume").exit_code == 130
    assert incomplete.exists()
    assert run(f"tag posts.gz -j 1 -o {name} --resume").exit_code == 0
    assert (len(list(read_posts(name))), incomplete.exists()) == (30, False)


@pytest.mark.parametrize("since", ["edited", "progress lost", "started again", "not resumed"])
def test_an_incomplete_file_that_is_not_surely_the_runs_own_stays(stopped, since):
    incomplete, command = break_off("out.jsonl"), "tag posts.gz -j 1 -o out.jsonl"
    if since == "edited":
        incomplete.write_bytes(incomplete.read_bytes().replace(b"here", b"HERE"))
    elif since == "progress lost":
        shutil.rmtree(".out.jsonl.unfinished")
    elif since == "started again":
        stopped(command, KeyboardInterrupt())
    before = incomplete.read_bytes()
    assert run(command if since == "not resumed" else f"{command} --resume").exit_code == 0
    assert incomplete.read_bytes() == before


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.jsonl.gz", "out.parquet"])
@pytest.mark.parametrize(("fault", "status"), [(OSError(errno.ENOSPC, "No space left"), 1), (KeyboardInterrupt(), 130)])
def test_a_stopped_run_leaves_no_output_and_resumes_exactly(folder, stopped, name, fault, status):
    result = stopped(f"{FIND} -o {name}", fault)
    assert (result.exit_code, len(result.stderr.splitlines()), "--resume" in result.stderr) == (status, 1, True)
    assert {path.name for path in folder.glob("[!.]*")} == {"posts.jsonl", "films.txt"}
    resumed = run(f"{FIND} -o {name} --resume").stderr
    assert "after 12 posts" in resumed and "10 mentions in 10 of 30 posts" in resumed
    run(f"{FIND} -o whole.{name}")
    assert Path(name).read_bytes() == Path(f"whole.{name}").read_bytes()
    assert not list(folder.glob(".*"))


def test_a_resumed_run_drops_repeats_and_sets_records_aside_once(stopped):
    lines = Path("posts.jsonl").read_text().splitlines(keepends=True)
    Path("posts.jsonl").write_text("".join([*lines[:5], "{oops\n", *lines, "{again\n"]))
    stopped(f"{FIND} --dedupe -o out.jsonl", KeyboardInterrupt())
    assert run(f"{FIND} --dedupe -o out.jsonl --resume").exit_code == 3
    assert [record["id"] for record in records(Path("out.jsonl").read_text())] == [f"p{n}" for n in range(30)]
    assert [record["line"] for record in records(Path("out.jsonl.unreadable.jsonl").read_text())] == [6, 37]


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("posts.jsonl", "here 1", "there 1", "other posts"),
        ("posts.jsonl", '"column0": 2', '"column0": 7', "other posts"),
        ("films.txt", "Heat", "Up", "catalog"),
        (".out.jsonl.unfinished/checkpoint", '"size"', "", "damaged"),
        (".out.jsonl.unfinished/checkpoint", '"format": 1', '"format": 2', "version"),
        (".out.jsonl.unfinished/checkpoint", '"--threshold": 0.0', '"--threshold": 0.5', "--threshold"),
        (".out.jsonl.unfinished/results", "Interstellar", "", "damaged"),
    ],
)
def test_resume_refuses_what_has_changed_and_keeps_its_progress(stopped, file, old, new, words):
    stopped(f"{FIND} -o out.jsonl", KeyboardInterrupt())
    before = Path(file).read_bytes()
    Path(file).write_bytes(before.replace(old.encode(), new.encode()))
    assert_one_line(run(f"{FIND} -o out.jsonl --resume"), words)
    Path(file).write_bytes(before)
    assert "after 12 posts" in run(f"{FIND} -o out.jsonl --resume").stderr


def test_an_earlier_output_stays_until_the_new_one_is_whole_and_no_resume_starts_again(stopped):
    Path("out.jsonl").write_text("earlier")
    stopped(f"{FIND} -o out.jsonl", KeyboardInterrupt())
    assert Path("out.jsonl").read_text() == "earlier"
    run("tag --text hi -o out.jsonl")
    assert [record["text"] for record in records(Path("out.jsonl").read_text())] == ["hi"]


def test_two_runs_cannot_write_one_output(monkeypatch):
    monkeypatch.setattr(unfinished, "_LOCK_SECONDS", 0)
    with unfinished.unfinished(Path("out.jsonl"), {}, resume=False):
        assert_one_line(run(FIND, "-o", "out.jsonl"), "another run")


@pytest.mark.parametrize("name", ["out.jsonl.gz", "out.conll.gz"])
def test_no_posts_give_an_empty_archive(folder, name):
    Path("posts.jsonl").write_text("")
    assert run(f"{FIND} -o {name}").exit_code == 0
    packed = Path(name).read_bytes()
    assert (packed[:2], gzip.decompress(packed)) == (b"\x1f\x8b", b"")
    assert not list(folder.glob(".*"))


def test_a_workbooks_numbers_with_gaps_stay_numbers_in_parquet():
    with xlsxwriter.Workbook("posts.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["text", "likes"], ["a", 3], ["b"]]):
            sheet.write_row(number, 0, row)
    assert run("tag posts.xlsx -j 1 -o out.parquet").exit_code == 0
    assert pyarrow.parquet.read_table("out.parquet")["likes"].to_pylist() == [3, None]


@pytest.mark.parametrize("mistake", ["--text-column txet", "--date-column wehn", "--encoding utf-9", "--lang en"])
@pytest.mark.parametrize("resume", ["", "--resume"])
def test_a_rerun_that_fails_at_its_start_keeps_the_saved_progress(stopped, mistake, resume):
    stopped(f"{FIND} -o out.jsonl", KeyboardInterrupt())
    assert run(f"{FIND} -o out.jsonl {mistake} {resume}").exit_code == 1
    assert "after 12 posts" in run(f"{FIND} -o out.jsonl --resume").stderr
    assert Path("out.jsonl").read_bytes() == run(FIND).stdout_bytes


def test_a_rerun_that_finds_no_posts_keeps_the_saved_progress(stopped):
    stopped(f"{FIND} -o out.jsonl", KeyboardInterrupt())
    assert_one_line(run("tag - --lang ne -o out.jsonl", input="text,lang\nhi,en\n"), "no posts")
    assert "after 12 posts" in run(f"{FIND} -o out.jsonl --resume").stderr


def test_a_catalog_among_the_posts_is_not_read_as_posts():
    for sources in (".", "films.txt posts.jsonl"):
        result = run(f"find {sources} -c films.txt -j 1")
        assert (len(records(result.stdout)), "films.txt is a catalog" in result.stderr) == (30, True)
    assert len(records(run("find films.txt -c films.txt -j 1").stdout)) == 2


@pytest.mark.parametrize(("posts", "catalog"), [("utf-8", "cp1257"), ("cp1257", "utf-8"), ("cp1257", "cp1257")])
def test_the_encoding_reaches_whichever_file_needs_it(posts, catalog):
    Path("posts.txt").write_text("watched Rīgas sargi", posts)
    Path("films.txt").write_text("Rīgas sargi", catalog)
    [record] = records(run("find posts.txt -c films.txt --threshold 0 --encoding cp1257").stdout)
    assert [entity["entry"]["name"] for entity in record["entities"]] == ["Rīgas sargi"]


def test_the_summary_names_the_columns_and_counts_private_posts():
    Path("posts.csv").write_text("q,a,tweet_created,visibility\nx,y,2024-03-25,public\nx,secret,2024-03-25,direct\n")
    command = "find posts.csv -c films.txt --text-column q --text-column a"
    result = run(command)
    assert [record["text"] for record in records(result.stdout)] == ["x\n\ny"]
    assert "Skipped 1 private post or message." in result.stderr
    assert result.stderr.endswith("Columns: text 'q', 'a'; id none; date 'tweet_created'; author none.\n")
    assert "secret" in run(command, "--include-private").stdout
