"""`namedrop watch` against a loopback server that replays from a cursor, as Jetstream does, and drops connections."""

import json
import shutil
import signal
import socket
import sqlite3
import ssl
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from namedrop import Catalog
from namedrop.catalog.store import editing
from namedrop.cli.main import main
from namedrop.watch import hosts, jetstream
from namedrop.watch.ledger import Ledger, open_ledger
from namedrop.watch.live_catalog import LiveCatalog
from namedrop.watch.outputs import file_output

START = 1_700_000_000
POSTS = "app.bsky.feed.post"
VERSION_2 = "/xrpc/network.bsky.jetstream.subscribeEvents"


def commit(second, key, did="did:plc:a", **fields):
    change = {"collection": POSTS, "rkey": key, **fields}
    return {"did": did, "time_us": (START + second) * 10**6, "kind": "commit", "commit": change}


def post(second, text="just watched Interstellar", lang="en", did="did:plc:a"):
    return commit(second, str(second), did, operation="create", record={"text": text, "langs": [lang]})


def deletion(second, of):
    return commit(second, str(of), operation="delete")


def account(second, status, did="did:plc:a"):
    state = {"active": False, "status": status}
    return {"did": did, "time_us": (START + second) * 10**6, "kind": "account", "account": state}


def seq_of(event):
    return 1000 + event["time_us"] // 10**6 - START


