// Judging spans by keyboard. The service keeps the place, so this holds only what is on show.

import { showProgress } from "./progress.js";
import { byId, call, reporting } from "./service.js";
import { highlighted, howMatched, named, selectionIn, surface, wordsOf } from "./spans.js";

const DONE = { accept: "Accepted", reject: "Rejected", skip: "Skipped", add: "Added" };

let types = [];
let view = { post: null };
let draft = null; // the span being added, and the word that its selection grows from
let lastType = null;
let isBusy = false;

const order = () => byId("order").querySelector(":checked").value;
const focused = () => view.post?.spans[view.post.focus];

// A key pressed before the next post is drawn would judge it unseen, so it does nothing.
const load = reporting(async (method, path, step, note) => {
  if (isBusy) return;
  const controls = [byId("order"), byId("scope")];
  const choice = { order: order(), scope: byId("scope").value };
  isBusy = true;
  for (const control of controls) control.disabled = true;
  try {
    view = await call(method, path, choice, step);
  } finally {
    isBusy = false;
    for (const control of controls) control.disabled = false;
    byId("scope").disabled = choice.order === "file";
  }
  localStorage.setItem("review", JSON.stringify(choice));
  draft = null;
  if (note) fill(byId("last"), note);
  showProgress(view, choice.order === "file" ? "post" : "span");
  draw();
});

function save(action, span) {
  const note = span
    ? [`${DONE[action]} `, named(surface(view.post.text, span)), ` as ${span.type}`]
    : `${action === "pass" ? "Skipped" : "Completed"} post ${view.post.id}`;
  if (action === "add") lastType = span.type;
  const place = span && { start: span.start, end: span.end, type: span.type };
  load("POST", "review", { post: view.post.key, action, span: place }, note);
}

function focusOn(at) {
  const count = view.post.spans.length;
  if (count) view.post.focus = (at + count) % count;
  draw();
}

function startAdding(selected) {
  const words = wordsOf(view.post.text);
  const near = selected ?? focused() ?? words[0];
  if (!near) return;
  const anchor = Math.max(words.findIndex(({ end }) => end > near.start), 0);
  const head = Math.max(words.findLastIndex(({ start }) => start < near.end), anchor);
  const type = draft?.type ?? lastType ?? focused()?.type ?? types[0];
  setDraft({ start: near.start, end: near.end, type, words, anchor, head });
}

function setDraft(next) {
  draft = next;
  draw();
}

function moveDraft(step, extend) {
  const { words } = draft;
  if (!words.length) return;
  const head = Math.max(0, Math.min(words.length - 1, draft.head + step));
  const anchor = extend ? draft.anchor : head;
  setDraft({ ...draft, anchor, head, start: words[Math.min(anchor, head)].start, end: words[Math.max(anchor, head)].end });
}

function retype(type) {
  setDraft({ ...draft, type });
}

// Each button with its key. One with no `run` cannot be used now.
function actions() {
  const { post } = view;
  const span = focused();
  if (draft) {
    return [
      { key: "Enter", label: "Add the span", style: "accept", run: () => save("add", draft) },
      { key: "Escape", shown: "Esc", label: "Cancel", run: () => setDraft(null) },
    ];
  }
  const skipPost = { label: "Skip post", run: post && (() => save("pass")) };
  const skip = order() === "file" ? skipPost : { label: "Skip", run: span && (() => save("skip", span)) };
  return [
    { key: "A", label: "Accept", style: "accept", run: span && (() => save("accept", span)) },
    { key: "R", label: "Reject", style: "reject", run: span && (() => save("reject", span)) },
    { key: "S", ...skip },
    { key: "N", label: "Add a span", run: post && (() => startAdding()) },
    { key: "C", label: "Complete", hint: "Accept the remaining spans, and record that none is missing", run: post && (() => save("complete")) },
    { key: "U", label: "Undo", style: "apart", run: view.can_undo && (() => load("POST", "review/undo", undefined, "Undid the last step")) },
  ];
}

