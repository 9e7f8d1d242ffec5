// Trends and comparisons. The figures were worked out beforehand; the page sorts and words them.
import { data } from "#data";
import {
  bdi,
  button,
  byId,
  count,
  counted,
  fill,
  h,
  percent,
  scrolling,
  select,
  shorten,
  table,
} from "#dom";
import { multiples, savePicture } from "#trends";

const FIRST_ROWS = 12;
const GROUPS_ACROSS = 5; // As many as fit on a sheet of paper
let page;

const sum = (values) => values.reduce((a, b) => a + b, 0);
const isRating = (figure) => figure.column !== "" && figure.column === data.sides?.column;
const isTrend = (figure) => ["time", "crossed"].includes(figure.kind);
const isMarked = (series) => series.mark.some(Boolean);
const number = (value) => value?.toLocaleString("en", { maximumFractionDigits: 2 }) ?? "";

export const mainFigures = data.figures.filter(
  (figure) => !figure.themes && figure.kind !== "crossed",
);

export const titleOf = ({ kind, column }) =>
  ({
    time: "Over time",
    change: "What grew and shrank",
    group: `By ${column}`,
    mean: `Average ${column}`,
  })[kind];

const notes = (figure) => [isRating(figure) && h("b", {}, data.sides.note, " "), page.note(figure)];

// The share in some of the periods or groups together.
function pooled({ weights }, series, start = 0, end = undefined) {
  const amounts = weights.map((weight, i) => weight * series.value[i]);
  return sum(amounts.slice(start, end)) / (sum(weights.slice(start, end)) || 1);
}

// The first of the periods that hold the later half of the answers.
function halfway({ totals }) {
  const running = totals.map((_, i) => sum(totals.slice(0, i + 1)));
  const last = totals.findLastIndex((total) => total > 0);
  return Math.min(last, 1 + running.findIndex((total) => total >= running.at(-1) / 2));
}

function halves(figure, series) {
  const cut = halfway(figure);
  return [pooled(figure, series, 0, cut), pooled(figure, series, cut)];
}

function difference(figure, series) {
  if (figure.kind === "mean") return series.small ? 0 : Math.abs(series.value[0] - figure.overall);
  const shares = isTrend(figure)
    ? halves(figure, series)
    : series.value.filter((_, i) => !figure.tooSmall[i]);
  return shares.length ? Math.max(...shares) - Math.min(...shares) : 0;
}

export function verdict(figure, series) {
  if (!isMarked(series)) return figure.kind === "mean" && series.small ? "too few to say" : "";
  if (isTrend(figure)) {
    const doubt = series.doubt
      ? `, but perhaps only through a change in the mix of ${series.doubt}`
      : "";
    return (series.trend === "rising" ? "▲ rising" : "▼ falling") + doubt;
  }
  if (figure.kind === "mean") {
    const higher = series.mark[0] > 0;
    const meaning = higher === data.sides?.lowIsBest ? " (worse)" : " (better)";
    return (higher ? "▲ higher" : "▼ lower") + (isRating(figure) ? meaning : "");
  }
  if (figure.kind === "change") return series.mark[1] > 0 ? "▲ grew" : "▼ shrank";
  return series.mark
    .flatMap((mark, i) => (mark ? `${mark > 0 ? "higher" : "lower"} in ${figure.heads[i]}` : []))
    .join("; ");
}

const inWords = (figure, series) => verdict(figure, series) || "could be chance";

function inOrder(figure, order = "change") {
  const answers = figure.series.filter(({ id }) => !page.subject(id, figure.themes).nonAnswer);
  const byChange = (a, b) =>
    isMarked(b) - isMarked(a) ||
    Boolean(a.doubt) - Boolean(b.doubt) ||
    difference(figure, b) - difference(figure, a);
  return answers.sort(order === "change" ? byChange : (a, b) => sum(b.count) - sum(a.count));
}

export const range = (low, high) => (low === null ? "" : `${percent(low)} to ${percent(high)}`);

