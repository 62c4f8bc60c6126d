"use strict";
// Elements and charts. Text only ever becomes a text node, so nothing in a post can turn into markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === ""));
  return node;
}

const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const quiet = (...children) => el("p", { class: "quiet" }, ...children);

// Isolated, so that a right-to-left name does not reorder the sentence around it.
const titled = ({ name, year }) => [el("bdi", {}, name), year && el("span", { class: "year" }, ` ${year}`)];

// An id that namedrop made is a hash, which tells a person nothing.
const ownId = (id) => (id && !/(^|:)[0-9a-f]{16}$/.test(id) ? id : null);

const MATCHES = {
  full: "its name",
  main: "its main title",
  sub: "its subtitle",
  sequel: "its number in a series",
  alias: "an alias",
  short: "a short form",
  abbreviation: "an abbreviation",
  typo: "its name, with a typo",
};

const howMatched = (match) => `matched by ${MATCHES[match] ?? match}`;

// A browser goes by the first letter, but in any language that is often a handle's, a link's or a title's.
function directionOf(text) {
  const words = text.replace(/^RT\b|@\w+|https?:\S+/g, " ").match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const isRightToLeft = (word) => /^[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/.test(word);
  return isRightToLeft(words[0] ?? "") || 2 * words.filter(isRightToLeft).length > words.length ? "rtl" : "ltr";
}

const number = (value) => (value === null ? "–" : value.toLocaleString("en"));
const counted = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;

function percent(share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  return `${(100 * share).toFixed(share === 0 || share === 1 ? 0 : share < 0.01 ? 2 : 1)}%`;
}

// "2024-03", "2024-03-02" or "2024-03-02 21:00", already on the report's clocks.
function date(label) {
  if (!label) return "–";
  const [year, month, day, time] = label.split(/[- ]/);
  const name = "JanFebMarAprMayJunJulAugSepOctNovDec".slice(3 * month - 3, 3 * month);
  return `${day ? `${+day} ` : ""}${name} ${year}${time ? `, ${time}` : ""}`;
}

function figure(label, value) {
  return el("div", {}, el("dt", {}, label), el("dd", {}, value));
}

function roundedUp(value) {
  const step = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return step * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((times) => times * step >= value && (times * step) % 2 === 0);
}

// Bars for each layer, one over the other. Pointing at a period, tapping it, or the arrow keys put its figures in the caption.
function barChart(labels, layers, describe, resting) {
  const top = roundedUp(Math.max(...layers[0].values));
  const gap = labels.length > 120 ? 0 : labels.length < 6 ? 0.3 : 0.1;
  const bars = ({ values, style }) => {
    const bar = (value, at) => (value ? `M${at + gap} ${top}v${-value}h${1 - 2 * gap}v${value}z` : "");
    return shape("path", { class: style, d: values.map(bar).join("") });
  };
  const cursor = shape("rect", { class: "cursor", width: 0, height: top });
  const caption = el("figcaption", { class: "quiet", "aria-live": "polite" }, resting);
  let current = null;
  const point = (at) => {
    current = at === null ? null : Math.max(0, Math.min(labels.length - 1, at));
    filled(cursor, { x: current ?? 0, width: current === null ? 0 : 1 }, []);
    fill(caption, current === null ? resting : describe(current));
  };
  const follow = ({ clientX }) => {
    const box = plot.getBoundingClientRect();
    point(Math.floor(((clientX - box.left) / box.width) * labels.length));
  };
  const plot = shape(
    "svg",
    {
      viewBox: `0 0 ${labels.length} ${top}`,
      preserveAspectRatio: "none",
      role: "img",
      tabindex: 0,
      "aria-label": "Bar chart. The arrow keys read out each period.",
      pointerdown: follow,
      pointermove: follow,
      // A finger leaves as soon as it is lifted, before the figures can be read.
      pointerleave: ({ pointerType }) => pointerType === "touch" || point(null),
      blur: () => point(null),
      keydown: ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step) point((current ?? (step > 0 ? -1 : labels.length)) + step);
      },
    },
    [0, top / 2, top].map((y) => shape("line", { x2: labels.length, y1: y, y2: y })),
    cursor,
    layers.map(bars),
  );
  const ticks = (style, texts) => el("div", { class: style }, texts.map((text) => el("span", {}, text)));
  const ends = [...new Set([labels[0], labels.at(-1)])];
  return el("figure", {}, caption, ticks("y", [top, top / 2, 0].map(number)), plot, ticks("x", ends.map(date)));
}

// At this size single days are noise, so each point is the mean of its neighbourhood.
function sparkline(counts) {
  const reach = Math.floor(counts.length / 40);
  const values = counts.map((_, at) => {
    const near = counts.slice(Math.max(0, at - reach), at + reach + 1);
    return near.reduce((sum, count) => sum + count) / near.length;
  });
  const top = Math.max(...values) || 1;
  const points = values.map((value, at) => `${at},${(19 - (18 * value) / top).toFixed(1)}`).join(" ");
  const last = values.length - 1;
  return shape(
    "svg",
    { class: "spark", viewBox: `0 0 ${last} 20`, preserveAspectRatio: "none", "aria-hidden": true },
    shape("polygon", { points: `0,20 ${points} ${last},20` }),
    shape("polyline", { points }),
  );
}