def in_version_2(event):
    time = datetime.fromtimestamp(event["time_us"] // 10**6, UTC).isoformat()
    body = event.get("commit") or {"account": event["account"]}
    kind = f"network.bsky.jetstream.subscribeEvents#{event['kind']}"
    payload = {"$type": kind, "seq": seq_of(event), "did": event["did"], "time": time, **body}
    return {"$type": "message", "payload": payload}


class Jetstream:
    def __init__(self):
        self.events, self.queries, self.refusals = [], [], []
        self.drops = []
        """For each coming connection, the number of events after which it is cut."""
        self.live_from = 0
        """With no cursor, the number of events that are in the past."""
        self.overshoot = 0
        """The seconds that it replays before a time that it is asked for."""
        self.numbers_version_1 = False

    def refuse(self, connection, request):
        return connection.respond(self.refusals.pop(0), "no") if self.refusals else None

    def replays(self, event, cursor):
        if isinstance(event, str):
            return True
        return seq_of(event) >= cursor if cursor < 10**15 else event["time_us"] >= cursor - self.overshoot * 10**6

    def handle(self, connection):
        address = urlsplit(connection.request.path)
        self.queries.append(query := parse_qs(address.query))
        cursor, is_new = int(query.get("cursor", [0])[0]), "/xrpc/" in address.path
        cut = self.drops.pop(0) if self.drops else None
        events = [event for event in self.events[0 if cursor else self.live_from :] if self.replays(event, cursor)]
        if self.numbers_version_1:
            events = [event | {"cursor": seq_of(event)} for event in events]
        with suppress(ConnectionClosed):
            if is_new:
                connection.send(json.dumps({"$type": "message", "payload": {"$type": "x#info", "name": "Note"}}))
            for event in events[:cut]:
                connection.send(
                    event if isinstance(event, str) else json.dumps(in_version_2(event) if is_new else event)
                )
            if cut is not None:
                connection.socket.shutdown(socket.SHUT_RDWR)
            connection.recv()


@contextmanager
def serving():
    service = Jetstream()
    with serve(service.handle, "127.0.0.1", 0, process_request=service.refuse) as server:
        service.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield service


@pytest.fixture
def other():
    with serving() as service:
        yield service


@pytest.fixture
def service(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(hosts, "FIRST_PAUSE", 0.01)
    Catalog(["Interstellar"], type="film").save("films.ndc")
    follow = jetstream.follow

    def until_the_last_event(urls, position, stop):
        for batch in follow(urls, position, stop):
            yield batch
            if any(getattr(event, "time", None) == service.events[-1]["time_us"] for event in batch):
                stop.set()

    monkeypatch.setattr(jetstream, "follow", until_the_last_event)
    with serving() as service:
        yield service


def arguments(service, *more, path="/subscribe"):
    return ["watch", "-c", "films.ndc", "--threshold", "0", "--url", service.url + path, "--duration", "60", *more]


def watch(service, *more, output="out.jsonl", status=0, **where):
    result = CliRunner().invoke(main, arguments(service, "-o", output, *more, **where), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def written(text=None):
    records = map(json.loads, (Path("out.jsonl").read_text() if text is None else text).splitlines())
    return [f"{record.get('event', 'post')} {record.get('id', '').rpartition('/')[2]}".strip() for record in records]


@pytest.mark.parametrize(
    ("path", "filter_name", "cursor"),
    [("/subscribe", "wantedCollections", (START + 8 - 5) * 10**6), (VERSION_2, "collections", 1008)],
)
def test_dropped_connections_lose_and_repeat_nothing(service, path, filter_name, cursor):
    service.events = [post(second, "nice weather") if second % 2 else post(second) for second in range(30)]
    service.events += [deletion(30, of=2), deletion(31, of=3), post(32)]
    service.drops, service.refusals = [9, 0, 3, 12, 22], [503]
    watch(service, path=path)
    assert written() == [*(f"post {second}" for second in range(0, 30, 2)), "delete 2", "post 32"]
    assert service.queries[0] == {filter_name: [POSTS]}
    assert service.queries[1]["cursor"] == [str(cursor)]
    record = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert (record["id"], record["created_at"]) == (f"at://did:plc:a/{POSTS}/0", "2023-11-14T22:13:20Z")
    assert record["entities"][0]["entry"]["name"] == "Interstellar"


@pytest.mark.parametrize("output", ["out.jsonl", "-"])
def test_a_restart_carries_on_and_passes_on_deletions(service, output):
    service.events = [post(0), post(20), post(21), deletion(22, of=21)]
    printed = watch(service, output=output).stdout
    service.events += [deletion(23, of=0), post(24)]
    printed += watch(service, output=output).stdout
    assert written(printed or None) == ["post 0", "post 20", "post 21", "delete 21", "delete 0", "post 24"]


def test_a_gap_is_reported(service):
    service.events = [post(0)]
    watch(service)
    service.events = [post(86400)]
    assert "Gap: " in watch(service).stderr
    assert written() == ["post 0", "gap", "post 86400"]
    gap = {"event": "gap", "from": "2023-11-14T22:13:20Z", "to": "2023-11-15T22:13:20Z"}
    assert json.loads(Path("out.jsonl").read_text().splitlines()[1]) == gap


def test_a_deleted_account_takes_its_posts(service):
    service.events = [post(0), post(1), post(2, did="did:plc:ab"), account(3, "deactivated", "did:plc:ab")]
    service.events.append(account(4, "deleted"))
    watch(service)
    assert written() == ["post 0", "post 1", "post 2", "delete 0", "delete 1"]


def test_languages(service):
    service.events = [post(0, lang="de"), post(1, lang="en-GB"), post(2, lang="es")]
    watch(service, "--lang", "en")
    assert written() == ["post 1"]


def test_malformed_events_are_set_aside(service):
    service.events = [post(0), "{not json", "[]", post(1, text=5), commit(2, "x", operation="create"), post(3)]
    assert "Unreadable: 4." in watch(service, status=3).stderr
    assert written() == ["post 0", "post 3"]
    (saved,) = Path().glob("*.unreadable.jsonl")
    assert json.loads(saved.read_text().splitlines()[0])["raw"] == "{not json"


def test_a_catalog_change_counts_from_the_next_post(service, monkeypatch):
    service.events = [post(0), post(10, "just watched Barbarella"), post(11), post(12, "nice weather")]
    service.drops, commit_ledger = [1], Ledger.commit

    def edit_after_the_first_post(ledger):
        commit_ledger(ledger)
        if ledger.position and ledger.position.time == START * 10**6 and len(service.queries) == 1:
            with editing("films.ndc") as catalog:
                catalog.remove(*catalog)
                catalog.add("Barbarella", type="film")

    monkeypatch.setattr(Ledger, "commit", edit_after_the_first_post)
    assert "The catalog changed" in watch(service).stderr
    assert written() == ["post 0", "post 10"]


def test_an_unreadable_catalog_keeps_the_last_good_one(tmp_path):
    (path := tmp_path / "names.txt").write_text("Frozen\n")
    live = LiveCatalog([path], None)
    path.unlink()
    assert [entry.name for entry in live.current()] == ["Frozen"]
    path.write_text("Heat\n")
    assert [entry.name for entry in live.current()] == ["Heat"]


@pytest.mark.parametrize("lost_bytes", [0, 1, 30])
def test_a_crash_between_the_output_and_the_state_repeats_nothing(service, lost_bytes):
    service.events = [post(0)]
    watch(service)
    state = Path("out.jsonl.watch-state").read_bytes()
    service.events += [post(1), deletion(2, of=0), post(3)]
    watch(service)
    whole = Path("out.jsonl").read_bytes()
    Path("out.jsonl.watch-state").write_bytes(state)
    Path("out.jsonl").write_bytes(whole[: len(whole) - lost_bytes])
    watch(service)
    assert Path("out.jsonl").read_bytes() == whole


@given(st.integers(0, 120))
def test_an_output_cut_anywhere_keeps_its_whole_lines(tmp_path_factory, size):
    lines = [b'{"id":"at://a/p/1","text":"x"}\n', b'{"event":"gap"}\n', b'{"id":"at://a/p/2","text":"y"}\n']
    (path := tmp_path_factory.mktemp("cut") / "out.jsonl").write_bytes(b"".join(lines)[:size])
    kept = [line for number, line in enumerate(lines, 1) if len(b"".join(lines[:number])) - 1 <= size]
    with open_ledger(Path(":memory:")) as ledger:
        file_output(path, ledger)
        assert path.read_bytes() == b"".join(kept)
        assert (ledger.note_post("at://a/p/1"), ledger.note_post("at://a/p/2")) == (not kept, len(kept) < 3)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
def test_a_killed_process_carries_on_and_ctrl_c_ends_quietly(service):
    @contextmanager
    def running():
        command = [sys.executable, "-m", "namedrop", *arguments(service)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            yield process

    service.events = [post(0)]
    with running() as process:
        assert written(process.stdout.readline()) == ["post 0"]
        process.send_signal(signal.SIGINT)
        assert (process.wait(), "With mentions: 1." in process.stderr.read()) == (0, True)
    service.events.append(post(1))
    with running() as process:
        assert written(process.stdout.readline()) == ["post 1"]
        process.kill()
    service.events.append(post(2))
    assert written(watch(service, output="-").stdout) in (["post 2"], ["post 1", "post 2"])


def test_other_files_are_left_alone(service):
    Path("posts.jsonl").write_text('{"text": "mine"}')
    Path("notes").write_text("my notes\n" * 50)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE mine (x)")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "something other" in watch(service, output="posts.jsonl", status=1).stderr
    assert "end the output's name in .jsonl" in watch(service, output="out.csv", status=2).stderr
    assert "overwrite" in watch(service, "--state", "films.ndc", status=1).stderr
    for state in ("notes", "other.db"):
        assert "not a watch's state" in watch(service, "--state", state, status=1).stderr
    assert {path: path.read_bytes() for path in before} == before
    assert not service.queries


def test_two_watches_cannot_share_an_output(service):
    with open_ledger(Path("out.jsonl.watch-state")):
        assert "another watch" in watch(service, status=1).stderr


def test_a_refused_certificate_is_named_and_waited_out(service, monkeypatch):
    connect = jetstream.connect

    def refuse_once(*_, **__):
        monkeypatch.setattr(jetstream, "connect", connect)
        raise ssl.SSLCertVerificationError(1, "certificate verify failed")

    monkeypatch.setattr(jetstream, "connect", refuse_once)
    service.events = [post(0)]
    assert "certificate verify failed" in watch(service).stderr
    assert written() == ["post 0"]


def test_a_refusal_that_waiting_cannot_mend_ends_it(service):
    service.refusals = [404]
    assert "HTTP 404" in watch(service, status=1).stderr
    for url in (service.url.replace("ws:", "ftp:"), "ws://127.0.0.1:port"):
        service.url = url
        assert "not a WebSocket address" in watch(service, status=1).stderr


def test_half_an_emoji_is_mended(service):
    service.events = [post(0, "just watched Interstellar \ud83d")]
    watch(service)
    assert json.loads(Path("out.jsonl").read_bytes())["text"] == "just watched Interstellar \ufffd"


def test_a_refused_watch_leaves_no_new_files_and_keeps_the_old(service):
    def refuse():
        before = set(Path().iterdir())
        service.refusals = [404, 404]
        watch(service, status=1)
        watch(service, status=1, output="-")
        watch(service, status=1, output="posts.jsonl")
        watch(service, "--state", "place", status=1, output="missing/out.jsonl")
        watch(service, "--url", "ws://127.0.0.1:port", status=1)
        assert set(Path().iterdir()) == before

    Path("posts.jsonl").write_text('{"text": "mine"}')
    refuse()
    service.events = [post(0, "nice weather")]
    watch(service)
    refuse()
    assert "from the saved place" in watch(service).stderr


def test_a_refusal_after_the_first_event_keeps_the_place(service, monkeypatch):
    service.events, service.drops, commit_ledger = [post(0), post(1)], [1], Ledger.commit

    def refuse_after_the_first_post(ledger):
        commit_ledger(ledger)
        if ledger.position and ledger.position.time == START * 10**6 and len(service.queries) == 1:
            service.refusals = [404]

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "commit", refuse_after_the_first_post)
        watch(service, status=1)
    assert "from the saved place" in watch(service).stderr
    assert written() == ["post 0", "post 1"]


def cursors(service):
    return [int(query["cursor"][0]) if "cursor" in query else None for query in service.queries]


@pytest.mark.parametrize("path", ["/subscribe", VERSION_2])
def test_a_restart_resumes_by_seq(service, path):
    service.events, service.numbers_version_1 = [post(0), post(20)], True
    watch(service, path=path)
    service.events.append(post(21))
    watch(service, path=path)
    assert (written(), cursors(service)) == (["post 0", "post 20", "post 21"], [None, 1020])


@pytest.mark.parametrize("refusals", [[400], []], ids=["refused", "moved on"])
def test_a_seq_that_is_too_old_gives_way_to_the_time_and_a_gap(service, refusals):
    service.events = [post(0)]
    watch(service, path=VERSION_2)
    service.events, service.refusals = [post(200_000)], refusals
    watch(service, path=VERSION_2)
    assert (written(), cursors(service)[-1]) == (["post 0", "gap", "post 200000"], (START - 5) * 10**6)


def test_another_host_takes_over_by_time(service, other):
    service.events = other.events = [post(second) for second in (0, 10, 20, 30)]
    service.drops = [2] + [0] * 9
    watch(service, "--url", other.url + VERSION_2, path=VERSION_2)
    assert written() == ["post 0", "post 10", "post 20", "post 30"]
    assert (cursors(service), cursors(other)) == ([None, 1010], [(START + 5) * 10**6])
    watch(service, "--url", other.url + VERSION_2, path=VERSION_2)
    assert (len(service.queries), cursors(other)[-1]) == (2, 1030)


@pytest.mark.parametrize("status", [404, 503])
def test_a_host_that_refuses_is_passed_by(service, other, status):
    service.events = other.events = [post(0)]
    service.refusals = [status]
    watch(service, "--url", other.url)
    assert (written(), service.queries) == (["post 0"], [])


def test_a_silent_host_is_passed_by(service, other, monkeypatch):
    connect = jetstream.connect

    def impatient_with_the_first(address, **options):
        monkeypatch.setattr(jetstream, "FIRST_SILENCE", 60 if address.startswith(other.url + "/") else 0)
        return connect(address, **options)

    monkeypatch.setattr(jetstream, "connect", impatient_with_the_first)
    service.events = other.events = [post(0)]
    service.live_from = 1
    assert "sends nothing" in watch(service, "--url", other.url + "/subscribe").stderr
    assert written() == ["post 0"]


def test_it_fails_when_every_host_is_silent(service, other, monkeypatch):
    monkeypatch.setattr(jetstream, "FIRST_SILENCE", 0)
    assert watch(service, "--url", other.url, status=1).stderr.count("connects but sends no new events") == 2
    assert not Path("out.jsonl").exists()


def test_a_watch_that_ends_with_no_event_fails(service):
    assert "no posts were arriving" in watch(service, "--duration", "0.2", status=1).stderr


def test_chosen_accounts_may_be_quiet(service, monkeypatch):
    stop, receive, waits = threading.Event(), jetstream._receive, []

    def wait_three_times(socket):
        waits.append(socket)
        if len(waits) == 3:
            stop.set()
        return receive(socket)

    monkeypatch.setattr(jetstream, "FIRST_SILENCE", 0)
    monkeypatch.setattr(jetstream, "_receive", wait_three_times)
    assert list(jetstream.follow([service.url + "/subscribe?wantedDids=did:plc:a"], None, stop)) == []
    assert len(set(waits)) == 1


def test_nothing_from_before_the_watch_began_is_written(service):
    service.events = [post(-3000), post(-2), post(0), post(1), post(2)]
    service.live_from, service.overshoot, service.drops = 2, 3600, [1]
    watch(service)
    service.events.append(post(3))
    watch(service)
    assert written() == ["post 0", "post 1", "post 2", "post 3"]


def test_a_resynced_post_is_as_old_as_it_says(service):
    def claiming(second, made):
        event = post(second)
        event["commit"]["record"]["createdAt"] = datetime.fromtimestamp(START + made, UTC).isoformat()
        return event

    day = 86_400
    service.events = [post(0), claiming(1, -400 * day), claiming(2, -3600), claiming(3 * day, day), post(4 * day)]
    watch(service, path=VERSION_2)
    assert written() == ["post 0", "post 2", f"post {3 * day}", f"post {4 * day}"]
    dates = [json.loads(line)["created_at"] for line in Path("out.jsonl").read_text().splitlines()]
    assert dates[1:3] == ["2023-11-14T22:13:22Z", "2023-11-15T22:13:20Z"]


def test_a_state_of_version_1_carries_on(service):
    """Release 0.1.0 wrote the file, after the posts 0 and 20."""
    shutil.copy(Path(__file__).with_name("version-1.watch-state"), "films.ndc.watch-state")
    service.events, service.overshoot = [post(-100), post(0), post(20), deletion(21, of=0), post(22)], 3600
    assert written(watch(service, output="-", path=VERSION_2).stdout) == ["delete 0", "post 22"]
    service.events.append(post(23))
    assert written(watch(service, output="-", path=VERSION_2).stdout) == ["post 23"]
    assert cursors(service) == [(START + 15) * 10**6, 1022]
