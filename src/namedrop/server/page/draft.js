// A span that is being added. Each change gives a new draft.

import { wordsOf } from "./spans.js";

// A draft over a stretch. The arrow keys move its head, a word, and with Shift it reaches from its anchor to there.
export function draftOver(text, { start, end }) {
  const words = wordsOf(text);
  const anchor = Math.max(words.findIndex((word) => word.end > start), 0);
  const head = Math.max(words.findLastIndex((word) => word.start < end), anchor);
  return { start, end, words, anchor, head, isTapped: false };
}

function between(draft, anchor, head) {
  const { words } = draft;
  return { ...draft, anchor, head, start: words[Math.min(anchor, head)].start, end: words[Math.max(anchor, head)].end };
}

export function moved(draft, step, extend) {
  if (!draft.words.length) return draft;
  const head = Math.max(0, Math.min(draft.words.length - 1, draft.head + step));
  return between(draft, extend ? draft.anchor : head, head);
}

// The first tap picks a word. A later one outside the draft reaches to that word, and one inside starts again.
export function tapped(draft, word) {
  const at = draft.words.findIndex(({ start }) => start === word.start);
  const [first, last] = [Math.min(draft.anchor, draft.head), Math.max(draft.anchor, draft.head)];
  const anchor = !draft.isTapped ? at : at < first ? last : at > last ? first : at;
  return between({ ...draft, isTapped: true }, anchor, at);
}

// The span that a draft stands for. Over another span it fixes that one, so it keeps its type and entry.
export function spanOf(draft, post, usualType) {
  const { start, end } = draft;
  const overlapped = [post.spans[post.focus], ...post.spans].filter((span) => span && span.start < end && start < span.end);
  const under = overlapped.toSorted((one, other) => (one.verdict === "reject") - (other.verdict === "reject"));
  const type = draft.type ?? under[0]?.type ?? usualType;
  return { start, end, type, entry: under.find((span) => span.type === type)?.entry ?? null };
}
