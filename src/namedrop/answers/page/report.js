// The report's sections, from the data that report.py put in the page.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { totals, periods, unit } = data;

const FIRST_ROWS = 20;
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}\p{So}]/gu, "");

const names = data.names.map((row, place) => {
  const [name, type, id, year, mentions, posts, authors, share, reposts, first, last, rank, csv] = row;
  const detail = data.details[place];
  const words = [name, id ?? "", ...(detail?.spellings ?? []).map(([text]) => text)].map(folded).join(" ");
  return { name, type, id, year, mentions, posts, authors, share, reposts, first, last, rank, csv, detail, words };
});
const ranked = [...names].sort((one, other) => one.rank - other.rank);
const view = { type: null, column: "rank", reversed: false, rows: FIRST_ROWS, chosen: ranked[0] };

const columns = [
  ["name", "Name"],
  periods.length > 1 && [null, "Trend"],
  ["posts", "Posts", number],
  ["share", "Share", percent],
  ["mentions", "Mentions", number],
  totals.authors && ["authors", "Authors", number],
  totals.reposts && ["reposts", "Reposts", number],
].filter(Boolean);

const when = (at) => (unit === "week" ? "Week of " : "") + date(periods[at]);
const series = (detail) => periods.map((_, at) => detail.series[at - detail.from] ?? 0);
const badge = (item) => el("bdi", { class: item.id === null ? "badge" : "badge entry" }, item.type);
const titled = (item) => [el("bdi", {}, item.name), item.year && el("span", { class: "year" }, ` ${item.year}`)];
const link = (item) => el("button", { type: "button", class: "link", click: () => choose(item) }, titled(item));
const listed = (rows) =>
  el("ol", { class: "list" }, rows.map(([left, right]) => el("li", {}, el("span", {}, left), el("span", {}, right))));

function choose(item) {
  view.chosen = item;
  for (const row of $("names").tBodies[0].rows) row.classList.toggle("chosen", row.item === item);
  showDetail();
  $("detail").scrollTop = 0;
  $("detail").firstChild.scrollIntoView({ block: "nearest" });
}

function showOverview() {
  const range = [...new Set(data.days)].map(date).join(" to ");
  fill($("span"), periods.length ? `${range} · by ${unit} · ${data.zone}` : "The posts have no dates");
  fill(
    $("totals"),
    figure("Posts", number(totals.posts)),
    figure("With a name", percent(totals.naming / (totals.posts || 1))),
    totals.authors && figure("Authors", number(totals.authors)),
    totals.reposts && figure("Reposts, apart", number(totals.reposts)),
    data.review && figure("Posts reviewed", number(data.review.posts)),
  );

  const key = (style, label) => el("span", { class: `key ${style}` }, label);
  const layers = [{ values: data.posts, style: "all" }, { values: data.naming, style: "some" }];
  const describe = (at) => `${when(at)}: ${counted(data.posts[at], "post")}, ${number(data.naming[at])} with a name`;
  fill(
    $("timeline"),
    el("h2", {}, `Posts by ${unit}`),
    periods.length
      ? barChart(periods, layers, describe, [key("some", "With a name"), key("all", "All posts")])
      : quiet("No post has a date. If yours do, name their column with --date-column when you tag them."),
  );

  const rise = ([place, before, recent, factor]) => [
    [link(names[place]), badge(names[place])],
    [
      el("span", { class: "quiet", title: `${counted(before, "post")} before` }, `${counted(recent, "post")} `),
      el("b", { class: "up" }, factor ? `×${factor < 10 ? factor : Math.round(factor)}` : "new"),
    ],
  ];
  const lately = data.recent === 1 ? unit : counted(data.recent, unit);
  fill(
    $("rising"),
    el("h2", {}, "Rising"),
    quiet(
      data.rising.length ? `Share of posts in the last ${lately}, against before`
      : periods.length > 1 ? `No name grew in the last ${lately} by more than chance explains.`
      : "This needs posts from two or more periods.",
    ),
    listed(data.rising.map(rise)),
  );

  const pair = ([one, other, posts]) => [[link(names[one]), el("i", {}, "+"), link(names[other])], number(posts)];
  fill(
    $("together"),
    el("h2", {}, "Together"),
    quiet(data.together.length ? "Posts that name both" : "No two names share more than one post."),
    listed(data.together.map(pair)),
  );

  const notes = [
    "Reposts have a count of their own, and are in no other. A share is of all the other posts.",
    totals.undated && periods.length && `Counted, but in no chart: ${counted(totals.undated, "post")} with no date.`,
    totals.offChart && `Counted, but dated outside the charts: ${counted(totals.offChart, "post")}.`,
    totals.repeated && `Merged: ${counted(totals.repeated, "record")} of a post that the results held already.`,
    totals.deleted && `Left out: ${counted(totals.deleted, "deleted post")}.`,
    data.review && `The review took out ${counted(data.review.removed, "mention")} and added ${number(data.review.added)}.`,
    names.length < totals.names &&
      `This page and its download hold the top ${number(names.length)} of ${number(totals.names)} names. namedrop count lists them all.`,
  ];
  fill($("notes"), notes.filter(Boolean).map((note) => el("p", {}, note)));
}

