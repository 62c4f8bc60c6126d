// Several names on one chart, in all the posts or in those with some values of the user's own columns.

const MOST_COMPARED = 6;
const MEASURES = { posts: "Posts", share: "Share of posts", voice: "Share of voice" };

const comparable = data.compare.names.map(([place, cells]) => Object.assign(names[place], { cells }));
const comparison = { chosen: comparable.slice(0, 3), measure: "posts", filters: data.compare.columns.map(() => null) };

// Cells are runs of a segment, a period and its posts. The place after the last period holds the posts in no chart.
function postsByPeriod(cells) {
  const fits = data.compare.segments.map((values) => comparison.filters.every((wanted, at) => wanted === null || wanted === values[at]));
  const posts = Array(periods.length + 1).fill(0);
  for (let at = 0; at < cells.length; at += 3) if (fits[cells[at]]) posts[cells[at + 1]] += cells[at + 2];
  return posts;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

function lineChart(lines, format) {
  const scale = format === percent ? 1000 : 1;
  const top = roundedUp(scale * Math.max(0, ...lines.flat())) / scale;
  // A period with nothing to take a share of is a gap, and not a zero.
  const path = (values) =>
    values.map((value, at) => (value === null ? "" : `${(values[at - 1] ?? null) === null ? "M" : "L"}${at + 0.5} ${100 - (100 * value) / top}h0`)).join("");
  const readout = (at) => [when(at), ...lines.map((values, line) => `${comparison.chosen[line].name}: ${values[at] === null ? "–" : format(values[at])}`)];
  const plot = shape(
    "svg",
    { viewBox: `0 0 ${periods.length} 100`, preserveAspectRatio: "none", role: "img", "aria-label": `${MEASURES[comparison.measure]} by ${unit}` },
    [0, 50, 100].map((y) => shape("line", { x2: periods.length, y1: y, y2: y })),
    periods.map((_, at) => shape("rect", { class: "period", x: at, width: 1, height: 100 }, shape("title", {}, readout(at).join("\n")))),
    lines.map((values, line) => shape("path", { class: `series series-${line}`, d: path(values) })),
  );
  const ticks = (style, texts) => el("div", { class: style }, texts.map((text) => el("span", {}, text)));
  const caption = el("figcaption", { class: "quiet" }, `${MEASURES[comparison.measure]} by ${unit}`);
  return el("figure", {}, caption, ticks("y", [top, top / 2, 0].map(format)), plot, ticks("x", [periods[0], periods.at(-1)].map(date)));
}

function showComparison() {
  const { chosen, measure } = comparison;
  const all = postsByPeriod(data.compare.posts);
  const counts = chosen.map((item) => postsByPeriod(item.cells));
  const voices = all.map((_, at) => sum(counts.map((posts) => posts[at])));
  const bases = { share: all, voice: voices }[measure];
  const lines = counts.map((posts) => periods.map((_, at) => (!bases ? posts[at] : bases[at] ? posts[at] / bases[at] : null)));
  const shareOf = (posts, base) => (sum(base) ? percent(sum(posts) / sum(base)) : "–");
  const row = (item, line) => {
    const click = () => {
      chosen.splice(line, 1);
      showComparison();
    };
    const posts = counts[line];
    return el(
      "li",
      {},
      el("span", {}, el("span", { class: `key series-${line}` }, titled(item)), el("button", { type: "button", class: "quiet", "aria-label": `Remove ${item.name}`, click }, "✕")),
      el("span", {}, `${counted(sum(posts), "post")} · ${shareOf(posts, all)} of posts · ${shareOf(posts, voices)} of voice`),
    );
  };
  fill(
    $("compared"),
    chosen.length && periods.length > 1 && lineChart(lines, bases ? percent : number),
    el("div", {}, el("ol", { class: "list" }, chosen.map(row)), quiet(`In ${counted(sum(all), "post")}. Share of voice is among the chosen names.`)),
  );
  const offer = (item, at) => !chosen.includes(item) && el("option", { value: at }, [item.name, item.year, `(${item.type})`].filter(Boolean).join(" "));
  fill($("add"), el("option", { value: "" }, "Add a name"), comparable.map(offer)).disabled = chosen.length >= MOST_COMPARED;
}

function showCompare() {
  $("compare").hidden = !comparable.length;
  const menu = (label, options, choose, id = null) => {
    const change = ({ target }) => {
      choose(target.value);
      showComparison();
    };
    const select = el("select", { id, change, "aria-label": label }, options.map(([value, text]) => el("option", { value }, text)));
    return id ? select : el("label", {}, el("bdi", { class: "quiet" }, label), " ", select);
  };
  const filter = (column, at) => {
    const values = [...new Set(data.compare.segments.map((each) => each[at]))].sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
    const options = [["", "All"], ...values.map((value, place) => [place, value || "(empty)"])];
    return menu(column, options, (place) => (comparison.filters[at] = place === "" ? null : values[place]));
  };
  fill(
    $("compare"),
    el(
      "div",
      { class: "tools" },
      el("h2", {}, "Compare"),
      data.compare.columns.map(filter),
      periods.length > 1 && menu("Measure", Object.entries(MEASURES), (measure) => (comparison.measure = measure), "measure"),
      menu("Add a name", [], (at) => at && comparison.chosen.push(comparable[at]), "add"),
    ),
    el("div", { id: "compared" }),
  );
  showComparison();
}
