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

from namedrop.catalog.entry import MAX_NAME_LENGTH, Entry, pack_entry
from namedrop.catalog.sources.titles import parse_title
from namedrop.errors import NamedropError
from namedrop.server.routes.bodies import json_response, new_router
from namedrop.server.search import search
from namedrop.server.served_catalog import RefusedChange, ServedCatalog, UnknownEntry

_MOST_ADDED = 10_000
_MOST_COUNTED = 1_000
_EXAMPLE: dict[str, Any] = {"name": "Wicked", "type": "film", "year": 2024, "aliases": ["Wicked: Part One"]}

_Id = Annotated[str, Query(alias="id")]
_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
_Names = Annotated[list[_Name], Field(fail_fast=True)]


class CatalogEntry(BaseModel):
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
    year: int | None = Field(None, ge=-9999, le=9999)
    popularity: float | None = None
    require: _Names = Field([], description="A post must hold one of these.")
    exclude: _Names = Field([], description="A post must hold none of these.")
    meta: dict[str, Any] = {}


class Additions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    entries: list[
        Annotated[CatalogEntry, BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)]
    ] = Field(min_length=1, max_length=_MOST_ADDED, fail_fast=True, description="Each is an object, or only its name.")
    replace: bool = Field(False, description="Replace known entries whole, and do not merge into them.")


class Edit(BaseModel):
    """The fields to change. Those that are left out stay."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: _Name | None = None
    type: _Name | None = None
    aliases: _Names = []
    year: int | None = Field(None, ge=-9999, le=9999)


class Listing(BaseModel):
    total: int = Field(description="All the catalog's entries, whatever the search.")
    matches: int | None = Field(description=f"The entries that fit the search. Past {_MOST_COUNTED:,}, it may be null.")
    entries: list[CatalogEntry]
    more: bool


class Added(BaseModel):
    added: list[CatalogEntry]
    updated: list[CatalogEntry]
    unchanged: list[CatalogEntry]


class Removed(BaseModel):
    removed: list[CatalogEntry]


def _records(entries: Iterable[Entry]) -> list[dict[str, Any]]:
    return [{name: getattr(entry, name) for name in CatalogEntry.model_fields} for entry in entries]


def _with_title_read(fields: dict[str, Any]) -> dict[str, Any]:
    """Read the name as in a list, where `Alien (1979)` has a year and `Matrix, The` is The Matrix."""
    title = parse_title(fields["name"])
    year = {"year": title.year} if title.year and fields.get("year") is None else {}
    return fields | {"name": title.name} | year


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except RefusedChange as error:
        raise HTTPException(404 if isinstance(error, UnknownEntry) else 409, str(error)) from error


def catalog_routes(served: ServedCatalog) -> APIRouter:
    """These read and write files, so they are plain functions, which FastAPI runs in threads."""
    router = new_router("Catalog")

    @router.get("/catalog", response_model=Listing, summary="List or search entries")
    def list_entries(
        q: Annotated[str, Query(max_length=MAX_NAME_LENGTH, description="An id, or words of a name.")] = "",
        offset: Annotated[int, Query(ge=0, le=1 << 31)] = 0,
        limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
    ) -> Response:
        served.refresh()
        catalog = served.current
        if q.strip():
            most = max(offset + limit, _MOST_COUNTED)  # reading all that hold one letter would take seconds
            found = list(islice(search(catalog, q), most + 1))
            entries, matches = found[offset:], len(found) if len(found) <= most else None
        else:
            matcher = catalog.matcher()
            rows = np.delete(np.arange(matcher.first_rows[-1]), list(matcher.removed))
            entries = [matcher.entry(row) for row in rows[offset : offset + limit + 1].tolist()]
            matches = len(catalog)
        page = {"entries": _records(entries[:limit]), "more": len(entries) > limit}
        return json_response({"total": len(catalog), "matches": matches} | page)

    @router.get("/catalog.ndc", response_class=Response, summary="The catalog with all changes, as a compiled file")
    def download() -> Response:
        served.refresh()
        with tempfile.TemporaryDirectory() as folder:
            served.current.save(path := Path(folder, "catalog.ndc"))
            return Response(path.read_bytes(), media_type="application/octet-stream")

    @router.post("/catalog", response_model=Added, summary="Add or update entries, all or none")
    def add_entries(additions: Additions) -> Response:
        try:
            entries = [
                Entry(**_with_title_read(dict(entry, id=entry.id or "", type=entry.type or served.kind or "")))
                for entry in additions.entries
            ]
            for entry in entries:
                pack_entry(entry)  # what cannot be stored is a wrong field, and no conflict
        except NamedropError as error:
            raise HTTPException(422, str(error)) from error
        with _refusals():
            changes = served.add(entries, overwrite=additions.replace)
        return json_response({outcome: _records(changed) for outcome, changed in changes._asdict().items()})

    @router.patch("/catalog", response_model=CatalogEntry, summary="Change some fields of one entry")
    def edit_entry(entry_id: _Id, edit: Edit) -> Response:
        fields = edit.model_dump(exclude_unset=True)
        if "type" in fields:
            fields["type"] = edit.type or served.kind or ""
        try:
            fields = _with_title_read(fields) if edit.name else fields
            replace(Entry("any"), **fields)  # a wrong field is no conflict
        except NamedropError as error:
            raise HTTPException(422, str(error)) from error
        with _refusals():
            return json_response(_records([served.edit(entry_id, fields)])[0])

    @router.post("/catalog/restore", response_model=CatalogEntry, summary="Take back the removal of one entry")
    def restore_entry(entry_id: _Id) -> Response:
        with _refusals():
            return json_response(_records([served.restore(entry_id)])[0])

    @router.delete("/catalog", response_model=Removed, summary="Remove entries by id or name, all or none")
    def remove_entries(
        ids: Annotated[list[str], Query(alias="id", default_factory=list)],
        names: Annotated[list[str], Query(alias="name", default_factory=list)],
    ) -> Response:
        if not ids and not names:
            raise HTTPException(422, "there is nothing to remove: add ?id=ID or ?name=NAME")
        try:
            return json_response({"removed": _records(served.remove(ids, names))})
        except RefusedChange as error:
            catalog = served.current
            matcher = catalog.matcher()
            are_known = all(map(catalog.get, ids)) and all(matcher.rows_named(n) or catalog.get(n) for n in names)
            raise HTTPException(409 if are_known else 404, str(error)) from error

    @router.get("/catalog/{entry_id:path}", response_model=CatalogEntry, summary="One entry")
    def get_entry(entry_id: str) -> Response:
        served.refresh()
        if (entry := served.current.get(entry_id)) is None:
            raise HTTPException(404, str(UnknownEntry(entry_id)))
        return json_response(_records([entry])[0])

    @router.delete("/catalog/{entry_id:path}", response_model=Removed, summary="Remove one entry")
    def remove_entry(entry_id: str) -> Response:
        return remove_entries([entry_id], [])

    return router