function matching() {
  const typed = $("search").value.trim();
  const query = folded(typed);
  const fits = (item) => (query ? item.words.includes(query) : item.name.includes(typed));
  const found = ranked.filter((item) => (view.type === null || item.type === view.type) && fits(item));
  if (view.column === "name") found.sort((one, other) => one.name.localeCompare(other.name));
  else if (view.column !== "rank") found.sort((one, other) => other[view.column] - one[view.column]);
  return view.reversed ? found.reverse() : found;
}

function showControls() {
  const chip = ([type, size]) => {
    const click = ({ currentTarget }) => {
      for (const other of $("types").children) other.setAttribute("aria-pressed", other === currentTarget);
      view.type = type;
      narrow();
    };
    const label = [el("bdi", {}, type ?? "All"), el("small", {}, number(size))];
    return el("button", { type: "button", "aria-pressed": type === null, click }, label);
  };
  fill($("types"), data.types.length > 1 && [[null, totals.names], ...data.types].map(chip));

  const heading = ([column, label]) => {
    const click = ({ currentTarget }) => {
      Object.assign(view, { column, reversed: view.column === column && !view.reversed });
      for (const other of $("names").tHead.rows[0].cells) other.removeAttribute("aria-sort");
      const order = view.reversed === (column === "name") ? "descending" : "ascending";
      currentTarget.parentNode.setAttribute("aria-sort", order);
      showNames();
    };
    return el("th", { scope: "col" }, column ? el("button", { type: "button", click }, label) : label);
  };
  fill($("names").tHead, el("tr", {}, columns.map(heading)));

  $("search").addEventListener("input", narrow);
  $("more").addEventListener("click", () => {
    view.rows += 100;
    showNames();
  });
  $("download").addEventListener("click", () => {
    const file = new Blob(["\ufeff", data.csvHeader, ...matching().map((item) => item.csv)], { type: "text/csv" });
    el("a", { href: URL.createObjectURL(file), download: "counts.csv" }).click();
  });
}

function narrow() {
  view.rows = FIRST_ROWS;
  const found = matching();
  if (!found.slice(0, view.rows).includes(view.chosen)) view.chosen = found[0];
  showNames();
  showDetail();
}

