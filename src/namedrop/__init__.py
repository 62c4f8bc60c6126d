"""Find who and what social media posts talk about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from namedrop import telemetry

# Every interface and worker imports this package first, so this comes before any dependency loads.
telemetry.disable_telemetry()

if TYPE_CHECKING:
    from namedrop.catalog.catalog import Catalog
    from namedrop.catalog.entry import Entry
    from namedrop.errors import NamedropError
    from namedrop.posts.post import Post
    from namedrop.posts.read import read_posts
    from namedrop.recognizer import Recognizer
    from namedrop.results.result import Entity, Result

__all__ = ["Catalog", "Entity", "Entry", "NamedropError", "Post", "Recognizer", "Result", "read_posts"]

_MODULES = {
    "Catalog": "catalog.catalog",
    "Entity": "results.result",
    "Entry": "catalog.entry",
    "NamedropError": "errors",
    "Post": "posts.post",
    "Recognizer": "recognizer",
    "Result": "results.result",
    "read_posts": "posts.read",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `namedrop --help` does not wait for NumPy."""
    if name not in _MODULES:
        raise AttributeError(f"module 'namedrop' has no attribute {name!r}")
    return getattr(import_module(f"namedrop.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
