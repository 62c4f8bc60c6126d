import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from namedrop import NamedropError
from recipe.corpora.download import download

CONTENT = b"Oslo\tB-LOC\n"


@pytest.fixture
def fetch(tmp_path):
    """Downloads one listed file from a loopback server."""
    published = tmp_path / "server/owner/repo/abc123/some dir/train.txt"
    published.parent.mkdir(parents=True)
    published.write_bytes(CONTENT)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "server"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def fetch(commit="abc123", sha256=None):
        row = [
            "corpus/train.txt",
            "owner/repo",
            commit,
            "some dir/train.txt",
            sha256 or hashlib.sha256(CONTENT).hexdigest(),
        ]
        (tmp_path / "list.tsv").write_text("file\trepo\tcommit\tpath_in_repo\tsha256\n" + "\t".join(row) + "\n")
        return download(
            tmp_path / "data", server=f"http://127.0.0.1:{server.server_port}", provenance=tmp_path / "list.tsv"
        )

    yield fetch
    server.shutdown()
    server.server_close()


def test_only_missing_or_changed_files_are_fetched(fetch, tmp_path):
    assert (fetch(), fetch()) == (1, 0)
    (tmp_path / "data/corpus/train.txt").write_bytes(b"cut")
    assert fetch() == 1
    assert (tmp_path / "data/corpus/train.txt").read_bytes() == CONTENT


@pytest.mark.parametrize(("change", "message"), [({"sha256": "0" * 64}, "checksum"), ({"commit": "gone"}, "404")])
def test_a_wrong_file_is_never_kept(fetch, tmp_path, change, message):
    with pytest.raises(NamedropError, match=message):
        fetch(**change)
    assert list((tmp_path / "data/corpus").iterdir()) == []