function showNames() {
  const found = matching();
  const row = (item) => {
    const cells = columns.map(([column, , format]) => {
      if (column === "name") return el("td", {}, el("div", {}, link(item), badge(item)));
      return el("td", {}, column ? format(item[column]) : item.detail && sparkline(series(item.detail)));
    });
    const style = item === view.chosen ? "chosen" : null;
    return Object.assign(el("tr", { class: style, click: () => choose(item) }, cells), { item });
  };
  const shown = found.slice(0, view.rows);
  fill($("names").tBodies[0], shown.map(row));
  const nothing = names.length ? "No name matches." : "The results hold no mention.";
  fill($("shown"), found.length ? `${number(shown.length)} of ${counted(found.length, "name")}` : nothing);
  $("more").hidden = shown.length === found.length;
}

function example({ id, author, day, score, parts }) {
  const part = (each) =>
    typeof each === "string" ? each : el("mark", { class: each[2] ? "this" : null, title: each[1] }, each[0]);
  const facts = [author, day && date(day), `score ${score.toFixed(2)}`, id && `id ${id}`].filter(Boolean);
  return el(
    "blockquote",
    {},
    el("p", { dir: "auto" }, parts.map(part)),
    el("footer", { class: "quiet" }, facts.map((fact) => el("span", {}, el("bdi", {}, fact)))),
  );
}

function doubts(item, { unsure, loose, shared, busiest, mentions }) {
  const doubt = (part, whole, text) =>
    part && el("li", { class: part / whole >= 0.2 ? "warn" : null }, el("b", {}, percent(part / whole)), ` ${text}`);
  const found = [
    doubt(unsure, mentions, `of its mentions score under ${data.unsure}`),
    doubt(loose, mentions, "are typos or abbreviations"),
    doubt(shared, mentions, "could be another entry with the same name"),
    busiest > 2 && busiest >= item.posts / 10 && doubt(busiest, item.posts || item.reposts, "of its posts are by one author"),
  ].filter(Boolean);
  return found.length ? el("ul", { class: "doubts" }, found) : quiet(`Every mention scores ${data.unsure} or more.`);
}

function showDetail() {
  const item = view.chosen;
  $("detail").hidden = !item;
  if (!item) return;
  const { detail } = item;
  const section = (title, ...content) => [el("h3", {}, title), ...content];
  const chips = (items) => el("div", { class: "chips" }, items);
  const spelling = ([text, uses, match]) =>
    el("span", {}, el("bdi", {}, text), el("small", {}, match && match !== "full" && `${match} · `, number(uses)));
  const companion = ([place, posts]) =>
    el("button", { type: "button", click: () => choose(names[place]) }, el("bdi", {}, names[place].name), el("small", {}, number(posts)));
  const chart = () => {
    const values = series(detail);
    const describe = (at) => `${when(at)}: ${counted(values[at], "post")}, ${percent(values[at] / (data.posts[at] || 1))} of all`;
    const peak = values.indexOf(Math.max(...values));
    return barChart(periods, [{ values, style: "some" }], describe, `Peak · ${describe(peak)}`);
  };
  fill(
    $("detail"),
    el("h2", {}, el("span", {}, titled(item)), badge(item), item.id && el("bdi", { class: "quiet" }, item.id)),
    el(
      "dl",
      { class: "figures" },
      figure("Posts", number(item.posts)),
      figure("Share", percent(item.share)),
      item.first && [figure("First seen", date(item.first)), figure("Last seen", date(item.last))],
    ),
    detail
      ? [
          detail.series.length && periods.length > 1 && chart(),
          section("Spellings", chips([...detail.spellings.map(spelling), detail.moreSpellings && quiet(`and ${number(detail.moreSpellings)} more`)])),
          detail.with.length && section("Named with", chips(detail.with.map(companion))),
          section("Reasons for doubt", doubts(item, detail)),
          section(item.posts ? "Posts, drawn at random" : "Reposts, drawn at random", detail.sample.map(example)),
          detail.doubtful.length && section("Least certain", detail.doubtful.map(example)),
        ]
      : quiet(`To keep this page small, only the top ${number(data.details.length)} names have examples.`),
  );
}

showOverview();
showControls();
narrow();
