"""List, add, edit and remove catalog entries."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from starlette.exceptions import HTTPException

from namedrop.catalog.catalog import Catalog
from namedrop.catalog.entry import MAX_NAME_LENGTH, MAX_YEAR, Entry, pack_entry
from namedrop.catalog.sources.titles import parse_title
from namedrop.errors import NamedropError
from namedrop.server.routes.bodies import json_response, new_router
from namedrop.server.search import search
from namedrop.server.served_catalog import RefusedChange, ServedCatalog, UnknownEntry

_MAX_ADDED = 10_000
_MAX_COUNTED = 1_000
_MAX_PAGE_SIZE = 10_000
_MAX_OFFSET = 1 << 31
_EXAMPLE: dict[str, Any] = {"name": "Wicked", "type": "film", "year": 2024, "aliases": ["Wicked: Part One"]}

_Id = Annotated[str, Query(alias="id")]
_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
_Names = Annotated[list[_Name], Field(fail_fast=True)]


class CatalogEntry(BaseModel):
    """One entry of the catalog."""

    model_config = ConfigDict(
        extra="forbid",
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        json_schema_extra={"examples": [_EXAMPLE]},
    )

    name: _Name
    id: _Name | None = Field(None, description="By default, a stable one from the name, type and year.")
    type: _Name | None = Field(None, description="Its kind, such as film. By default, that of `--type`.")
    aliases: _Names = []
    year: int | None = Field(None, ge=-MAX_YEAR, le=MAX_YEAR)
    popularity: float | None = None
    require: _Names = Field([], description="A post must hold one of these.")
    exclude: _Names = Field([], description="A post must hold none of these.")
    meta: dict[str, Any] = {}


class Additions(BaseModel):
    """The entries to add or update."""

    model_config = ConfigDict(extra="forbid")

    entries: list[
        Annotated[CatalogEntry, BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)]
    ] = Field(min_length=1, max_length=_MAX_ADDED, fail_fast=True, description="Each is an object, or only its name.")
    replace: bool = Field(False, description="Replace known entries whole, and do not merge into them.")


class Edit(BaseModel):
    """The fields to change. Those that are left out stay."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: _Name | None = None
    type: _Name | None = None
    aliases: _Names = []
    year: int | None = Field(None, ge=-MAX_YEAR, le=MAX_YEAR)


class Listing(BaseModel):
    """One page of entries."""

    total: int = Field(description="All the catalog's entries, whatever the search.")
    matches: int | None = Field(description=f"The entries that fit the search. Past {_MAX_COUNTED:,}, it may be null.")
    entries: list[CatalogEntry]
    more: bool


class Added(BaseModel):
    """The entries that were sent, grouped by what happened to them."""

    added: list[CatalogEntry]
    updated: list[CatalogEntry]
    unchanged: list[CatalogEntry]


class Removed(BaseModel):
    """The entries that were removed."""

    removed: list[CatalogEntry]


def _records(entries: Iterable[Entry]) -> list[dict[str, Any]]:
    return [{name: getattr(entry, name) for name in CatalogEntry.model_fields} for entry in entries]


def _with_parsed_title(fields: dict[str, Any]) -> dict[str, Any]:
    """Read the name as in a list, where `Alien (1979)` has a year and `Matrix, The` is The Matrix."""
    title = parse_title(fields["name"])
    year = {"year": title.year} if title.year and fields.get("year") is None else {}
    return fields | {"name": title.name} | year


def _listing(catalog: Catalog, query: str, offset: int, limit: int) -> dict[str, Any]:
    """Return one page of the entries that fit the query, or of all entries if it is blank."""
    if query.strip():
        counted = max(offset + limit, _MAX_COUNTED)  # reading all that hold one letter would take seconds
        found = list(islice(search(catalog, query), counted + 1))
        entries, matches = found[offset:], len(found) if len(found) <= counted else None
    else:
        matcher = catalog.matcher()
        rows = np.delete(np.arange(matcher.first_rows[-1]), list(matcher.removed))
        entries = [matcher.entry(row) for row in rows[offset : offset + limit + 1].tolist()]
        matches = len(catalog)
    page = _records(entries[:limit])
    return {"total": len(catalog), "matches": matches, "entries": page, "more": len(entries) > limit}


