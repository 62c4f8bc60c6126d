import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from namedrop import Entity, Entry, Post, Result
from namedrop.cli.main import main
from namedrop.results.pseudonyms import Pseudonyms

KEY = b"0123456789abcdef"
SKYLARK = Entry("Skylark", aliases=("@SkylarkHelp",))
TEXT = "@Ana_R @Skylark @skylarkhelp u/ana_r @ana.bsky.social ana@example.com example.com/ana_r Skylark"


def test_people_are_disguised_and_listed_names_are_not():
    mentions = tuple(Entity(at, at + 7, "Skylark", "brand", 1, "full", SKYLARK) for at in (8, len(TEXT) - 7))
    result = Result(Post(TEXT, "123", author="ana_r", meta={"mood": "good", "bio": "ana"}), mentions)
    disguised = Pseudonyms(KEY, [SKYLARK], ["mood"])(result)
    author = disguised.post.author
    assert "ana" not in json.dumps(disguised.to_dict()).lower()
    assert disguised.text.startswith(f"@{author} @Skylark @skylarkhelp u/{author} ")
    assert [entity.text for entity in disguised.entities] == ["Skylark"] * 2
    assert (disguised.post.id[:5], disguised.post.meta) == ("post_", {"mood": "good"})
    assert Pseudonyms(KEY)(result).post.author == author != Pseudonyms(KEY[::-1])(result).post.author


@given(st.text("@ab. /u🍿", max_size=20), st.sets(st.integers(0, 20)))
def test_offsets_fit_the_new_text(text, cuts):
    edges = sorted(cut for cut in cuts if cut <= len(text))
    entities = tuple(Entity(a, b, text[a:b], "PERSON", 1.0) for a, b in zip(edges[::2], edges[1::2], strict=False))
    disguised = Pseudonyms(KEY)(Result(Post(text), entities))
    assert Result.from_dict(disguised.to_dict()) == disguised
    assert all(each.text in text or "_" in each.text for each in disguised.entities)


@pytest.mark.parametrize("command", ["tag", "count", "report"])
def test_commands_disguise_with_a_key_that_they_make(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    post = Post("hi @zorvath", "9912345", author="quillon", meta={"url": "zorvath"})
    Path("r.jsonl").write_text(json.dumps(Result(post, (Entity(4, 11, "zorvath", "PERSON", 1),)).to_dict()))
    first, second = (CliRunner().invoke(main, [command, "r.jsonl", "--pseudonyms", "key", "-o", "-"]) for _ in "ab")
    assert first.stdout == second.stdout
    assert "user_" in first.stdout
    assert not any(word in first.stdout for word in ("zorvath", "quillon", "9912345"))
    Path("key").write_text("short")
    assert "guess" in CliRunner().invoke(main, [command, "r.jsonl", "--pseudonyms", "key"]).stderr
