// What the keys and buttons of a review do. The service keeps the place, so this holds only what is on show.

import { askAbout, askToAdd, described, showAbout, showActions, showPost } from "./desk.js";
import { draftOver, moved, spanOf, tapped } from "./draft.js";
import { pickEntry } from "./picker.js";
import { showProgress } from "./progress.js";
import { chosenQueue, startQueueControls } from "./queue-controls.js";
import { byId, call, reporting } from "./service.js";
import { selectionIn, snapped, surface, wordAt, wordsOf } from "./spans.js";

let options = null;
let view = { post: null, total: 0, done: 0 };
let draft = null;
let lastType = null;
let isBusy = false;

const focused = () => view.post?.spans[view.post.focus];
const isMention = ({ type, entry }) => Boolean(entry) || options.kinds.includes(type);
const drafted = () => spanOf(draft, view.post, lastType ?? focused()?.type ?? options.types[0]);

// A key pressed before the next post is drawn would judge it unseen, so it does nothing.
const load = reporting(async (method, path, { query, step, note } = {}) => {
  if (isBusy) return;
  isBusy = true;
  let queue = chosenQueue();
  try {
    view = await call(method, path, { ...queue, ...query }, step);
    if (note || view.undone) fill(byId("last"), ...(note ?? ["Undid: ", ...described(view.undone)]));
    // Another order or scope may have been chosen meanwhile.
    while (JSON.stringify(queue) !== JSON.stringify(chosenQueue())) view = await call("GET", "review", (queue = chosenQueue()));
    draft = null;
  } finally {
    isBusy = false;
    draw();
  }
});

const resume = () => load("GET", "review");

function revisit(among) {
  load("GET", "review/revisit", { query: { among, number: view.revisit?.among === among ? view.revisit.number + 1 : 0 } });
}

function save(action, span) {
  const { key, id, text } = view.post;
  const step = { post: key, action, span: span && { start: span.start, end: span.end, type: span.type } };
  if (action === "add") {
    step.entry = span.entry;
    lastType = span.type;
  }
  load("POST", "review", { step, note: described({ action, id, text, span }) });
}

function addWithEntry(span) {
  if (isBusy) return;
  const onPick = ({ type, id, name, year }) => save("add", { ...span, type, entry: { id, name, year } });
  pickEntry(surface(view.post.text, span), span, isMention(span), onPick);
}

// A catalog mention counts under its entry, so one that has none yet is not saved without asking.
function addDraft() {
  const span = drafted();
  if (isMention(span) && !span.entry) addWithEntry(span);
  else save("add", span);
}

function focusOn(at) {
  const count = view.post.spans.length;
  if (count) view.post.focus = (at + count) % count;
  draw();
}

function setDraft(next) {
  draft = next;
  draw();
}

function startAdding(selected) {
  const near = selected ?? focused() ?? wordsOf(view.post.text)[0];
  if (near) setDraft({ ...draftOver(view.post.text, near), type: draft?.type, isTapped: Boolean(selected) });
}

const retype = (type) => setDraft({ ...draft, type });

// Each button with its key. One with no `run` cannot be used now.
function actions() {
  const { post, revisit: place } = view;
  const span = draft ? drafted() : focused();
  const entry = { key: "E", label: "Pick entry", hint: "Say which catalog entry this is", run: span && (() => addWithEntry(span)) };
  if (draft) {
    return [
      { key: "Enter", shown: "↵", label: "Add it", style: "accept", run: addDraft },
      { key: "Escape", shown: "Esc", label: "Cancel", run: () => setDraft(null) },
      entry,
    ];
  }
  const skipPost = { label: "Skip post", run: post && (() => save("pass")) };
  const skip = chosenQueue().order === "file" ? skipPost : { label: "Skip", run: span && (() => save("skip", span)) };
  const isAtFirst = place?.among === "judged" && place.number + 1 === place.total;
  return [
    { key: "A", label: "Accept", style: "accept", run: span && (() => save("accept", span)) },
    { key: "R", label: "Reject", style: "reject", run: span && (() => save("reject", span)) },
    { key: "S", ...skip },
    { key: "C", label: "Complete", hint: "Accept the remaining spans, and record that none is missing", run: post && (() => save("complete")) },
    { key: "N", label: "Add a span", run: post && (() => startAdding()) },
    entry,
    { key: "B", label: "Back", style: "repeats", hint: "See an earlier step, to change its verdict", run: view.can_undo && !isAtFirst && (() => revisit("judged")) },
    { key: "U", label: "Undo", run: view.can_undo && (() => load("POST", "review/undo")) },
  ];
}

function draw() {
  const current = draft ? drafted() : focused();
  showProgress(view, chosenQueue().order === "file" ? "post" : "span", () => revisit("skipped"));
  showAbout(view, resume);
  fill(byId("question"), ...(draft ? askToAdd(view.post, current, options.types, retype) : askAbout(view)));
  showActions(actions());
  showPost(view.post, current, (at) => draft || focusOn(at));
  byId("post").classList.toggle("picking", Boolean(draft));
  if (!document.activeElement.closest("#order, #scope")) byId("desk").focus({ preventScroll: true });
}

function onKey(event) {
  const { target, key } = event;
  const isElsewhere = byId("review").hidden || !byId("unlock").hidden || target.closest("select, dialog");
  if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  if ((across || down) && target.closest("input")) return;
  if (across && view.post) {
    const step = byId("post").dir === "rtl" ? -across : across;
    if (draft) setDraft(moved(draft, step, event.shiftKey));
    else focusOn((view.post.focus ?? Math.min(-step, 0)) + step);
  } else if (down && draft) {
    const { types } = options;
    retype(types.at((types.indexOf(drafted().type) + down) % types.length));
  } else if (key === "Escape" && view.revisit && !draft) {
    resume();
  } else {
    // On a keyboard with no Latin letters, the key's place counts.
    const name = /^[ -~]+$/.test(key) ? key : event.code.replace("Key", "");
    const action = actions().find((each) => each.key.toLowerCase() === name.toLowerCase());
    if (!action?.run || event.repeat || (key === "Enter" && target.closest("button, a"))) return;
    byId("desk").focus({ preventScroll: true });
    action.run();
  }
  event.preventDefault();
}

// A tap ends with this event too.
function onMouseUp(event) {
  if (!view.post || event.button || byId("picker").open) return;
  const selected = selectionIn(byId("post"));
  const word = draft && byId("post").contains(event.target) && wordAt(byId("post"), event);
  if (selected) {
    getSelection().removeAllRanges();
    startAdding(snapped(view.post.text, selected));
  } else if (word) {
    setDraft(tapped(draft, word));
  }
}

export async function startReview() {
  options = await call("GET", "review/options");
  startQueueControls(options.scopes, resume);
  fill(byId("files"), "Reviewing ", el("bdi", {}, options.results), ". Each judgement is saved at once in ", el("bdi", {}, options.labels));
  addEventListener("keydown", onKey);
  addEventListener("mouseup", onMouseUp);
  await resume();
}
