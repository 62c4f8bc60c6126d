// The catalog beside the posts: search, add, edit and remove.

import { entryForm } from "./entry-form.js";
import { byId, call, latest, reporting, request } from "./service.js";
import { titleOf } from "./spans.js";

const PAGE_SIZE = 50;
const MOST_LISTED = 10_000;

export async function startCatalog(settings, onChange) {
  const form = entryForm(settings, { add, edit });
  let limit = PAGE_SIZE;
  let newest = []; // a large catalog's first page would not show them
  let removed = []; // for Undo, the latest first

  const list = latest(async () => {
    const q = byId("search").value.trim();
    const { total, matches, entries, more } = await call("GET", "catalog", { q, limit });
    const first = q ? [] : newest;
    const rows = [...first, ...entries.filter(({ id }) => !first.some((each) => each.id === id))].map(row);
    const all = matches === null ? "over 1,000 names" : counted(matches, "name");
    fill(byId("size"), counted(total, "name"));
    fill(byId("entries"), rows.length ? rows : el("li", { class: "quiet" }, q ? "No name fits." : "It has no names yet."));
    fill(byId("listed"), rows.length && (q || more) && `${number(rows.length)} of ${all}`);
    byId("more").hidden = !more || limit >= MOST_LISTED;
  });

  function row(entry) {
    const { name, year, type, aliases, require, exclude } = entry;
    const title = year ? `${name} (${year})` : name;
    const details = Object.entries({ also: aliases, "only with": require, "never with": exclude })
      .filter(([, words]) => words.length)
      .map(([label, words]) => el("small", {}, `${label} `, el("bdi", {}, words.join(", "))));
    return el(
      "li",
      {},
      el("span", {}, titled(entry), details),
      el("span", { class: "badge entry" }, type),
      el("button", { type: "button", class: "action", "aria-label": `Edit ${title}`, click: () => form.edit(entry) }, "Edit"),
      el("button", { type: "button", class: "remove", title: "Remove", "aria-label": `Remove ${title}`, click: () => remove(entry) }, "×"),
    );
  }

  // Shows the outcome of a change. `saved` is the entry as it now is, if it is still there.
  async function changed(note, { id }, saved) {
    const isOther = (entry) => entry.id !== id && entry.id !== saved?.id;
    newest = [...(saved ? [saved] : []), ...newest.filter(isOther)];
    if (saved) removed = removed.filter(isOther);
    const [last] = removed;
    const label = last?.id === id ? "Undo" : ["Restore ", last && titled(last)];
    fill(byId("changed"), ...note, last && el("button", { type: "button", class: "action", click: () => restore(last) }, label));
    await Promise.all([list(), onChange()]);
  }

  async function add(entry) {
    const { added, updated, unchanged } = await call("POST", "catalog", {}, { entries: [entry] });
    const [saved] = [...added, ...updated, ...unchanged];
    byId("search").value = "";
    form.clear();
    await changed([added.length ? "Added " : updated.length ? "Updated " : "It already has ", titleOf(saved)], saved, saved);
  }

  // Another tab or program may have changed the entry since it was listed. That is news, and no fault.
  async function callAbout(entry, method, path, body) {
    try {
      return await call(method, path, { id: entry.id }, body);
    } catch (error) {
      if (error.status !== 404) throw error;
      await changed([titleOf(entry), " is no longer in the catalog."], entry);
      return null;
    }
  }

  async function edit(entry, fields) {
    const saved = await callAbout(entry, "PATCH", "catalog", fields);
    form.clear();
    if (saved) await changed(["Updated ", titleOf(saved)], entry, saved);
  }

  const remove = reporting(async (entry) => {
    if (!(await callAbout(entry, "DELETE", "catalog"))) return;
    removed.unshift(entry);
    await changed(["Removed ", titleOf(entry)], entry);
  });

  const restore = reporting(async (entry) => {
    // A service that has been restarted knows only the rows of its lists, so it is sent the rest.
    const saved = await call("POST", "catalog/restore", { id: entry.id }).catch((error) =>
      error.status === 404 ? null : Promise.reject(error),
    );
    await (saved ? changed(["Restored ", titleOf(saved)], saved, saved) : add(entry));
  });

  const listUpTo = reporting((most) => {
    limit = most;
    return list();
  });
  byId("search").addEventListener("input", () => listUpTo(PAGE_SIZE));
  byId("more").addEventListener("click", () => listUpTo(Math.min(limit + 2 * PAGE_SIZE, MOST_LISTED)));
  fill(byId("saved-in"), whereSaved(settings));
  await list();
}

function whereSaved({ saved_in, has_lists }) {
  const option = (file) => el("code", {}, "--catalog ", el("bdi", {}, file));
  if (!has_lists) return ["Changes are saved at once. Other commands see them with ", option(saved_in), "."];
  const button = el("button", { type: "button", class: "action", click: reporting(download) }, "download the catalog");
  return ["Changes are saved beside your lists, for this service only. For find and tag, ", button, " and pass ", option("catalog.ndc"), "."];
}

// A plain link could not send the token.
async function download() {
  const file = await (await request("GET", "catalog.ndc")).blob();
  el("a", { href: URL.createObjectURL(file), download: "catalog.ndc" }).click();
}
