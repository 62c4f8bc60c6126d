// Posts as they are typed, with what became of every catalog candidate.

import { byId, call, latest, reporting } from "./service.js";
import { highlighted, named, selectionIn, snapped, surface, titleOf } from "./spans.js";

const MOST_POSTS = 200;
const MOST_REASONS = 50;

function whyNot(candidate, entities, threshold) {
  const rival = entities.find(({ start, end, entry }) => entry && start < candidate.end && candidate.start < end);
  if (candidate.outcome === "in address") return "it is part of a link or an email address";
  if (candidate.outcome === "overlap") {
    return rival ? ["it overlaps a better mention, ", titleOf(rival.entry), `, ${rival.type}`] : "it overlaps a better mention";
  }
  const digits = candidate.score.toFixed(2) === threshold.toFixed(2) ? 4 : 2;
  return `its score in this context, ${candidate.score.toFixed(digits)}, is under the threshold of ${threshold.toFixed(2)}`;
}

function weighed({ reasons_for: pros, reasons_against: cons }) {
  return [pros.length ? `. For: ${pros.join("; ")}` : "", cons.length ? `. Against: ${cons.join("; ")}` : ""];
}

function reason(candidate, entities, threshold) {
  const { text, type, score, match, entry, alternatives, outcome } = candidate;
  const isAccepted = outcome === "accepted";
  const others = alternatives ? `, ahead of ${counted(alternatives.length, "namesake")}` : "";
  const why = isAccepted ? `score ${score.toFixed(2)}, ${howMatched(match)}${others}` : whyNot(candidate, entities, threshold);
  return el(
    "li",
    {},
    el("span", { class: isAccepted ? "outcome accepted" : "outcome" }, isAccepted ? "Found" : "Rejected"),
    el("span", {}, named(text), " as ", titleOf(entry), `, ${type}: `, why, weighed(candidate)),
  );
}

function result({ text, entities, candidates }, threshold) {
  const spans = [...entities, ...candidates.filter(({ outcome }) => outcome !== "accepted")];
  const marks = highlighted(text, spans, ({ entry, outcome, score }) => ({
    class: outcome ? "missed" : entry ? "mention" : null,
    title: `${entry ? `${entry.name}, ` : ""}score ${score.toFixed(2)}`,
  }));
  const post = el("p", { class: "post", dir: directionOf(text), mouseup: () => offerName(post, text) }, marks);
  const reasons = candidates.slice(0, MOST_REASONS).map((candidate) => reason(candidate, entities, threshold));
  const rest = candidates.length > MOST_REASONS && el("li", {}, `and ${number(candidates.length - MOST_REASONS)} more`);
  return el("li", {}, post, el("ul", { class: "reasons" }, reasons, rest));
}

function offerName(post, text) {
  const span = selectionIn(post);
  const form = byId("add");
  if (span && !form.classList.contains("editing")) form.elements.name.value = surface(text, snapped(text, span));
}

// The posts outlast a reload, but not the tab.
function keepPosts() {
  byId("posts").value = sessionStorage.getItem("posts") ?? byId("posts").value;
  byId("posts").addEventListener("input", () => {
    try {
      sessionStorage.setItem("posts", byId("posts").value);
    } catch {
      sessionStorage.removeItem("posts"); // they are too many to keep, and an older version would mislead
    }
  });
}

// Returns a function that tags the posts again.
export function startTry(settings) {
  keepPosts();
  const slider = byId("threshold");
  slider.value = settings.mention_threshold;
  let chosen = null; // until the slider moves, the service's own thresholds hold

  const tag = latest(async () => {
    const lines = byId("posts").value.split("\n").filter((line) => line.trim());
    const threshold = chosen ?? settings.mention_threshold;
    byId("threshold-shown").value = threshold.toFixed(2);
    const task = byId("task").querySelector(":checked").value;
    const query = { explain: true, ...(chosen !== null && { threshold }) };
    const { results } = await call("POST", `${task}/batch`, query, { posts: lines.slice(0, MOST_POSTS) });
    const entities = results.flatMap((each) => each.entities);
    const mentions = entities.filter(({ entry }) => entry).length;
    const posts = lines.length > MOST_POSTS ? `The first ${MOST_POSTS} of ${number(lines.length)} posts` : counted(lines.length, "post");
    const others = task === "tag" ? ` · ${counted(entities.length - mentions, "other span")}` : "";
    fill(byId("summary"), lines.length ? `${posts} · ${counted(mentions, "catalog mention")}${others}` : "Highlights appear here as you type.");
    fill(byId("results"), results.map((each) => result(each, threshold)));
  });

  slider.addEventListener("input", () => (chosen = slider.valueAsNumber));
  for (const id of ["posts", "task", "threshold"]) byId(id).addEventListener("input", reporting(tag));
  return tag;
}
