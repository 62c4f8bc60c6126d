"""`catalog fetch` against a loopback server, where a real SPARQL engine answers from invented items."""

import gzip
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from namedrop import Catalog, Entry
from namedrop.catalog.wikidata import service as wikidata_service
from namedrop.cli.main import main

ITEMS = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix wikibase: <http://wikiba.se/ontology#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
wd:Q1 wdt:P31 wd:Q11424, wd:Q202866 ; wikibase:sitelinks 40 ;
  wdt:P577 "2023-09-01T00:00:00Z"^^xsd:dateTime, "2024-02-01T00:00:00Z"^^xsd:dateTime, wd:unknown ;
  rdfs:label "The Lantern Keeper"@en, "El farero"@es, "Le Gardien"@fr ; skos:altLabel "Lanterns, Kept"@en, "Faro"@es .
wd:Q17 wdt:P31 wd:Q11424 ; wdt:P577 "2024-01-01T00:00:00Z"^^xsd:dateTime ; rdfs:label "1918"@mul ;
  wikibase:sitelinks 0 .
wd:Q3 wdt:P31 wd:Q11424 ; wdt:P577 "2024-12-31T00:00:00Z"^^xsd:dateTime ; rdfs:label "Marée"@fr .
wd:Q4 wdt:P31 wd:Q11424 ; wdt:P577 "2023-01-01T00:00:00Z"^^xsd:dateTime ; rdfs:label "Salt Road"@en .
wd:Q5 wdt:P31 wd:Q5398426 ; wdt:P580 "2024-03-01T00:00:00Z"^^xsd:dateTime ; rdfs:label "Night Ferry"@en .
wd:Q6 wdt:P31 wd:Q7889 ; wdt:P577 "2024-03-01T00:00:00Z"^^xsd:dateTime ; rdfs:label "Moss Quest"@en .
wd:Q7 wdt:P31 wd:Q7725634 ; wdt:P577 "2024-03-01T00:00:00Z"^^xsd:dateTime ; rdfs:label "Paper Rivers"@en .
"""
TRACE = b"SPARQL-QUERY: queryStr=...\njava.util.concurrent.TimeoutException\n\tat java.util.concurrent.FutureTask.get"
QLEVER_ERROR = b'{"exception": "%s", "resultsize": 0, "status": "ERROR"}'
BEGUN = b'{"results": {"bindings": ['
FILMS = {"Q1", "Q17", "Q4"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        if not (answer := self.server.script.pop(0) if self.server.script else None):
            query = parse_qs(urlsplit(self.path).query)["query"][0]
            results = self.server.items.query(query).serialize(format=QueryResultsFormat.JSON)
            answer = 200, {"Content-Encoding": "gzip"}, gzip.compress(results)
        status, headers, body = answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NAMEDROP_CONTACT", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.items, server.script, server.requests, server.waits = Store(), [], [], []
        server.items.load(ITEMS, RdfFormat.TURTLE)
        monkeypatch.setattr(wikidata_service, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetch(service, *arguments, what="films", contact="me@example.org", status=0):
    fixed = ["--endpoint", f"http://127.0.0.1:{service.server_port}/sparql", "--since", "2023", "--until", "2024"]
    result = CliRunner().invoke(
        main, ["catalog", "fetch", what, *fixed, "--contact", contact, *arguments], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result.stderr


def fetched():
    return {entry.id for entry in Catalog.load("films.ndc")}


def test_names_aliases_first_years_and_popularity(service):
    fetch(service, "--lang", "en,es")
    assert set(Catalog.load("films.ndc")) == {
        Entry("The Lantern Keeper", "Q1", "film", ("El farero", "Lanterns, Kept", "Faro"), 2023, 40),
        Entry("1918", "Q17", "film", (), 2024, 0),
        Entry("Salt Road", "Q4", "film", (), 2023),
    }
    assert len(service.requests) == 2
    assert service.requests[0]["User-Agent"].startswith("namedrop-bot/")
    assert service.requests[0]["User-Agent"].endswith(" (me@example.org)")


@pytest.mark.parametrize(
    ("what", "name", "kind"),
    [("tv", "Night Ferry", "tv"), ("games", "Moss Quest", "game"), ("books", "Paper Rivers", "book")],
)
def test_each_subject(service, what, name, kind):
    fetch(service, what=what)
    assert [(entry.name, entry.type) for entry in Catalog.load(f"{what}.ndc")] == [(name, kind)]


def test_merges_by_id_and_keeps_the_users_own_work(service):
    Catalog([Entry("Working Title", "Q4", aliases=("SR",), exclude=("grit",)), Entry("Mine", "m")]).save("films.ndc")
    assert "Added: 2. Updated: 1." in fetch(service)
    assert fetched() == FILMS | {"m"}
    salt_road = Entry("Salt Road", "Q4", "film", ("SR", "Working Title"), 2023, exclude=("grit",))
    assert Catalog.load("films.ndc").get("Q4") == salt_road
    assert "Added: 0. Updated: 0." in fetch(service)


def test_waits_as_long_as_it_is_told(service):
    later = formatdate(time.time() + 600, usegmt=True)
    service.script = [(429, {"Retry-After": "7"}, b""), (429, {}, b""), (503, {"Retry-After": later}, b""), None]
    service.script += [(502, {}, b""), (200, {}, b'{"results": {"bindings": [')]
    fetch(service)
    assert service.waits == [7, 60, pytest.approx(450, abs=150), 2, 4]
    assert fetched() == FILMS


@pytest.mark.parametrize(
    "late",
    [
        (500, {}, TRACE),
        (504, {}, b""),
        (200, {}, BEGUN + TRACE),
        (429, {}, QLEVER_ERROR % b"Operation timed out. Last operation: Sort on ?item"),
        (500, {}, QLEVER_ERROR % b"Tried to allocate 6.6 GB, but only 3.3 GB were available"),
        (200, {}, BEGUN + b"\n !!!!>># An error has occurred while exporting the query result."),
    ],
)
def test_a_query_that_runs_out_of_time_is_split(service, late):
    service.script = [late, late]
    fetch(service)
    assert (fetched(), len(service.requests), service.waits) == (FILMS, 6, [])


@pytest.mark.parametrize(
    "cut",
    [
        (200, {}, BEGUN),
        (200, {"Content-Length": "999"}, BEGUN),
        (200, {"Transfer-Encoding": "chunked"}, b"%x\r\n%s\r\n" % (len(BEGUN), BEGUN)),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(BEGUN)[:-8]),
    ],
    ids=["closed", "length", "chunked", "gzip"],
)
def test_a_query_whose_answer_breaks_off_twice_is_split(service, cut):
    service.script = [cut, cut]
    fetch(service)
    assert (fetched(), len(service.requests), service.waits) == (FILMS, 5, [2])


def test_a_time_out_that_asks_for_a_pause_gets_it(service):
    service.script = [(429, {"Retry-After": "7"}, QLEVER_ERROR % b"Query timed out")]
    fetch(service)
    assert (fetched(), len(service.requests), service.waits) == (FILMS, 4, [7])


@pytest.mark.parametrize(
    ("answer", "requests", "cause"),
    [
        ((403, {}, b""), 1, "refused"),
        ((429, {"Retry-After": "86400"}, b""), 1, "pause of 1440 minutes"),
        ((503, {}, b""), 5, "failed 5 times"),
        ((500, {}, TRACE), 4, "ran out of time"),
        ((200, {}, b'{"results": {"bindings": [{"item": 1}]}}'), 1, "not what was asked for"),
    ],
)
def test_a_failure_keeps_the_finished_years_and_says_how_to_go_on(service, answer, requests, cause):
    service.script = [None, *[answer] * 9]
    said = fetch(service, status=1)
    assert cause in said
    assert "--until 2023" in said
    assert (fetched(), len(service.requests)) == ({"Q1", "Q17"}, 1 + requests)


def test_bad_arguments_send_nothing(service):
    Path("list.txt").write_text("Up\n")
    assert "--contact" in fetch(service, contact="", status=2)
    assert "contact" in fetch(service, contact="a@b\r\nX: y", status=1)
    assert "language code" in fetch(service, "--lang", 'en") }', status=1)
    assert "not a compiled catalog" in fetch(service, "-o", "list.txt", status=1)
    assert "No year" in fetch(service, "--since", "2030", status=2)
    assert not service.requests


def test_a_mistyped_date_does_not_stop_the_fetch(service):
    service.items.load(ITEMS + 'wd:Q4 wdt:P577 "-20230-01-01T00:00:00Z"^^xsd:dateTime .', RdfFormat.TURTLE)
    fetch(service)
    assert Catalog.load("films.ndc").get("Q4") == Entry("Salt Road", "Q4", "film")
