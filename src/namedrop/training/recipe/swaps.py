"""Put other names into labelled posts, so that the context is learned and not the name."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from namedrop.labels.example import Example
from namedrop.text.span import Span


def with_swapped_names(example: Example, names: Mapping[str, Sequence[str]], rng: random.Random) -> Example:
    """Replace each span whose type has names, in the case and spacing that the post used."""
    text, spans, read = "", [], 0
    shifts = []
    for span in sorted(example.spans):
        text += example.text[read : span.start]
        surface = example.text[span.start : span.end]
        read = span.end
        if span.type in names and not text.endswith("@") and not surface.startswith("@"):
            is_joined = surface.startswith("#") or "#" in text.rsplit(" ", 1)[-1]
            name = rng.choice(names[span.type])
            name = "".join(filter(str.isalnum, name)) or name if is_joined else name
            name = (
                name.lower() if surface.islower() else name.upper() if surface.isupper() and len(surface) > 4 else name
            )
            surface = "#" * surface.startswith("#") + name
        spans.append(Span(len(text), len(text) + len(surface), span.type))
        text += surface
        shifts.append((read, len(text) - read))

    def moved(offset: int) -> int:
        return offset + next((shift for after, shift in reversed(shifts) if after <= offset), 0)

    unlabelled = tuple((moved(start), moved(end)) for start, end in example.unlabelled)
    return replace(example, text=text + example.text[read:], spans=tuple(spans), unlabelled=unlabelled)
