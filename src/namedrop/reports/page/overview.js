// The totals, the three cards above the table, and the notes at the foot.

const FIRST_RISING = 8;

const listed = (rows) =>
  el("ol", { class: "list" }, rows.map(([left, right]) => el("li", {}, el("span", {}, left), el("span", {}, right))));

// A card with nothing to show is one line that says why.
function showCard(id, title, whyEmpty, content) {
  fill($(id), el("h2", {}, title), whyEmpty ? quiet(whyEmpty) : content()).classList.toggle("empty", Boolean(whyEmpty));
}

function showTotals() {
  const range = [...new Set(data.days)].map(date).join(" to ");
  const undated = totals.posts + totals.reposts ? "The posts have no dates" : "The results hold no posts";
  fill($("span"), periods.length ? `${range} · by ${unit} · ${data.zone}` : undated);
  fill(
    $("totals"),
    figure("Posts", number(totals.posts)),
    figure("With a name", percent(totals.naming / (totals.posts || 1))),
    totals.authors && figure("Authors", number(totals.authors)),
    totals.reposts && figure("Reposts, apart", number(totals.reposts)),
    data.review && figure("Posts reviewed", number(data.review.posts)),
  );
}

function showTimeline() {
  const key = (style, label) => el("span", { class: `key ${style}` }, label);
  const layers = [{ values: data.posts, style: "all" }, { values: data.naming, style: "some" }];
  const describe = (at) => `${when(at)}: ${counted(data.posts[at], "post")}, ${number(data.naming[at])} with a name`;
  const whyEmpty = !periods.length && "No post has a date. If yours do, name their column with --date-column when you tag them.";
  showCard("timeline", periods.length ? `Posts by ${unit}` : "Posts over time", whyEmpty, () =>
    barChart(periods, layers, describe, [key("some", "With a name"), key("all", "All posts")]),
  );
}

function showRising() {
  const rise = ([place, before, recent, factor]) => [
    [link(names[place]), badge(names[place])],
    [
      el("span", { class: "quiet", title: `${counted(before, "post")} before` }, `${counted(recent, "post")} `),
      el("b", { class: "up" }, factor ? `×${factor < 10 ? factor : Math.round(factor)}` : "new"),
    ],
  ];
  const lately = data.recent === 1 ? unit : counted(data.recent, unit);
  const recentPosts = data.posts.slice(-data.recent).reduce((sum, posts) => sum + posts, 0);
  const whyEmpty =
    data.rising.length ? null
    : periods.length < 2 ? "This needs dated posts from two or more periods."
    : recentPosts < 3 ? `There are too few posts in the last ${lately} to tell.`
    : `No name grew in the last ${lately} by more than chance explains.`;
  const rest = data.rising.slice(FIRST_RISING);
  showCard("rising", "Rising", whyEmpty, () => [
    quiet(`${counted(totals.rising, "name")} gained share of posts in the last ${lately}`),
    listed(data.rising.slice(0, FIRST_RISING).map(rise)),
    rest.length && el("details", {}, el("summary", {}, `The next ${number(rest.length)}`), listed(rest.map(rise))),
  ]);
}

function showTogether() {
  const pair = ([one, other, posts]) => [[link(names[one]), el("i", {}, "+"), link(names[other])], number(posts)];
  const whyEmpty = !data.together.length && "No two names share more than one post.";
  showCard("together", "Together", whyEmpty, () => [quiet("The top pairs, by posts that name both"), listed(data.together.map(pair))]);
}

function showNotes() {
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