def _new_entries(additions: Additions, default_kind: str | None) -> list[Entry]:
    """Build the entries to add. One that cannot be stored is a 422 error here, and not a conflict later."""
    try:
        entries = [
            Entry(**_with_parsed_title(dict(entry, id=entry.id or "", type=entry.type or default_kind or "")))
            for entry in additions.entries
        ]
        for entry in entries:
            pack_entry(entry)
    except NamedropError as error:
        raise HTTPException(422, str(error)) from error
    return entries


def _edited_fields(edit: Edit, default_kind: str | None) -> dict[str, Any]:
    """Return the fields to change. An invalid one is a 422 error here, and not a conflict later."""
    fields = edit.model_dump(exclude_unset=True)
    if "type" in fields:
        fields["type"] = edit.type or default_kind or ""
    try:
        fields = _with_parsed_title(fields) if edit.name else fields
        replace(Entry("any"), **fields)  # only to validate them
    except NamedropError as error:
        raise HTTPException(422, str(error)) from error
    return fields


def _remove(served: ServedCatalog, ids: list[str], names: list[str]) -> Response:
    if not ids and not names:
        raise HTTPException(422, "there is nothing to remove: add ?id=ID or ?name=NAME")
    try:
        return json_response({"removed": _records(served.remove(ids, names))})
    except RefusedChange as error:
        catalog = served.current
        matcher = catalog.matcher()
        are_known = all(map(catalog.get, ids)) and all(matcher.rows_named(name) or catalog.get(name) for name in names)
        raise HTTPException(409 if are_known else 404, str(error)) from error


@contextmanager
def _refusals() -> Iterator[None]:
    """Turn a refused change into a 404 or 409 error."""
    try:
        yield
    except RefusedChange as error:
        raise HTTPException(404 if isinstance(error, UnknownEntry) else 409, str(error)) from error


def catalog_routes(served: ServedCatalog) -> APIRouter:
    """Return the catalog's routes. They use files, so they are plain functions, which FastAPI runs in threads."""
    router = new_router("Catalog")

    @router.get("/catalog", response_model=Listing, summary="List or search entries")
    def list_entries(
        q: Annotated[str, Query(max_length=MAX_NAME_LENGTH, description="An id, or words of a name.")] = "",
        offset: Annotated[int, Query(ge=0, le=_MAX_OFFSET)] = 0,
        limit: Annotated[int, Query(ge=1, le=_MAX_PAGE_SIZE)] = 100,
    ) -> Response:
        served.refresh()
        return json_response(_listing(served.current, q, offset, limit))

    @router.get("/catalog.ndc", response_class=Response, summary="The catalog with all changes, as a compiled file")
    def download() -> Response:
        served.refresh()
        with tempfile.TemporaryDirectory() as folder:
            served.current.save(path := Path(folder, "catalog.ndc"))
            return Response(path.read_bytes(), media_type="application/octet-stream")

    @router.post("/catalog", response_model=Added, summary="Add or update entries, all or none")
    def add_entries(additions: Additions) -> Response:
        entries = _new_entries(additions, served.kind)
        with _refusals():
            changes = served.add(entries, overwrite=additions.replace)
        return json_response({outcome: _records(changed) for outcome, changed in changes._asdict().items()})

    @router.patch("/catalog", response_model=CatalogEntry, summary="Change some fields of one entry")
    def edit_entry(entry_id: _Id, edit: Edit) -> Response:
        fields = _edited_fields(edit, served.kind)
        with _refusals():
            return json_response(_records([served.edit(entry_id, fields)])[0])

    @router.post("/catalog/restore", response_model=CatalogEntry, summary="Undo the removal of one entry")
    def restore_entry(entry_id: _Id) -> Response:
        with _refusals():
            return json_response(_records([served.restore(entry_id)])[0])

    @router.delete("/catalog", response_model=Removed, summary="Remove entries by id or name, all or none")
    def remove_entries(
        ids: Annotated[list[str], Query(alias="id", default_factory=list)],
        names: Annotated[list[str], Query(alias="name", default_factory=list)],
    ) -> Response:
        return _remove(served, ids, names)

    @router.get("/catalog/{entry_id:path}", response_model=CatalogEntry, summary="One entry")
    def get_entry(entry_id: str) -> Response:
        served.refresh()
        if (entry := served.current.get(entry_id)) is None:
            raise HTTPException(404, str(UnknownEntry(entry_id)))
        return json_response(_records([entry])[0])

    @router.delete("/catalog/{entry_id:path}", response_model=Removed, summary="Remove one entry")
    def remove_entry(entry_id: str) -> Response:
        return _remove(served, [entry_id], [])

    return router
