"""JSON records with spans (namedrop's own, Prodigy's, Label Studio's and similar ones), or with tagged tokens."""

import json
import re
from collections.abc import Iterator
from typing import Any

from namedrop.catalog.candidate import MATCHES
from namedrop.catalog.kinds import ANY_NAME
from namedrop.labels.conll import tagged_draft
from namedrop.labels.repairs import Draft, LabelError, Mark, Repairs

FORMAT_VERSION = 1
"""Of the labels that the review page writes."""

_SPAN_LISTS = ("entities", "spans", "label", "labels", "annotations")
_TAG_LISTS = ("ner_tags", "tags", "labels")
_DOCCANO_KEYS = ("Comments", "annotation_approver")
_VERDICTS = {"accept": True, "reject": False}
_SPACE = re.compile(r"\s*")
_ARRAY = re.compile(r"\s*\[")

Record = dict[str, Any]


def json_records(text: str) -> Iterator[tuple[int, Any]]:
    """Yield the values in JSON Lines or in one array, each with the line that it starts on."""
    decode = json.JSONDecoder().raw_decode
    opening = _ARRAY.match(text)
    position, line, counted = opening.end() if opening else 0, 1, 0
    while (position := _past_space(text, position)) < len(text):
        line += text.count("\n", counted, position)
        counted = position
        if opening and text[position] == "]" and _past_space(text, position + 1) == len(text):
            return
        try:
            value, position = decode(text, position)
        except json.JSONDecodeError as error:
            at = error.lineno if opening else line
            raise LabelError(f"this is not valid JSON ({error.msg}): fix or remove the record", at) from error
        except (ValueError, RecursionError) as error:
            raise LabelError("this JSON is too deep or holds too long a number: remove the record", line) from error
        yield line, value
        if opening:
            position = _past_space(text, position)
            position += text.startswith(",", position)
    if opening:
        raise LabelError("the JSON array has no end: export the file again", line)


def _past_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def holds_labels(record: Any) -> bool:
    """Tell whether a record has a place for labels, even an empty one, and so is more than a post."""
    return not isinstance(record, dict) or (
        any(key in record for key in ("entities", "spans", "answer", "annotation_id", "completions"))
        or _tag_list(record) is not None
        or _span_list(record) is not None
    )


def record_draft(record: Any, repairs: Repairs) -> Draft | None:
    """Read one record in any of the formats, or return None if its labeller skipped the post."""
    if not isinstance(record, dict):
        raise LabelError('this is not a JSON object: write {"text": ..., "entities": [...]}')
    if isinstance(record.get("data"), dict) and "text" not in record:
        draft = _label_studio(record)
    elif "answer" in record:
        draft = _prodigy(record)
    elif (tags := _tag_list(record)) is not None:
        draft = _tagged(record["tokens"], tags, repairs)
    else:
        draft = _plain(record)
    if draft is None:
        repairs["skipped or unanswered tasks left out"] += 1
    return draft


def _plain(record: Record) -> Draft:
    version, complete = record.get("format", FORMAT_VERSION), record.get("complete", True)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise LabelError("these labels come from a newer namedrop: upgrade namedrop")
    if not isinstance(complete, bool):
        raise LabelError('"complete" is neither true nor false: write one of them, with no quotes')
    marks = [mark for span in _span_list(record) or () for mark in _marks(span)]
    post_id = str(record["id"]) if "entities" in record and record.get("id") is not None else None
    return Draft(_text(record, marks), marks, complete, post_id, in_utf16=_is_from_doccano(record))


def _is_from_doccano(record: Record) -> bool:
    spans = _span_list(record) or ()
    has_its_spans = any(isinstance(span, dict) and "start_offset" in span for span in spans)
    return has_its_spans or any(key in record for key in _DOCCANO_KEYS) or ("id" in record and "label" in record)


def _tagged(tokens: list[Any], tags: list[Any], repairs: Repairs) -> Draft:
    if not all(isinstance(token, str) for token in tokens):
        raise LabelError('a token is not text: write "tokens" as a list of strings')
    if any(not isinstance(tag, str) or (tag.isdecimal() and tag != "0") for tag in tags):
        raise LabelError("the tags are numbers, whose meaning the file does not give: write names such as B-PER and O")
    if len(tokens) != len(tags):
        raise LabelError(f"there are {len(tokens):,} tokens and {len(tags):,} tags: give each token one tag")
    return tagged_draft(tokens, tags, repairs)


