// How far a review has come, and what its sample says.

import { chosenQueue } from "./queue-controls.js";
import { byId } from "./service.js";

// Rounded outwards, so that the interval shown is never narrower than the true one.
const bound = (share, round) => `${round(+(1000 * share).toFixed(6)) / 10}%`;

function intervalBar({ precision, low, high }) {
  return shape(
    "svg",
    { class: "interval", viewBox: "0 0 100 16", preserveAspectRatio: "none", "aria-hidden": "true" },
    shape("rect", { class: "track", y: 7, width: 100, height: 2 }),
    shape("rect", { class: "range", x: 100 * low, y: 4, width: 100 * (high - low), height: 8 }),
    shape("rect", { class: "point", x: 99 * precision, width: 1, height: 16 }),
  );
}

function estimateParts(estimate) {
  const { precision, low, high, accepted, rejected, skipped } = estimate;
  if (precision === null) return quiet("Judge some spans to get an estimate. With 100, it is within about 10 points.");
  const range = `95% interval: ${bound(low, Math.floor)} to ${bound(high, Math.ceil)}`;
  const counts = Object.entries({ accepted, rejected, skipped }).map(([label, count]) => figure(label, number(count)));
  return [
    el("p", { class: "precision" }, percent(precision)),
    el("p", {}, low === high ? "Exact, since every span is judged" : range),
    intervalBar(estimate),
    el("div", { class: "bar quiet" }, el("span", {}, "0%"), el("span", {}, "100%")),
    el("dl", { class: "figures" }, counts),
  ];
}

function recallParts(recall) {
  const range = recall && `${percent(recall.value)}, with a 95% interval of ${bound(recall.low, Math.floor)} to ${bound(recall.high, Math.ceil)}`;
  return [el("h2", {}, "Recall among candidates"), el("p", { id: "recall" }, range ?? "Judge some spans in both Random sample and Near misses.")];
}

export function showProgress({ total, done, skipped, estimate, recall }, noun, showSkipped) {
  fill(byId("progress-shown"), `${number(done)} of ${counted(total, noun)}`);
  byId("progress").value = total ? done / total : 1;
  const label = skipped && `See ${counted(skipped, `skipped ${noun}`)}`;
  fill(byId("skipped"), label && el("button", { type: "button", class: "action repeats", click: showSkipped }, label));
  byId("estimate").hidden = !estimate;
  const title = chosenQueue().order === "missed" ? "Near misses that are mentions" : "Precision";
  if (estimate) fill(byId("estimate"), el("h2", {}, title), estimateParts(estimate), recall !== undefined && recallParts(recall));
}
