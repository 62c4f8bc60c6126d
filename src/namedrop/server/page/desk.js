// What the review shows of one post: its text, the question and the buttons.

import { byId } from "./service.js";
import { highlighted, named, surface, titleOf } from "./spans.js";

const DONE = { accept: "Accepted", reject: "Rejected", skip: "Skipped", add: "Added", pass: "Skipped", complete: "Completed" };

const ask = (...parts) => el("h2", {}, ...parts);
const keys = (...names) => names.map((name) => [el("kbd", {}, name), " "]);

function meaning({ type, entry }) {
  if (entry?.id) return [`the ${type} `, titleOf(entry)];
  return [/^[aeio]/i.test(type) ? "an " : "a ", named(type), entry && " that is not in the catalog"];
}

// A step in words, from its action, its post's id and text, and any span.
export function described({ action, id, text, span }) {
  return span ? [`${DONE[action]} `, named(surface(text, span)), " as ", ...meaning(span)] : [`${DONE[action]} post ${id}`];
}

export function askAbout({ post, total }) {
  if (!post) return [ask(total ? "All done" : "There are no spans here"), quiet("Choose another order to go on, or give the labels to namedrop evaluate or train.")];
  const span = post.spans[post.focus];
  if (!span) return [ask("Is a name missing?"), quiet("Add it, or complete the post to record that none is.")];
  const facts = span.score === null ? ["added by you"] : [`score ${span.score.toFixed(2)}`, span.entry && howMatched(span.match), DONE[span.verdict]?.toLowerCase()];
  const others = post.spans.length > 1 && [` · span ${post.focus + 1} of ${post.spans.length} `, ...keys("←", "→")];
  return [ask("Is ", named(surface(post.text, span)), " ", meaning(span), "?"), quiet(facts.filter(Boolean).join(" · "), others)];
}

export function askToAdd(post, span, types, retype) {
  const chips = types.map((type) => el("button", { type: "button", "aria-pressed": `${type === span.type}`, click: () => retype(type) }, type));
  const byKeys = el("span", { class: "keys" }, " Or ", keys("←", "→"), "with ", keys("Shift"), "for several, and ", keys("↑", "↓"), "for the type.");
  return [ask("Add ", named(surface(post.text, span)), " as ", meaning(span)), quiet("Pick the first word, and then the last.", byKeys), el("div", { class: "chips" }, chips)];
}

export function showPost(post, current, onSpan) {
  // Of spans that overlap, the one that counts is drawn: a film and not its WORK, and anything but a rejected one.
  const claim = (span) => (span === current ? 0 : span.verdict === "reject" ? 3 : span.match ? 1 : 2);
  const spans = [...new Set([current, ...(post?.spans ?? [])])].filter(Boolean).sort((one, other) => claim(one) - claim(other));
  const marks = highlighted(post?.text ?? "", spans, (span) => ({
    class: [(span.match || span.entry) && "mention", span.verdict, span === current && "focus"].filter(Boolean).join(" "),
    click: () => onSpan(post.spans.indexOf(span)),
  }));
  const shown = Object.assign(fill(byId("post"), marks), { hidden: !post, dir: directionOf(post?.text ?? "") });

  // Only the post scrolls. `scrollIntoView` would move the page too, and the buttons with it.
  const [box, focus] = [shown, shown.querySelector(".focus")].map((node) => node?.getBoundingClientRect());
  if (focus && (focus.top < box.top || focus.bottom > box.bottom)) shown.scrollTop += focus.top - box.top - box.height / 3;
}

export function showAbout({ post, revisit }, resume) {
  const facts = post && [
    `Post ${post.id}`,
    post.author,
    post.created_at && `${date(post.created_at.slice(0, 16).replace("T", " "))} UTC`,
    post.copies > 1 && `${number(post.copies)} posts have this text`,
  ];
  const place = revisit && `${revisit.among === "skipped" ? "Skipped" : "Steps back"}: ${number(revisit.number + 1)} of ${number(revisit.total)}`;
  const way = revisit && el("button", { type: "button", class: "action", "aria-keyshortcuts": "Escape", click: resume }, `${place} · Resume`);
  fill(byId("about"), (facts ?? []).filter(Boolean).map((fact) => el("bdi", {}, fact)), way);
}

export function showActions(actions) {
  const button = ({ key, shown, label, style, hint, run }) =>
    el(
      "button",
      { type: "button", class: `button ${style ?? ""}`, title: hint ?? null, "aria-keyshortcuts": key, ...(run ? { click: run } : { disabled: "" }) },
      el("kbd", { "aria-hidden": "true" }, shown ?? key),
      label,
    );
  fill(byId("actions"), actions.map(button));
}
