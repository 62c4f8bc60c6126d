"""What a run was asked to do, and the checks that come before any work."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from namedrop.errors import NamedropError
from namedrop.models.folder import locate_model
from namedrop.posts.read import without_catalogs
from namedrop.results.guard import refuse_overwrite
from namedrop.tables.sources import Source, list_files


@dataclass(frozen=True)
class Request:
    """The arguments and options of `tag` or `find`."""

    tag: bool
    sources: Sequence[str]
    texts: Sequence[str]
    reading: Mapping[str, Any]
    catalogs: Sequence[Path]
    model: str
    jobs: int
    output: Path | None
    unreadable: Path | None
    resume: bool
    quiet: bool
    highlight: bool = True
    """Whether to show highlighted text, and not JSON, when stdout is a terminal."""
    key_file: Path | None = None
    """The secret for pseudonyms, if the results are to have them."""
    kept_columns: Sequence[str] = ()

    @property
    def file(self) -> Path | None:
        """The output, unless that is stdout, a device or a named pipe, which are written as results come."""
        if self.output is None or self.output.parent in (Path("/dev"), Path("/dev/fd")):
            return None
        return self.output if self.output.is_file() or not self.output.exists() else None

    @property
    def unreadable_file(self) -> Path | None:
        """The file for unreadable records: the one that the user named, or else one beside the output."""
        return self.unreadable or (self.file and self.file.with_name(f"{self.file.name}.unreadable.jsonl"))

    @property
    def incomplete_file(self) -> Path | None:
        """The file for the results of an input that breaks off."""
        if self.file is None:
            return None
        stem, _, suffix = self.file.name.partition(".")
        return self.file.with_name(f"{stem}.incomplete.{suffix or 'jsonl'}")

    def checked_files(self) -> list[Source]:
        """Return the files of posts, after checking that the outputs can be written and that none is an input."""
        catalogs = list_files(self.catalogs, quiet=True)
        files = without_catalogs(list_files(self.sources), catalogs)
        inputs = [source for source in (*files, *catalogs) if isinstance(source, str | os.PathLike)]
        inputs += locate_model(self.model).glob("*")
        self._check_outputs()
        for written in (self.output or "-", self.unreadable_file, self.incomplete_file):
            if written is not None:
                refuse_overwrite(written, inputs)
        return files

    def _check_outputs(self) -> None:
        outputs = [path for path in (self.output, self.unreadable) if path is not None]
        if self.key_file and self.key_file.resolve() in [path.resolve() for path in outputs]:
            raise NamedropError("the output would overwrite the key: write to another file")
        for path in outputs:
            if path.is_dir():
                raise NamedropError(f"{path} is a folder: name a file to write")
            if not path.parent.is_dir():
                raise NamedropError(f"there is no folder {path.parent} to write {path.name} in: create it")
        if self.file and self.file.exists() and not os.access(self.file, os.W_OK):
            raise NamedropError(f"{self.file} is read-only: write to another file")
        if self.output and self.unreadable and self.output.resolve() == self.unreadable.resolve():
            raise NamedropError("--unreadable names the output: give it a file of its own")
