// The dialog that asks which catalog entry a span names.

import { byId, call, reporting } from "./service.js";
import { named } from "./spans.js";

let searches = 0;

// Calls `onPick` with the entry, unless the user cancels. An entry with no id is a name that the catalog lacks.
export function pickEntry(name, { type, entry: current }, isMention, onPick) {
  const [dialog, search, list] = ["picker", "picker-search", "picker-entries"].map(byId);

  function choice(entry, ...label) {
    const click = () => {
      dialog.close();
      onPick(entry);
    };
    return el("button", { type: "button", click }, ...label);
  }

  function row(entry) {
    const note = entry.id === current?.id ? "as it is now" : ownId(entry.id) && `id ${entry.id}`;
    return choice(entry, el("span", {}, titled(entry)), note && el("small", {}, note), el("span", { class: "badge entry" }, entry.type));
  }

  // Until its own answer comes a search offers nothing, so that Enter cannot take an entry from an earlier one.
  search.oninput = reporting(async () => {
    const asked = ++searches;
    fill(list);
    const { entries } = await call("GET", "review/entries", { q: search.value });
    const ofTypeFirst = entries.toSorted((one, other) => (other.type === type) - (one.type === type));
    const none = isMention && choice({ name, type }, el("span", {}, "It is not in the catalog"));
    if (asked === searches) fill(list, ofTypeFirst.map(row), none);
  });

  dialog.onkeydown = (event) => {
    const { key, target } = event;
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    const choices = [...list.children];
    // While the search box has the focus, the first choice is the marked one.
    if (step) (choices[Math.min(Math.max(choices.indexOf(target), 0) + step, choices.length - 1)] ?? search).focus();
    else if (key === "Escape") dialog.close(); // a search box would only empty itself
    else if (key !== "Enter" || target !== search) return;
    else if (!event.repeat) choices[0]?.click();
    event.preventDefault();
  };
  byId("picker-cancel").onclick = () => dialog.close();
  fill(byId("picker-question"), "Which entry is ", named(name), "?");
  search.value = name;
  dialog.showModal();
  search.select();
  search.oninput();
}