function question() {
  const { post, total } = view;
  const ask = (...parts) => el("h2", {}, ...parts);
  const keys = (...names) => names.map((name) => [el("kbd", {}, name), " "]);
  if (!post) return [ask(total ? "All done" : "There are no spans here"), quiet("Choose another order to go on, or give the labels to namedrop evaluate or train.")];
  if (draft) {
    const chips = types.map((type) => el("button", { type: "button", "aria-pressed": `${type === draft.type}`, click: () => retype(type) }, type));
    const help = quiet(keys("←", "→"), "pick a word, with ", keys("Shift"), "several · ", keys("↑", "↓"), "pick the type");
    return [ask("Add ", named(surface(post.text, draft)), ` as ${draft.type}`), help, el("div", { class: "chips" }, chips)];
  }
  const span = focused();
  if (!span) return [ask("Is a name missing?"), quiet("Add it, or complete the post to record that none is.")];
  const facts = [span.score === null ? "added by you" : `score ${span.score.toFixed(2)}`];
  if (span.entry) facts.push(howMatched(span.match));
  if (span.verdict) facts.push(DONE[span.verdict].toLowerCase());
  const others = post.spans.length > 1 && [` · span ${post.focus + 1} of ${post.spans.length} `, keys("←", "→")];
  const meaning = span.entry ? [` the ${span.type} `, named(span.entry.name)] : [` ${/^[aeio]/i.test(span.type) ? "an" : "a"} `, named(span.type)];
  return [ask("Is ", named(surface(post.text, span)), ...meaning, "?"), quiet(facts.join(" · "), others)];
}

function draw() {
  const { post } = view;
  const current = draft ?? focused();
  const standing = (post?.spans ?? []).toSorted((one, other) => (one.verdict === "reject") - (other.verdict === "reject"));
  const marks = highlighted(post?.text ?? "", current ? [current, ...standing] : standing, (span) => ({
    class: [span.match && "mention", span.verdict, span === current && "focus"].filter(Boolean).join(" "),
    click: () => draft || focusOn(post.spans.indexOf(span)),
  }));
  const about = post && [
    `Post ${post.id}`,
    post.author,
    post.created_at && `${date(post.created_at.slice(0, 16).replace("T", " "))} UTC`,
    post.copies > 1 && `${number(post.copies)} posts have this text`,
  ];
  const buttons = actions().map(({ key, shown, label, style, hint, run }) =>
    el(
      "button",
      { type: "button", class: `button ${style ?? ""}`, title: hint ?? null, "aria-keyshortcuts": key, ...(run ? { click: run } : { disabled: "" }) },
      el("kbd", { "aria-hidden": "true" }, shown ?? key),
      label,
    ),
  );
  fill(byId("about"), (about ?? []).filter(Boolean).map((fact) => el("bdi", {}, fact)));
  fill(byId("post"), marks).hidden = !post;
  fill(byId("question"), ...question());
  fill(byId("actions"), buttons);
  byId("post").querySelector(".focus")?.scrollIntoView({ block: "nearest" });
  byId("desk").focus({ preventScroll: true });
}

function onKey(event) {
  const { target, key } = event;
  if (byId("review").hidden || event.ctrlKey || event.metaKey || event.altKey || target.closest("select, dialog")) return;
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  if ((across || down) && target.closest("input")) return;
  if (across && view.post) {
    const step = byId("post").matches(":dir(rtl)") ? -across : across;
    if (draft) moveDraft(step, event.shiftKey);
    else focusOn((view.post.focus ?? Math.min(-step, 0)) + step);
  } else if (down && draft) {
    retype(types.at((types.indexOf(draft.type) + down) % types.length));
  } else {
    // On a keyboard with no Latin letters, the key's place counts.
    const name = /^[ -~]+$/.test(key) ? key : event.code.replace("Key", "");
    const action = actions().find((each) => each.key.toLowerCase() === name.toLowerCase());
    if (!action?.run || event.repeat || (key === "Enter" && target.closest("button, a"))) return;
    action.run();
  }
  event.preventDefault();
}

function scopeMenu(scopes) {
  const groups = Object.groupBy(scopes, ({ scope }) => (scope.includes(":") ? scope.split(":")[0] : "wide"));
  const options = (group) => group.map(({ scope, name, spans }) => el("option", { value: scope }, `${name} · ${number(spans)}`));
  const labelled = (label, group) => group && el("optgroup", { label }, options(group));
  return [options(groups.wide), labelled("Types", groups.type), labelled("Entries", groups.entry)];
}

export async function startReview() {
  const options = await call("GET", "review/options");
  const before = JSON.parse(localStorage.getItem("review")) ?? {};
  types = options.types;
  fill(byId("scope"), scopeMenu(options.scopes)).value = [before.scope, "catalog", "all"].find((wanted) =>
    options.scopes.some(({ scope }) => scope === wanted),
  );
  for (const radio of byId("order").elements) radio.checked ||= radio.value === before.order;
  fill(byId("files"), "Reviewing ", el("bdi", {}, options.results), ". Each judgement is saved at once in ", el("bdi", {}, options.labels));

  for (const id of ["order", "scope"]) byId(id).addEventListener("change", () => load("GET", "review"));
  addEventListener("keydown", onKey);
  addEventListener("mouseup", () => {
    const selected = view.post && selectionIn(byId("post"));
    if (!selected) return;
    getSelection().removeAllRanges();
    startAdding(selected);
  });
  await load("GET", "review");
}
