// The form that adds a catalog entry, or edits one.

import { byId, reporting } from "./service.js";

const LONGEST_NAME = 500;

function check({ name, aliases }) {
  const names = [name, ...aliases];
  if (!name) throw new Error("the name is blank: type one");
  if (names.some((each) => Array.from(each).length > LONGEST_NAME)) {
    throw new Error(`a name or alias is over ${LONGEST_NAME} characters: shorten it`);
  }
  if (!names.some((each) => /[\p{L}\p{N}]/u.test(each))) {
    throw new Error(`“${name}” has no letter or digit, so it would never be found: add an alias that spells it out`);
  }
}

export function entryForm(settings, { add, edit }) {
  const form = byId("add");
  const fields = form.elements;
  let edited = null;

  const typed = () => ({
    name: fields.name.value.trim(),
    type: fields.type.value.trim() || null,
    year: fields.year.value ? fields.year.valueAsNumber : null,
    aliases: fields.aliases.value.split("|").map((alias) => alias.trim()).filter(Boolean),
  });

  // Fills the form with an entry to edit, or empties it for a new one. The kind stays, as the next is often the same.
  function show(entry) {
    fields.name.value = entry?.name ?? "";
    fields.type.value = entry?.type ?? fields.type.value;
    fields.year.value = entry?.year ?? "";
    fields.aliases.value = entry?.aliases.join(" | ") ?? "";
    edited = entry && { entry, before: typed() };
    form.classList.toggle("editing", Boolean(entry));
    fill(byId("save"), entry ? "Save the changes" : "Add to the catalog");
    if (entry) fields.name.focus();
  }

  const submit = reporting(() => {
    check(typed());
    if (!edited) return add(typed());
    // A field that was not touched is not sent, so that it stays exactly as it is.
    const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(edited.before[name]);
    return edit(edited.entry, Object.fromEntries(Object.entries(typed()).filter(isChanged)));
  });
  for (const [name, handle] of Object.entries({ submit, reset: () => show(null) })) {
    form.addEventListener(name, (event) => {
      event.preventDefault();
      handle();
    });
  }
  fields.type.value = settings.kind ?? "";
  fill(byId("kinds"), settings.kinds.map((kind) => el("option", { value: kind })));
  return { edit: show, clear: () => show(null) };
}