// A share, with its count and its interval below it.
export function shareCell(series, i, marked) {
  if (series.value[i] === null) return "no answers";
  const mark = marked && series.mark[i];
  const below = [counted(series.count[i], "text"), range(series.low[i], series.high[i])];
  return h(
    "div",
    { class: mark ? "marked" : undefined },
    percent(series.value[i]),
    Boolean(mark) && (mark > 0 ? " ▲ higher" : " ▼ lower"),
    h("small", {}, below.filter(Boolean).join("; ")),
  );
}

export const head = (figure, i) => [
  bdi(shorten(figure.heads[i], 80)),
  h(
    "small",
    {},
    `${count(figure.totals[i])} answers${figure.tooSmall[i] ? ": too few to say" : ""}`,
  ),
];

// The heads of a figure's columns, and a function from a series to its cells.
function columnsOf(figure, groups) {
  const verdictOf = (series) =>
    h("div", { class: isMarked(series) ? "marked" : "unmarked" }, inWords(figure, series));
  if (figure.kind === "mean") {
    const cells = (s) => [
      [
        number(s.value[0]),
        h("small", {}, s.low[0] !== null && `${number(s.low[0])} to ${number(s.high[0])}`),
      ],
      count(s.count[0]),
      verdictOf(s),
    ];
    return [["Average", "Texts", `Against ${number(figure.overall)} overall`], cells];
  }
  const heads = groups.map((i) => head(figure, i));
  const shares = (series) => groups.map((i) => shareCell(series, i, figure.kind === "group"));
  if (figure.kind === "change")
    return [[...heads, "Change"], (series) => [...shares(series), verdictOf(series)]];
  if (!data.tags) return [heads, shares];
  // Shares of mentions cannot be held against the list of themes, so they get their own total.
  const total = (series) => [
    percent(pooled(figure, series)),
    h("small", {}, counted(sum(series.count), "text")),
  ];
  const everyone = figure.hidden ? "All that are shown" : "All answers";
  return [[everyone, ...heads], (series) => [total(series), ...shares(series)]];
}

function numbers(figure, rows, groups = [...(figure.heads ?? []).keys()]) {
  const [heads, cells] = columnsOf(figure, groups);
  const line = (series) => {
    const { name, href } = page.subject(series.id, figure.themes);
    return [h("a", { href }, bdi(name)), ...cells(series)];
  };
  return table([figure.themes ? "Theme" : page.noun, ...heads], rows.map(line));
}

const panelsOf = (figure, rows) =>
  rows.map((series) => ({
    ...page.subject(series.id, figure.themes),
    series,
    verdict: inWords(figure, series),
    marked: isMarked(series) && !series.doubt,
    change: halfway(figure) > 0 && halves(figure, series).map(percent).join(", then "),
  }));

function aboutTrends(figure) {
  const cut = halfway(figure);
  return [
    `These are shares of the ${count(sum(figure.totals))} answers that have a date. `,
    "Each chart has its own scale. ",
    cut > 0 && `The two figures are for the time before ${figure.heads[cut]}, and from then on. `,
    figure.tooSmall.some(Boolean) && "A hollow dot is a period with too few answers to say. ",
  ];
}

function trends(figure, rows) {
  const panels = panelsOf(figure, rows);
  const holder = h("div");
  const ontoggle = () => fill(holder, scrolling("The charts’ numbers", numbers(figure, rows)));
  return [
    multiples(figure, panels),
    h("details", { ontoggle }, h("summary", {}, "The charts’ numbers"), holder),
    rows.length > 0 && button("Save as a picture", () => savePicture(figure, panels)),
  ];
}

function findingsIn(rows) {
  const marked = rows.filter(isMarked).length;
  if (marked)
    return `${marked} of ${rows.length} differ by more than chance can explain, and are marked ▲ or ▼. `;
  return "Nothing differs by more than chance can explain. ";
}

