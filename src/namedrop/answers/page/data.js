// The data that report.py put in the page, and the small parts that its sections share.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { totals, periods, unit } = data;

const names = data.names.map((row, place) => {
  const [name, type, id, year, mentions, posts, authors, share, reposts, first, last, rank, csv] = row;
  const isPattern = id === null && data.patternTypes.includes(type);
  return { name, type, id, year, mentions, posts, authors, share, reposts, first, last, rank, csv, isPattern, detail: data.details[place] };
});

const when = (at) => (unit === "week" ? "Week of " : "") + date(periods[at]);
const series = (detail) => periods.map((_, at) => detail.series[at - detail.from] ?? 0);
const badge = (item) => el("bdi", { class: item.id === null ? "badge" : "badge entry" }, item.type);
const link = (item) => el("button", { type: "button", class: "link", click: () => choose(item) }, titled(item));
