// A post's text and its spans. The service counts code points and JavaScript counts UTF-16, so all counting is here.

const length = (text) => Array.from(text).length;

export const surface = (text, { start, end }) => Array.from(text).slice(start, end).join("");

// Isolated, so that a right-to-left name does not reorder the sentence around it.
export const named = (text) => el("b", {}, el("bdi", {}, text));

export const titleOf = ({ name, year }) => [named(name), year ? ` (${year})` : null];

// Text nodes and marks. Of spans that overlap, the earliest in the list is drawn.
export function highlighted(text, spans, attributesOf) {
  const points = Array.from(text);
  const isTaken = new Uint8Array(points.length);
  const drawn = spans.filter(({ start, end }) => !isTaken.subarray(start, end).includes(1) && isTaken.fill(1, start, end));
  const parts = document.createDocumentFragment();
  let done = 0;
  for (const span of drawn.sort((one, other) => one.start - other.start)) {
    const attributes = { "data-label": span.type, ...attributesOf(span) };
    parts.append(points.slice(done, span.start).join(""), el("mark", attributes, points.slice(span.start, span.end).join("")));
    done = span.end;
  }
  parts.append(points.slice(done).join(""));
  return parts;
}

export function wordsOf(text) {
  const words = [];
  let start = 0;
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    const end = start + length(segment);
    if (isWordLike || /\p{Sc}|%/u.test(segment)) words.push({ start, end });
    start = end;
  }
  return words;
}

// The part of the selection that lies in a post, less the spaces at its edges.
export function selectionIn(post) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(post)) return null;
  const chosen = selection.getRangeAt(0);
  const [before, inside] = [new Range(), new Range()];
  inside.selectNodeContents(post);
  if (post.contains(chosen.startContainer)) inside.setStart(chosen.startContainer, chosen.startOffset);
  if (post.contains(chosen.endContainer)) inside.setEnd(chosen.endContainer, chosen.endOffset);
  before.setStart(post, 0);
  before.setEnd(inside.startContainer, inside.startOffset);
  const text = inside.toString();
  const start = length(before.toString()) + text.length - text.trimStart().length;
  return text.trim() ? { start, end: start + length(text.trim()) } : null;
}

const MATCHES = {
  full: "its name",
  main: "its main title",
  sub: "its subtitle",
  sequel: "its number in a series",
  alias: "an alias",
  abbreviation: "an abbreviation",
  typo: "its name, with a typo",
};

export const howMatched = (match) => `matched by ${MATCHES[match] ?? match}`;
