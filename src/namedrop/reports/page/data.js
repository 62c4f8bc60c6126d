// The data that report.py put in the page, and the small parts that its sections share.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { totals, periods, unit } = data;

const names = data.names.map((row, place) => {
  const item = Object.fromEntries([...data.columns, "rank", "csv"].map((column, at) => [column, row[at]]));
  return { ...item, isPattern: item.id === null && data.patternTypes.includes(item.type), detail: data.details[place] };
});

const when = (at) => (unit === "week" ? "Week of " : "") + date(periods[at]);
const series = (detail) => periods.map((_, at) => detail.series[at - detail.from] ?? 0);
const badge = (item) => el("bdi", { class: item.id === null ? "badge" : "badge entry" }, item.type);
const link = (item) => el("button", { type: "button", class: "link", click: () => choose(item) }, titled(item));
const flag = (item) => item.mostly_rejected && el("span", { class: "badge flag" }, "mostly rejected");
const corrected = (item) =>
  (item.corrected ?? null) === null ? null : `${number(item.corrected)} (${number(item.corrected_low)} to ${number(item.corrected_high)})`;
