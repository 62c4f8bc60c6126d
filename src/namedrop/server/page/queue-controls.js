// The order of a review, and the menu of the spans that it covers.

import { byId } from "./service.js";

export const chosenQueue = () => ({ order: byId("order").querySelector(":checked").value, scope: byId("scope").value });

function scopeMenu(scopes) {
  const groups = Object.groupBy(scopes, ({ scope }) => (scope.includes(":") ? scope.split(":")[0] : "wide"));
  const options = (group) => group.map(({ scope, name, spans }) => el("option", { value: scope }, `${name} · ${number(spans)}`));
  const labelled = (label, group) => group && el("optgroup", { label }, options(group));
  return [options(groups.wide), labelled("Types", groups.type), labelled("Entries", groups.entry)];
}

export function startQueueControls(scopes, onChange) {
  const before = JSON.parse(localStorage.getItem("review")) ?? {};
  const isOffered = (wanted) => scopes.some(({ scope }) => scope === wanted);
  fill(byId("scope"), scopeMenu(scopes)).value = [before.scope, "catalog", "all"].find(isOffered);
  for (const radio of byId("order").elements) radio.checked ||= radio.value === before.order;
  const enableScope = () => (byId("scope").disabled = chosenQueue().order === "file");
  enableScope();

  // Each typed letter changes the choice. The focus must stay until Enter, or the next letter would judge a span.
  let isByKeys = false;
  const leave = () => byId("desk").focus({ preventScroll: true });
  for (const control of [byId("order"), byId("scope")]) {
    control.addEventListener("pointerdown", () => (isByKeys = false));
    control.addEventListener("keydown", (event) => {
      isByKeys = true;
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      leave();
    });
    control.addEventListener("change", () => {
      localStorage.setItem("review", JSON.stringify(chosenQueue()));
      enableScope();
      if (!isByKeys) leave();
      onChange();
    });
  }
}
