"""Workers, signals, pipes and terminals, with real processes."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedrop import NamedropError, Post, Recognizer
from namedrop.batch import backlog, cores
from namedrop.batch.backlog import Backlog
from namedrop.batch.job import Job
from namedrop.batch.spread import spread
from namedrop.recognizer import BATCH_CHARACTERS, BATCH_POSTS
from namedrop.results.json_lines import json_lines

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, pipes or terminals")
FIND = [sys.executable, "-m", "namedrop", "find", "--catalog", "films.txt", "--type", "film", "--threshold", "0"]
POSTS = 20_000
LINES = "".join(f"post {n} is about {'Interstellar' if n % 500 == 0 else 'nothing'}\n" for n in range(POSTS)).encode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("films.txt").write_text("Interstellar\n")
    Path("posts.txt").write_bytes(LINES)


@pytest.fixture
def ctrl_c():
    """A shell's background job ignores SIGINT, and so would the commands that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@contextmanager
def started(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*FIND, *arguments], start_new_session=True, **pipes | options) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def feed_until_checkpoint(process, *, until_idle):
    fed, saved = LINES[: len(LINES) * 3 // 4], Path(".out.jsonl.unfinished")
    process.stdin.write(fed)
    process.stdin.flush()
    wanted = fed.count(b"\n") if until_idle else 0
    while not (saved / "checkpoint").exists() or (saved / "results").read_bytes().count(b"\n") < wanted:
        assert process.poll() is None
        time.sleep(0.02)


def assert_resumes():
    with started("posts.txt", "-o", "out.jsonl", "--resume") as process:
        assert b"Resuming after" in process.communicate()[1]
    results = [json.loads(line) for line in Path("out.jsonl").read_bytes().splitlines()]
    assert [result["text"] for result in results] == LINES.decode().splitlines()
    assert [result["id"] for result in results if result["entities"]] == [str(n + 1) for n in range(0, POSTS, 500)]


@given(st.lists(st.sampled_from([0, 10, 9_000, 200_000]), max_size=30), st.integers(1, 4), st.booleans())
def test_batches_hold_every_post_once_and_in_order(lengths, jobs, live):
    posts = [Post("x" * length, str(number)) for number, length in enumerate(lengths)]
    waiting, taken = Backlog(posts, jobs, live=live), []
    while waiting.fill():
        assert waiting.characters < jobs * BATCH_CHARACTERS + 200_000
        taken += waiting.take(jobs)
    assert taken == posts


def test_reading_ahead_is_bounded_and_the_last_batches_shrink():
    waiting, sizes = Backlog([Post("x" * 100)] * 10_000, 2), []
    while waiting.fill():
        assert len(waiting) <= 2 * BATCH_POSTS
        sizes.append(len(waiting.take(2)))
    assert sizes[0] == BATCH_POSTS and sizes[-2] < 300


def test_a_containers_quota_limits_the_cores(monkeypatch):
    monkeypatch.setattr(cores, "_CPU_QUOTA", Path("cpu.max"))
    Path("cpu.max").write_text("50000 100000\n")
    assert cores.available_cores() == 1


@pytest.mark.usefixtures("shipped_model")
def test_spawned_workers_give_the_same_bytes(monkeypatch):
    monkeypatch.setattr(backlog, "BATCH_POSTS", 3)
    job = Job(Recognizer(["Heat"], threshold=0), json_lines, tag=False)
    posts = [Post(f"Heat \ud83d {n}", str(n), meta={"n": n}) for n in range(20)]
    assert b"".join(done.output for done in spread(job, Backlog(posts, 2), 2, fork=False)) == job(posts).output
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.parametrize(("fault", "message"), [("dies", "worker process died"), ("refuses", "no good")])
def test_a_workers_fault_is_an_error_and_not_a_hang(monkeypatch, fault, message):
    def render(results):
        if results[0].post.id != "9":
            return b""
        if fault == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        raise NamedropError("no good")

    monkeypatch.setattr(backlog, "BATCH_POSTS", 3)
    posts = [Post("hi", str(n)) for n in range(30)]
    with pytest.raises(NamedropError, match=message):
        list(spread(Job(Recognizer(), render, tag=False), Backlog(posts, 2), 2))
    assert not multiprocessing.active_children()


@posix
def test_a_live_pipe_gets_each_result_at_once_and_ctrl_c_is_quiet(ctrl_c):
    with started("-", "--jobs", "2") as process:
        # One post, then enough to start the workers, then one again.
        for lines in (b"one post\n", LINES, b"the last post\n"):
            writer = threading.Thread(target=lambda data=lines: (process.stdin.write(data), process.stdin.flush()))
            writer.start()
            for line in lines.decode().splitlines():
                assert json.loads(process.stdout.readline())["text"] == line
            writer.join()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


@posix
def test_a_closed_pipe_is_quiet():
    with started("posts.txt", "--jobs", "2") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_killed_run_leaves_no_output_and_no_workers_and_resumes(stop, ctrl_c):
    with started("-", "--jobs", "2", "-o", "out.jsonl") as process:
        # Python drops a Ctrl-C that lands in a finalizer, and many run while the workers start.
        feed_until_checkpoint(process, until_idle=stop == "SIGINT")
        process.send_signal(getattr(signal, stop))
        assert b"Traceback" not in process.stderr.read()  # which ends only when the workers have gone too
    assert not Path("out.jsonl").exists()
    assert Path("out.incomplete.jsonl").exists() == (stop == "SIGINT")
    assert_resumes()


@posix
@pytest.mark.parametrize(("name", "limit"), [("out.jsonl", 600_000), ("out.xlsx", 2_800_000)])
def test_a_full_disk_is_one_line_and_the_run_resumes(name, limit):
    import resource

    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    with started("posts.txt", "-o", name, preexec_fn=limited) as process:
        [line] = process.communicate()[1].splitlines()
    assert (process.returncode, b"--resume" in line, Path(name).exists()) == (1, True, False)
    if name == "out.jsonl":
        assert_resumes()


@posix
def test_the_shell_cannot_point_the_output_at_an_input():
    with Path("posts.txt").open("ab") as appended, started("posts.txt", stdout=appended) as process:
        assert b"overwrite" in process.communicate()[1]
    assert Path("posts.txt").read_bytes() == LINES


@posix
@pytest.mark.parametrize(
    ("arguments", "shown"),
    [(["--text", "saw Interstellar"], b"\x1b[1;32m[Interstellar]"), (["posts.txt", "-o", os.devnull], b" posts/s")],
)
def test_a_terminal_gets_highlights_or_a_progress_bar(arguments, shown, monkeypatch):
    import termios

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    screen = b""
    with started(*arguments, stdout=theirs, stderr=theirs), suppress(OSError):
        os.close(theirs)
        while data := os.read(ours, 4096):
            screen += data
    os.close(ours)
    assert shown in screen
