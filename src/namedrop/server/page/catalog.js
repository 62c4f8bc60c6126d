// The catalog beside the posts: add, search and remove.

import { byId, call, latest, reporting } from "./service.js";
import { named } from "./spans.js";

const MOST_LISTED = 50;

export async function startCatalog(settings, onChange) {
  const form = byId("add");
  const fields = form.elements;
  let newest = []; // a large catalog's first page would not show them

  const list = latest(async () => {
    const q = byId("search").value.trim();
    const { total, entries, more } = await call("GET", "catalog", { q, limit: MOST_LISTED });
    const first = q ? [] : newest;
    const rows = [...first, ...entries.filter(({ id }) => !first.some((each) => each.id === id))].map(row);
    const note = more ? "Search to see others." : rows.length ? null : q ? "No name fits." : "It has no names yet.";
    fill(byId("size"), counted(total, "name"));
    fill(byId("entries"), rows, note && el("li", { class: "quiet" }, note));
  });

  function row(entry) {
    const { name, year, type, aliases, require, exclude } = entry;
    const details = Object.entries({ also: aliases, "only with": require, "never with": exclude })
      .filter(([, words]) => words.length)
      .map(([label, words]) => el("small", {}, `${label} `, el("bdi", {}, words.join(", "))));
    return el(
      "li",
      {},
      el("span", {}, el("bdi", {}, name), year && el("span", { class: "year" }, ` ${year}`), details),
      el("span", { class: "badge entry" }, type),
      el("button", { type: "button", title: "Remove", "aria-label": `Remove ${name}`, click: reporting(() => remove(entry)) }, "×"),
    );
  }

  async function add(entry) {
    const { added, updated, unchanged } = await call("POST", "catalog", {}, { entries: [entry] });
    const [saved] = [...added, ...updated, ...unchanged];
    newest = [saved, ...newest.filter(({ id }) => id !== saved.id)];
    byId("search").value = "";
    fill(byId("changed"), added.length ? "Added " : updated.length ? "Updated " : "It already has ", named(saved.name));
    await Promise.all([list(), onChange()]);
  }

  async function remove(entry) {
    await call("DELETE", "catalog", { id: entry.id });
    newest = newest.filter(({ id }) => id !== entry.id);
    const undo = el("button", { type: "button", click: reporting(() => add(entry)) }, "Undo");
    fill(byId("changed"), "Removed ", named(entry.name), undo);
    await Promise.all([list(), onChange()]);
  }

  const submit = reporting(async () => {
    await add({
      name: fields.name.value,
      type: fields.type.value.trim() || null,
      year: fields.year.value ? fields.year.valueAsNumber : null,
      aliases: fields.aliases.value.split("|").filter((alias) => alias.trim()),
    });
    for (const field of [fields.name, fields.year, fields.aliases]) field.value = "";
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  byId("search").addEventListener("input", reporting(list));
  fields.type.value = settings.kind ?? "";
  fill(byId("kinds"), settings.kinds.map((kind) => el("option", { value: kind })));
  fill(byId("saved-in"), "Added names are saved in ", el("bdi", {}, settings.saved_in));
  await list();
}