// A card with some menus. `content` gives its lead, the rows, and a function that draws some.
export function card(title, menus, content) {
  const [lead, body] = [h("p", { class: "lead" }), h("div")];
  let all = false;
  const more = button("", () => {
    all = !all;
    draw();
  });
  function draw() {
    const { words, rows, show } = content();
    fill(lead, words);
    fill(body, show(all ? rows : rows.slice(0, FIRST_ROWS)));
    more.hidden = rows.length <= FIRST_ROWS;
    more.textContent = all ? "Show fewer" : `Show all ${rows.length}`;
  }
  const labels = menus.filter(Boolean).map(([label, menu]) => h("label", {}, label, menu));
  const tools = h("div", { class: "tools", onchange: draw }, labels);
  byId("figures").append(
    h("section", { class: "card" }, h("h3", {}, bdi(title)), lead, tools, body, more),
  );
  return draw;
}

function section(first) {
  const kin = data.figures.filter((each) =>
    first.kind === "time"
      ? isTrend(each)
      : each.kind === first.kind && each.column === first.column,
  );
  const crossed = kin.filter((each) => !each.themes);
  const level = select([
    ["", `${page.noun}s`],
    ["themes", "Themes"],
  ]);
  const order = select([
    ["change", "Largest difference"],
    ["size", "Size"],
  ]);
  const group = select(
    crossed.map((each, i) => [
      i,
      each.kind === "crossed" ? shorten(`${each.column}: ${each.group}`, 70) : "All rows",
    ]),
  );
  const menus = [
    kin.length > crossed.length && ["Show", level],
    crossed.length > 1 && ["Among", group],
    ["Sort by", order],
  ];
  return card(titleOf(first), menus, () => {
    const wanted = crossed[group.value];
    const figure = kin.find(
      (each) =>
        each.themes === Boolean(level.value) &&
        each.column === wanted.column &&
        each.group === wanted.group,
    );
    const rows = inOrder(figure, order.value);
    const words = [
      findingsIn(rows),
      rows.some((series) => series.doubt) &&
        "Some are no longer clear when each group is taken alone, so may only show who answered when. ",
      figure.hidden > 0 &&
        `${isTrend(figure) ? "Earlier periods" : "Smaller groups"} that are not shown: ${count(figure.hidden)}. `,
      isTrend(figure) && aboutTrends(figure),
      notes(figure),
    ];
    const show = (some) =>
      isTrend(figure) ? trends(figure, some) : scrolling(titleOf(first), numbers(figure, some));
    return { words, rows, show };
  });
}

function onPaper(figure, rows) {
  if (isTrend(figure)) return multiples(figure, panelsOf(figure, rows));
  if (figure.kind !== "group") return numbers(figure, rows);
  const groups = [...figure.heads.keys()].filter(
    (i) => !figure.tooSmall[i] && figure.heads[i] !== "(none)",
  );
  return Array.from({ length: Math.ceil(groups.length / GROUPS_ACROSS) }, (_, i) =>
    numbers(figure, rows, groups.slice(i * GROUPS_ACROSS, (i + 1) * GROUPS_ACROSS)),
  );
}

// Only the differences that are real are printed.
export const printedFigures = () =>
  mainFigures.map((figure) => {
    const marked = inOrder(figure).filter(isMarked);
    const rows = marked.slice(0, FIRST_ROWS);
    const words = [
      `Differences beyond chance: ${marked.length}. `,
      marked.length > rows.length && `These are the ${rows.length} largest. `,
      isTrend(figure) && aboutTrends(figure),
      notes(figure),
    ];
    return h(
      "section",
      {},
      h("h2", {}, bdi(titleOf(figure))),
      h("p", {}, rows.length ? words : [findingsIn(rows), page.note(figure)]),
      rows.length > 0 && onPaper(figure, rows),
    );
  });

// Each kind of report says what its figures are about. This returns a function that draws them.
//   noun                 what a subject is called
//   subject(id, themes)  its `name` and `href`, and whether it is a `nonAnswer`
//   note(figure)         what else the reader should know
export function startFigures(kind) {
  page = kind;
  const sections = mainFigures.map(section);
  return () => {
    for (const draw of sections) draw();
  };
}
