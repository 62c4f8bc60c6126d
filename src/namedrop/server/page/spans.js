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

// The "'s" of "Merkel's" and the "l'" of "l'Italie" are words of their own, so that the name can be picked alone.
const CLITIC = /(?=['’]s$)|(?<=^[dl]['’])/i;

export function wordsOf(text) {
  const words = [];
  let start = 0;
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    for (const part of segment.split(CLITIC)) {
      const end = start + length(part);
      if (isWordLike || /\p{Sc}|%/u.test(part)) words.push({ start, end });
      start = end;
    }
  }
  return words;
}

// Widens a stretch to whole words. A name may well be part of a hashtag, a handle or a word in a script without case.
export function snapped(text, { start, end }) {
  const isWhole = (word) => /^[^#@＃]*[\p{Cased}\d]/u.test(surface(text, { start: Math.max(word.start - 1, 0), end: word.end }));
  const words = wordsOf(text);
  const around = (at) => words.find((word) => word.start < at && at < word.end && isWhole(word));
  return { start: around(start)?.start ?? start, end: around(end)?.end ?? end };
}

function offsetOf(post, node, offset) {
  const before = new Range();
  before.setStart(post, 0);
  before.setEnd(node, offset);
  return length(before.toString());
}

// The part of the selection that lies in a post, without the spaces at its edges.
export function selectionIn(post) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(post)) return null;
  const chosen = selection.getRangeAt(0);
  const inside = new Range();
  inside.selectNodeContents(post);
  if (post.contains(chosen.startContainer)) inside.setStart(chosen.startContainer, chosen.startOffset);
  if (post.contains(chosen.endContainer)) inside.setEnd(chosen.endContainer, chosen.endOffset);
  const text = inside.toString();
  const start = offsetOf(post, inside.startContainer, inside.startOffset) + text.length - text.trimStart().length;
  return text.trim() ? { start, end: start + length(text.trim()) } : null;
}

// The word of a post that a click or a tap is on. Older browsers have only the second way to ask.
export function wordAt(post, { clientX, clientY }) {
  const caret = document.caretPositionFromPoint?.(clientX, clientY) ?? document.caretRangeFromPoint?.(clientX, clientY);
  const node = caret?.offsetNode ?? caret?.startContainer;
  if (!node || !post.contains(node)) return null;
  const at = offsetOf(post, node, caret.offset ?? caret.startOffset);
  return wordsOf(post.textContent).find(({ start, end }) => start <= at && at <= end) ?? null;
}
