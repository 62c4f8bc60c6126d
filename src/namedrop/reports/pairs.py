"""The pairs of names that share posts, as a table and as a graph."""

import re
from collections.abc import Collection, Iterator
from typing import BinaryIO
from xml.etree import ElementTree

import numpy as np

from namedrop.reports.counts import DECIMALS, first_in_post
from namedrop.reports.mentions import PATTERN_TIER, Mentions
from namedrop.reports.trends import together
from namedrop.results.cells import Cell

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NODE_FIELDS = {"label": "string", "type": "string", "entry_id": "string", "country": "string", "posts": "int"}


class Pairs:
    """Counts the posts that name both of two names. Reposts, dates, links and the like are left out."""

    header = ("name", "type", "id", "other_name", "other_type", "other_id", "posts", "jaccard")

    def __init__(self, source: Mentions, types: Collection[str] = ()) -> None:
        wanted = {kind.casefold() for kind in types}
        is_wanted = [
            name.tier != PATTERN_TIER and (not wanted or name.type.casefold() in wanted) for name in source.names
        ]
        named = first_in_post(source) & ~source.reposts[source.post] & np.array(is_wanted, np.bool_)[source.name]
        self._names = source.names
        self._posts: list[int] = np.bincount(source.name[named], minlength=len(source.names)).tolist()
        self._pairs = together(source.post[named], source.name[named])

    def rows(self) -> Iterator[list[Cell]]:
        """Yield the cells under `header`, with the most shared posts first."""
        for one, other, shared in self._edges():
            either = self._posts[one] + self._posts[other] - shared
            first, second = self._names[one], self._names[other]
            jaccard = round(shared / either, DECIMALS)
            yield [first.name, first.type, first.id, second.name, second.type, second.id, shared, jaccard]

    def write_graphml(self, file: BinaryIO) -> None:
        """Write an undirected graph, with the `label` and `weight` that Gephi looks for."""
        root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
        for name, kind in (_NODE_FIELDS | {"weight": "double"}).items():
            owner = "node" if name in _NODE_FIELDS else "edge"
            ElementTree.SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
        graph = ElementTree.SubElement(root, "graph", edgedefault="undirected")
        for at in np.union1d(self._pairs.one, self._pairs.other).tolist():
            label, kind, entry_id, _, country = self._names[at]
            node = ElementTree.SubElement(graph, "node", id=f"n{at}")
            for field, value in zip(_NODE_FIELDS, (label, kind, entry_id, country, self._posts[at]), strict=True):
                if value is not None:
                    ElementTree.SubElement(node, "data", key=field).text = _NOT_IN_XML.sub("\ufffd", str(value))
        for one, other, shared in self._edges():
            edge = ElementTree.SubElement(graph, "edge", source=f"n{one}", target=f"n{other}")
            ElementTree.SubElement(edge, "data", key="weight").text = str(shared)
        ElementTree.ElementTree(root).write(file, "utf-8", xml_declaration=True)

    def _edges(self) -> Iterator[tuple[int, int, int]]:
        ones, others, shared = (column.tolist() for column in self._pairs)
        return zip(ones, others, shared, strict=True)
