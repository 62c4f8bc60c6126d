"""Tagging over HTTP: answers, batching, limits and access."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from namedrop import Recognizer
from namedrop.cli.main import main
from namedrop.errors import NamedropError
from namedrop.server.access import check_exposure
from namedrop.server.limits import Limits

JSON = {"Content-Type": "application/json"}
TOKEN = "correct-horse-battery"


class Held(Recognizer):
    """Reads nothing until released, and fails on one text."""

    def __init__(self):
        super().__init__()
        self.released, self.batches = threading.Event(), []

    def find_many(self, posts):
        self.batches.append([post.text for post in posts])
        self.released.wait(30)
        if "fault" in self.batches[-1]:
            raise NamedropError("it failed")
        return super().find_many(posts)


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return next(s.value for family in families for s in family.samples if (s.name, s.labels) == (name, labels))


def queue_up(pool, client, *batches):
    """Each is in the queue before the next is sent."""
    answers, queued = [], 0
    for posts in batches:
        answers.append(pool.submit(client.post, "/find/batch", json={"posts": posts}))
        queued += len(posts)
        deadline = time.monotonic() + 30
        while metric(client, "namedrop_queued_posts") < queued:
            assert time.monotonic() < deadline
            time.sleep(0.01)  # or asking would starve the request that is awaited
    return answers


@pytest.mark.parametrize("task", ["tag", "find"])
def test_records_equal_the_commands(serve, films, tmp_path, task):
    posts = [
        {
            "id": 17,
            "text": "🍿 just watched Interstellar in Madrid",
            "created_at": "2024-03-02T22:10:00+01:00",
            "likes": 3,
        },
        {"id": "b", "text": "Dune tonight", "created_at": "1985-01-01", "lang": "en", "author": "ana"},
        {"id": "c", "text": "frozen pizza \ud83c"},
    ]
    (tmp_path / "posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))
    arguments = [task, tmp_path / "posts.jsonl", "-c", films, "--type", "film", "--jobs", 1, "--explain"]
    expected = [json.loads(line) for line in CliRunner().invoke(main, list(map(str, arguments))).stdout.splitlines()]
    client = serve(films, kind="film")

    def ask(path, body):
        return client.post(f"{path}?explain=true", content=json.dumps(body), headers=JSON).json()

    assert ask(f"/{task}/batch", {"posts": posts}) == {"results": expected}
    assert [ask(f"/{task}", post) for post in posts] == expected
    assert "candidates" not in client.post(f"/{task}", json=posts[0]).json()


def test_a_large_batch_keeps_its_order_and_positions(serve, films):
    client = serve(films)
    posts = [f"Dune {'x' * (number % 3)}" if number % 500 == 0 else f"post {number}" for number in range(5000)]
    results = client.post("/find/batch?threshold=0", json={"posts": posts}).json()["results"]
    assert [(each["id"], each["text"]) for each in results] == [(str(at), text) for at, text in enumerate(posts, 1)]
    assert [at for at, each in enumerate(results) if each["entities"]] == list(range(0, 5000, 500))
    assert client.post("/tag/batch", json={"posts": []}).json() == {"results": []}
    assert metric(client, "namedrop_posts_total", task="find") == 5000
    assert metric(client, "namedrop_requests_total", route="/find/batch", status="200") == 1
    assert metric(client, "namedrop_catalog_entries") == 4


def test_waiting_requests_share_a_batch_and_not_a_fault(serve):
    held = Held()
    client = serve(recognizers=[held])
    with ThreadPoolExecutor(4) as pool:
        answers = queue_up(pool, client, ["first"], ["a"], ["fault"], ["b", "c"])
        held.released.set()
    assert held.batches[:2] == [["first"], ["a", "fault", "b", "c"]]
    assert [answer.result().status_code for answer in answers] == [200, 200, 503, 200]
    assert [(each["id"], each["text"]) for each in answers[3].result().json()["results"]] == [("1", "b"), ("2", "c")]


def test_a_small_request_does_not_wait_for_all_of_a_large_one(serve):
    held = Held()
    client = serve(recognizers=[held])
    with ThreadPoolExecutor(2) as pool:
        queue_up(pool, client, ["large"] * 9000, ["small"])
        held.released.set()
    assert held.batches.index(["small"]) == 2 < len(held.batches) - 1


@pytest.mark.parametrize("limit", [{"queued_posts": 3}, {"open_requests": 1}, {"open_bytes": 30}])
def test_a_full_queue_is_429_until_it_drains(serve, limit):
    held = Held()
    client = serve(recognizers=[held], limits=Limits(**limit))
    with ThreadPoolExecutor(1) as pool:
        (first,) = queue_up(pool, client, ["a", "b", "c"])
        refused = client.post("/find", json={"text": "d"})
        assert client.get("/health").json() == {"status": "ok"}
        held.released.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert "try again" in refused.json()["detail"]
    assert first.result().status_code == client.post("/find", json={"text": "d"}).status_code == 200


def test_too_much_is_413(serve):
    client = serve(limits=Limits(body_bytes=1_100_000, batch_posts=2))
    answers = {
        "1,100,000 bytes": client.post("/tag", json={"text": "a" * 1_100_000}),
        "over 1,100,000": client.post("/tag", content=iter([b" " * 100_000] * 12), headers=JSON),
        "1,000,000 characters": client.post("/tag", json={"text": "a" * 1_000_001}),
        "2 posts": client.post("/tag/batch", json={"posts": ["a", "b", "c"]}),
    }
    for cause, answer in answers.items():
        assert answer.status_code == 413
        assert cause in answer.json()["detail"]


def test_a_body_that_stalls_is_408(serve):
    client = serve(limits=Limits(body_seconds=0.05))
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30) as connection:
        connection.sendall(
            b"POST /tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 408")


def test_long_numbers_are_not_rounded(serve):
    client, number = serve(), 2**64 + 1
    record = client.post("/find/batch", json={"posts": [{"text": "a", "id": number, "n": number}]}).json()["results"][0]
    assert (record["id"], record["meta"]) == (str(number), {"n": number})
    assert client.post("/catalog", json={"entries": [{"name": "a", "id": number}]}).json()["added"][0]["id"] == str(
        number
    )


def test_a_bad_request_gets_one_line(serve):
    client = serve()
    for path, body, status, cause in [
        ("/tag", b'{"text": ', 400, "not valid JSON"),
        ("/tag", b'{"text": "caf\xe9"}', 400, "not UTF-8"),
        ("/tag", b'{"text": "a", "meta": ' + b"[" * 5000 + b"]" * 5000 + b"}", 400, "nested"),
        ("/tag", b'[{"text": "a"}]', 422, "not a JSON object"),
        ("/tag", b"", 422, "required"),
        ("/tag", b'{"txt": "a"}', 422, "body.text"),
        ("/tag", b'{"text": "a", "created_at": "soon"}', 422, "no clear date"),
        ("/tag?threshold=nan", b'{"text": "a"}', 422, "query.threshold"),
        ("/tag/batch", b'{"posts": ["a", null]}', 422, "body.posts.1"),
        ("/catalog", b'{"entries": [" "]}', 422, "entries.0.name"),
        ("/catalog", b'{"entries": ["\\u001f"]}', 422, "not empty"),
        ("/catalog", b'{"entries": [{"name": "a", "meta": {"n": NaN}, "yaer": 1}]}', 422, "yaer"),
        ("/catalog", b'{"entries": [{"name": "a", "meta": {"n": 18446744073709551616}}]}', 422, "64-bit"),
        ("/catalog", b'{"entries": [{"name": "a", "meta": {"n": [-9223372036854775809, NaN]}}]}', 422, "64-bit"),
    ]:
        answer = client.post(path, content=body, headers=JSON)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert client.post("/tag", data={"text": "a"}).status_code == 415


def test_other_sites_are_refused(serve):
    client = serve()
    own = f"127.0.0.1:{client.base_url.port}"
    for headers in [{"Host": "localhost"}, {"Host": "[::1]:80"}, {"Origin": f"http://{own}"}]:
        assert client.get("/catalog", headers=headers).status_code == 200
    for headers in [
        {"Host": "site.example"},
        {"Host": "localhost.site.example", "Origin": "http://localhost.site.example"},
        {"Host": "127.0.0.1.site.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]:
        assert client.post("/catalog", json={"entries": ["Up"]}, headers=headers).status_code == 403, headers
    assert client.get("/catalog").json()["total"] == 0
    link = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert "frame-ancestors 'none'" in link.headers["content-security-policy"]
    assert link.status_code == 200


def test_a_token_guards_all_data(serve, results_of):
    client = serve(token=TOKEN, results=results_of(("a",)))
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            for headers in ({}, {"Authorization": f"Bearer {TOKEN}x"}, {"Authorization": "Bearer é".encode()}):
                assert client.request(method, path, headers=headers).status_code == (200 if path == "/health" else 401)
    headers = {"Authorization": f"Bearer {TOKEN}", "Host": "names.example"}
    assert client.get("/catalog", headers=headers).status_code == 200
    assert client.get("/catalog", headers=headers | {"Origin": "https://site.example"}).status_code == 403


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "names.example"])
def test_any_other_address_needs_a_token(host):
    for token in (None, "short"):
        with pytest.raises(NamedropError, match="NAMEDROP_TOKEN"):
            check_exposure(host, token)
    check_exposure(host, TOKEN)


def test_the_command_refuses_before_it_listens(monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it tried to listen"))
    refusal = CliRunner().invoke(main, ["serve", "--host", "0.0.0.0"], env={"NAMEDROP_TOKEN": None})
    assert (refusal.exit_code, "needs a token" in refusal.stderr) == (1, True)
    assert CliRunner().invoke(main, ["serve", "--labels", "labels.jsonl"]).exit_code == 2


def test_the_command_serves_on_loopback_and_a_change_survives_a_kill(films, results_of, tmp_path):
    results = results_of(("saw Dune", ("Dune", "film", 0.5)))
    command = [sys.executable, "-m", "namedrop", "serve", "--port", "0", "-c", films, "--review", results]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"NAMEDROP_TOKEN": ""}
    ) as service:
        try:
            url = next(line for line in service.stderr if line.startswith("Serving on http://127.0.0.1:")).split()[2]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                client.post("/catalog", json={"entries": ["Wicked"]})
                client.post("/review", json={"post": client.get("/review").json()["post"]["key"], "action": "complete"})
            taken = CliRunner().invoke(main, ["serve", "--port", url.rpartition(":")[2]])
        finally:
            service.kill()
    assert (taken.exit_code, "choose another --port" in taken.stderr) == (1, True)
    assert "Wicked" in CliRunner().invoke(main, ["catalog", "search", f"{films}.added.ndc", "wicked"]).stdout
    assert json.loads((tmp_path / "results.labels.jsonl").read_text())["complete"]