def _prodigy(task: Record) -> Draft | None:
    """Read a Prodigy task. It either shows a whole post to correct, or asks yes or no about the spans that it shows."""
    if task["answer"] == "ignore":
        return None
    accepted, spans = _verdict(task["answer"]), _objects(task.get("spans"))
    view = task.get("_view_id")
    asks = view == "ner" or (view is None and (not accepted or any("answer" in span for span in spans)))
    if not (asks and spans):
        marks = [mark for span in spans for mark in _marks(span)]
        return Draft(_text(task, marks), marks) if accepted else None
    answers = ((span, span.get("answer", task["answer"])) for span in spans)
    marks = [mark for span, answer in answers if answer != "ignore" for mark in _marks(span | {"verdict": answer})]
    return Draft(_text(task, marks), marks, complete=False, adds=True)


def _label_studio(task: Record) -> Draft | None:
    """Read a Label Studio task's annotation that is marked as the ground truth, or else its latest."""
    annotations = _objects(task.get("annotations") or task.get("completions"))
    done = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not done:
        return None
    chosen = max(reversed(done), key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at", ""))))
    regions = (result.get("value") for result in _objects(chosen.get("result")) if result.get("type") == "labels")
    marks = [mark for region in regions for mark in _marks(region)]
    return Draft(_text(task["data"], marks, named_freely=True), marks)


def _tag_list(record: Record) -> list[Any] | None:
    """Return the tags of the record's tokens. A text with spans is preferred, since it keeps the post's spacing."""
    if not isinstance(record.get("tokens"), list):
        return None
    for key in _TAG_LISTS:
        if isinstance(tags := record.get(key), list) and all(isinstance(tag, str | int | float) for tag in tags):
            rest = {name: value for name, value in record.items() if name != key or not tags}
            return None if "text" in record and _span_list(rest) is not None else tags
    return None


def _span_list(record: Record) -> list[Any] | None:
    for key in _SPAN_LISTS:
        if isinstance(spans := record.get(key), list) and not any(isinstance(span, str) for span in spans):
            return spans
    # Label Studio's short export lists them under a name of the user's choosing.
    lists = (value for value in record.values() if isinstance(value, list) and value)
    found = next((spans for spans in lists if isinstance(spans[0], dict) and "labels" in spans[0]), None)
    # Spans in a shape that is not understood must not pass for a post without entities.
    odd = found or record.get("entities") or record.get("spans") or None
    if odd is not None and not isinstance(odd, list):
        raise LabelError('the spans are not a list: write "entities": [{"start": 0, "end": 4, "type": "PERSON"}]')
    return odd


def _text(fields: Record, marks: list[Mark], *, named_freely: bool = False) -> str:
    if isinstance(text := fields.get("text"), str):
        return text
    if named_freely or "annotation_id" in fields:
        texts = [value for key, value in fields.items() if isinstance(value, str) and not key.endswith("ated_at")]
        fitting = [text for text in texts if all((mark.surface or "") in text for mark in marks)]
        if texts:
            return max(fitting or texts, key=len)
    raise LabelError('the record has no "text": add the post\'s text under that name')


def _marks(span: Any) -> list[Mark]:
    if isinstance(span, list):
        span = dict(zip(("start", "end", "type"), span, strict=False))
    if not isinstance(span, dict):
        raise LabelError('a span is not an object: write {"start": 0, "end": 4, "type": "PERSON"}')
    start, end = (_offset(span.get(edge, span.get(f"{edge}_offset"))) for edge in ("start", "end"))
    match = span.get("match") or ("full" if span.get("entry") else None)
    if match is not None and match not in MATCHES:
        raise LabelError(f"the match {str(match)[:40]!r} is unknown: write one of {', '.join(MATCHES)}")
    named = span.get("labels") or span.get("label") or span.get("type") or (match and ANY_NAME)
    types: list[Any] = named if isinstance(named, list) else [named]
    if not all(isinstance(name, str) and name.strip() for name in types):
        raise LabelError(f'the span {start}-{end} has no type: give it a "type" or "label" that is text')
    surface = span["text"] if isinstance(span.get("text"), str) and span["text"] else None
    accepted = _verdict(span.get("verdict") or "accept")
    entry = span["entry"] if isinstance(span.get("entry"), dict) else None
    return [Mark(start, end, name.strip(), surface, accepted, match, entry, bool(span.get("added"))) for name in types]


def _offset(value: Any) -> int:
    """Spreadsheets and data frames turn whole numbers into 4.0 and "4"."""
    if found := re.fullmatch(r"(-?[0-9]{1,12})(?:\.0+)?", str(value)):
        return int(found[1])
    raise LabelError(f'a span\'s "start" or "end" is {str(value)[:40]!r}: write a whole number')


def _verdict(value: Any) -> bool:
    if not isinstance(value, str) or value not in _VERDICTS:
        raise LabelError(f'the verdict {str(value)[:40]!r} is unknown: write "accept" or "reject"')
    return _VERDICTS[value]


def _objects(value: Any) -> list[Record]:
    if value is not None and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise LabelError("the spans or annotations are not a list of objects: export the file again")
    return value or []
