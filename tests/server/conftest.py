import json
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from namedrop import Recognizer
from namedrop.server.app import create_app
from namedrop.server.listen import listen, new_server, url_of
from namedrop.server.review.review import open_review
from namedrop.server.served_catalog import ServedCatalog


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts a real service on loopback, and returns its client. Another start is a restart."""
    monkeypatch.chdir(tmp_path)

    @contextmanager
    def running(*catalogs, kind=None, results=None, recognizers=None, **options):
        with ExitStack() as stack:
            review = results and stack.enter_context(open_review(results, tmp_path / "labels.jsonl"))
            recognizers = recognizers or [Recognizer(), Recognizer()]
            server = new_server(create_app(recognizers, ServedCatalog(catalogs, kind), review=review, **options))
            server.config.timeout_keep_alive = 600  # or it can close a connection just as a slow test uses it again
            listener = stack.enter_context(listen("127.0.0.1", 0, None))
            client = httpx.Client(base_url=url_of(listener), timeout=60, trust_env=False, verify=False)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield client
            finally:
                client.close()
                server.should_exit = True
                thread.join()

    with ExitStack() as last:

        def start(*catalogs, **options):
            last.close()
            return last.enter_context(running(*catalogs, **options))

        yield start


@pytest.fixture
def films(tmp_path):
    path = tmp_path / "films.csv"
    path.write_text("id,title,year\nf1,Interstellar,2014\nf2,Frozen,2013\nf3,Dune,1984\nf4,Dune,2021\n")
    return path


@pytest.fixture
def results_of(tmp_path):
    """Writes results from posts given as (text, (surface, type, score), ...). A lower-case type is a catalog's.

    A mention may have its entry after the score, and then its namesakes.
    """

    def entity(text, surface, kind, score, entry=None, *namesakes):
        start = text.index(surface)
        found = {"start": start, "end": start + len(surface), "text": surface, "type": kind, "score": score}
        named = {"match": "full", "entry": entry or {"id": surface.lower(), "name": surface.title()}}
        named |= {"alternatives": namesakes} if namesakes else {}
        return found | named if kind.islower() else found

    def write(*posts):
        records = (
            {"id": str(number), "text": text, "entities": [entity(text, *span) for span in spans]}
            for number, (text, *spans) in enumerate(posts, 1)
        )
        path = tmp_path / "results.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write
