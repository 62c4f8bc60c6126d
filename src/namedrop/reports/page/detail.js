// The evidence for one name.

function example({ id, author, day, score, parts }) {
  const part = (each) =>
    typeof each === "string" ? each : el("mark", { class: each[2] ? "this" : null, title: each[1] }, each[0]);
  const text = parts.map((each) => (typeof each === "string" ? each : each[0])).join("");
  const facts = [author, day && date(day), `score ${score.toFixed(2)}`, id && `id ${id}`].filter(Boolean);
  return el(
    "blockquote",
    {},
    el("p", { dir: directionOf(text) }, parts.map(part)),
    el("footer", { class: "quiet" }, facts.map((fact) => el("span", {}, el("bdi", {}, fact)))),
  );
}

function doubts(item, { unsure, loose, shared, busiest, mentions }) {
  const doubt = (part, whole, text) =>
    part && el("li", { class: part / whole >= 0.2 ? "warn" : null }, el("b", {}, percent(part / whole)), ` ${text}`);
  const found = [
    doubt(item.rejected, item.rejected + item.mentions, `of its candidates were rejected: ${counted(item.rejected ?? 0, "near miss", "near misses")}`),
    doubt(unsure, mentions, `of its mentions score under ${data.unsure}`),
    doubt(loose, mentions, "are typos or abbreviations"),
    doubt(shared, mentions, "could be another entry with the same name"),
    busiest > 2 && busiest >= item.posts / 10 && doubt(busiest, item.posts || item.reposts, "of its posts are by one author"),
  ].filter(Boolean);
  return found.length ? el("ul", { class: "doubts" }, found) : quiet(mentions ? `Every mention scores ${data.unsure} or more.` : "No post names it.");
}

function showDetail(item) {
  $("detail").hidden = !item;
  if (!item) return;
  const { detail } = item;
  const section = (title, ...content) => [el("h3", {}, title), ...content];
  const chips = (items) => el("div", { class: "chips" }, items);
  const spelling = ([text, uses, match]) =>
    el("span", {}, el("bdi", {}, text), el("small", {}, counted(uses, "time"), match && match !== "full" && `, ${howMatched(match)}`));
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
    el("h2", {}, el("span", {}, titled(item)), badge(item), flag(item), item.country && el("span", { class: "quiet" }, item.country), ownId(item.id) && el("bdi", { class: "quiet" }, item.id)),
    el(
      "dl",
      { class: "figures" },
      figure("Posts", number(item.posts)),
      figure("Share", percent(item.share)),
      item.share_of_voice !== null && figure("Share of voice", percent(item.share_of_voice)),
      corrected(item) && figure("Corrected mentions (95% interval)", corrected(item)),
      item.first_seen && [figure("First seen", date(item.first_seen)), figure("Last seen", date(item.last_seen))],
    ),
    detail
      ? [
          detail.series.length && periods.length > 1 && chart(),
          detail.mentions && section("Spellings", chips([...detail.spellings.map(spelling), detail.moreSpellings && quiet(`and ${number(detail.moreSpellings)} more`)])),
          detail.with.length && section("Named with", chips(detail.with.map(companion))),
          section("Reasons for doubt", doubts(item, detail)),
          detail.mentions && section(item.posts ? "Posts, drawn at random" : "Reposts, drawn at random", detail.sample.map(example)),
          detail.doubtful.length && section("Least certain", detail.doubtful.map(example)),
          detail.rejected.length && section("Rejected, drawn at random", detail.rejected.map(example)),
        ]
      : quiet(`To keep this page small, only the top ${number(data.details.length)} names have examples.`),
  );
}
