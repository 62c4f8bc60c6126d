// The table of names, with its search, filter, sorting and download.

const FIRST_ROWS = 20;

// A ranking by posts. Dates, links and their like are not what a reader came for, so they follow under a heading.
const ranked = [...names].sort((one, other) => one.isPattern - other.isPattern || other.posts - one.posts || one.rank - other.rank);
const view = { type: null, column: null, reversed: false, rows: FIRST_ROWS, chosen: null };

const columns = [
  ["name", "Name"],
  periods.length > 1 && [null, "Trend"],
  ["posts", "Posts", number],
  ["share", "Share", percent],
  ["mentions", "Mentions", number],
  names.some(corrected) && ["corrected", "Corrected", (_, item) => corrected(item) ?? "–"],
  names.some((item) => item.rejected) && ["rejected", "Rejected", number],
  totals.authors && ["authors", "Authors", number],
  totals.reposts && ["reposts", "Reposts", number],
].filter(Boolean);

function choose(item) {
  view.chosen = item;
  for (const row of $("names").tBodies[0].rows) row.classList.toggle("chosen", row.item === item);
  showDetail(item);
  $("detail").scrollTop = 0;
  $("detail").firstChild.scrollIntoView({ block: "nearest" });
}

const typed = () => $("search").value.trim();
const isRanking = () => !view.column && !typed();

function matching() {
  const ofType = ranked.filter((item) => view.type === null || item.type === view.type);
  const found = typed() ? searched(ofType, typed()) : ofType;
  if (view.column === "name") found.sort((one, other) => one.name.localeCompare(other.name));
  else if (view.column) found.sort((one, other) => other[view.column] - one[view.column]);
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
    const click = () => {
      Object.assign(view, { column, reversed: (view.column ?? (isRanking() && "posts")) === column && !view.reversed });
      showNames();
    };
    return el("th", { scope: "col", class: column ?? "trend" }, column ? el("button", { type: "button", click }, label) : label);
  };
  fill($("names").tHead, el("tr", {}, columns.map(heading)));

  $("search").addEventListener("input", narrow);
  $("more").addEventListener("click", () => {
    view.rows += 100;
    showNames();
  });
  $("download").addEventListener("click", () => {
    // Unless the reader has asked for another order, the file is the one that `count` writes.
    const rows = isRanking() ? matching().sort((one, other) => one.rank - other.rank) : matching();
    const file = new Blob(["\ufeff", data.csvHeader, ...rows.map((item) => item.csv)], { type: "text/csv" });
    el("a", { href: URL.createObjectURL(file), download: "counts.csv" }).click();
  });
}

function narrow() {
  view.rows = FIRST_ROWS;
  const found = matching();
  if (typed() || !found.slice(0, view.rows).includes(view.chosen)) view.chosen = found[0];
  showNames();
  showDetail(view.chosen);
}

function showOrderAndFilter() {
  const sorted = isRanking() ? "posts" : view.column;
  for (const cell of $("names").tHead.rows[0].cells) {
    cell.ariaSort = cell.className !== sorted ? null : view.reversed === (sorted === "name") ? "descending" : "ascending";
  }
  // Paper has no search box or pressed button, so it gets a heading that says the same.
  const ofType = view.type !== null && [" of type ", el("bdi", {}, view.type)];
  fill($("filter"), "Names", ofType, typed() && [" that match “", el("bdi", {}, typed()), "”"]);
}

function showNames() {
  const found = matching();
  const row = (item) => {
    const cells = columns.map(([column, , format]) => {
      if (column === "name") return el("td", {}, el("div", {}, link(item), badge(item), flag(item)));
      if (column) return el("td", {}, format(item[column], item));
      return el("td", { class: "trend" }, item.detail && sparkline(series(item.detail)));
    });
    const style = item === view.chosen ? "chosen" : null;
    return Object.assign(el("tr", { class: style, click: () => choose(item) }, cells), { item });
  };
  const shown = found.slice(0, view.rows);
  const firstPattern = isRanking() && view.type === null && shown.find((item) => item.isPattern);
  const divider = el("tr", {}, el("th", { colspan: columns.length }, "Dates, amounts, links and their like"));
  fill($("names").tBodies[0], shown.map((item) => [item === firstPattern && divider, row(item)]));
  showOrderAndFilter();
  const nothing = names.length ? "No name matches." : "The results hold no mention.";
  fill($("shown"), found.length ? `${number(shown.length)} of ${counted(found.length, "name")}` : nothing);
  $("more").hidden = shown.length === found.length;
}
