// Trends and comparisons. The figures were worked out beforehand; the page sorts and words them.
import { saveButton, sparkline, trendChart } from "#charts";
import { bdi, button, byId, count, counted, fill, h, percent, select, shorten } from "#dom";
import { countedTheme, currentId } from "#model";
import { data, store } from "#store";

const FIRST_ROWS = 10;
const MENTIONS =
  "A text counts for every cluster that it mentions, so these counts are above those in the list of themes. ";
const MAIN_ONLY = "Here a text counts only for its main cluster, as in the list of themes. ";
const isRating = (figure) => figure.column !== "" && figure.column === data.sides?.column;
export const noteOn = (figure) => [
  isRating(figure) && h("b", {}, data.sides.note, " "),
  data.tags && (figure.kind === "change" ? MAIN_ONLY : MENTIONS),
];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const isTrend = (figure) => ["time", "crossed"].includes(figure.kind);
const points = (change) => `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}`;
const number = (value) => value?.toLocaleString("en", { maximumFractionDigits: 2 }) ?? "";

export const titleOf = ({ kind, column }) =>
  ({
    time: "Over time",
    change: "What grew and shrank",
    group: `By ${column}`,
    mean: `Average ${column}`,
  })[kind];

function subject(figure, { id }) {
  const { state } = store;
  if (figure.themes) return countedTheme(state, id);
  const now = state.clusters.get(currentId(state, id));
  const wasMerged = state.mergedInto.has(id) || [...state.mergedInto.values()].includes(id);
  return wasMerged
    ? { ...now, name: `${data.clusters.find((each) => each.id === id).name} (now in ${now.name})` }
    : now;
}

// The counts of the periods that hold the earlier half of the answers, and of the rest.
function halves(figure, series) {
  const running = figure.totals.map((_, i) => sum(figure.totals.slice(0, i + 1)));
  const last = figure.totals.findLastIndex((total) => total > 0);
  const cut = Math.min(last, 1 + running.findIndex((total) => total >= running.at(-1) / 2));
  return [[0, cut], [cut]].map((range) => {
    const [n, total] = [series.count, figure.totals].map((values) => sum(values.slice(...range)));
    return { n, share: total ? n / total : 0, heads: figure.heads.slice(...range) };
  });
}

// All that some periods cover. A week is named by its first day and its last.
function span(heads) {
  const ends = heads.flatMap((each) => each.split(" to "));
  return [...new Set([ends[0], ends.at(-1)])].join(" to ");
}

function difference(figure, series) {
  if (figure.kind === "mean") return series.small ? 0 : Math.abs(series.value[0] - figure.overall);
  const shares = isTrend(figure)
    ? halves(figure, series).map(({ share }) => share)
    : series.value.filter((_, i) => !figure.tooSmall[i]);
  return shares.length ? Math.max(...shares) - Math.min(...shares) : 0;
}

export const isMarked = (series) => series.mark.some(Boolean);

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

export function inOrder(figure, order = "change") {
  const answers = figure.series.filter((series) => !subject(figure, series).nonAnswer);
  const byChange = (a, b) =>
    isMarked(b) - isMarked(a) ||
    Boolean(a.doubt) - Boolean(b.doubt) ||
    difference(figure, b) - difference(figure, a);
  return answers.sort(order === "change" ? byChange : (a, b) => sum(b.count) - sum(a.count));
}

function shareCell(series, i, marked) {
  if (series.value[i] === null) return h("td", {}, "no answers");
  const mark = marked && series.mark[i];
  return h(
    "td",
    { class: mark ? "marked" : undefined },
    percent(series.value[i]),
    Boolean(mark) && (mark > 0 ? " ▲ higher" : " ▼ lower"),
    h(
      "small",
      {},
      `${counted(series.count[i], "text")}; ${percent(series.low[i])} to ${percent(series.high[i])}`,
    ),
  );
}

const head = (figure, i) => [
  bdi(shorten(figure.heads[i], 80)),
  h(
    "small",
    {},
    `${count(figure.totals[i])} answers${figure.tooSmall[i] ? ": too few to say" : ""}`,
  ),
];

// The heads of a figure's columns, and a function from a series to its cells.
function columnsOf(figure, rows, groups) {
  const verdictCell = (series) =>
    h(
      "td",
      { class: isMarked(series) && !series.doubt ? "marked" : "unmarked" },
      verdict(figure, series) || "could be chance",
    );
  if (figure.kind === "mean") {
    const cells = (s) => [
      h(
        "td",
        {},
        number(s.value[0]),
        h("small", {}, s.low[0] !== null && `${number(s.low[0])} to ${number(s.high[0])}`),
      ),
      h("td", {}, count(s.count[0])),
      verdictCell(s),
    ];
    return [["Average", "Texts", `Against ${number(figure.overall)} overall`], cells];
  }
  if (isTrend(figure)) {
    const spans = rows.length ? halves(figure, rows[0]).map(({ heads }) => span(heads)) : ["", ""];
    const cells = (series) => {
      const [early, late] = halves(figure, series);
      const shares = [early, late].map(({ n, share }) =>
        h("td", {}, percent(share), h("small", {}, counted(n, "text"))),
      );
      const line = sparkline(series.value.map((value, i) => (figure.tooSmall[i] ? null : value)));
      return [
        verdictCell(series),
        h("td", {}, points(late.share - early.share)),
        shares,
        h("td", {}, line),
      ];
    };
    return [
      [
        "Trend",
        "Change, in points",
        ["Earlier", h("small", {}, spans[0])],
        ["Later", h("small", {}, spans[1])],
        "Course",
      ],
      cells,
    ];
  }
  const changed = figure.kind === "change";
  // Shares of mentions cannot be held against the list of themes, so they get their own total.
  const withTotal = Boolean(data.tags) && !changed;
  const totalCell = ({ count: counts }) =>
    h(
      "td",
      {},
      percent(sum(counts) / (sum(figure.totals) || 1)),
      h("small", {}, counted(sum(counts), "text")),
    );
  const cells = (series) => [
    withTotal && totalCell(series),
    groups.map((i) => shareCell(series, i, !changed)),
    changed && verdictCell(series),
  ];
  const everyone = figure.hidden ? "All that are shown" : "All answers";
  const heads = [withTotal && everyone, ...groups.map((i) => head(figure, i))];
  return [[...heads, changed && "Change"].filter(Boolean), cells];
}

export function table(figure, rows, { groups = [...(figure.heads ?? []).keys()], onChart } = {}) {
  const [heads, cells] = columnsOf(figure, rows, groups);
  const level = figure.themes ? "theme" : "cluster";
  const row = (series) => {
    const { id, name } = subject(figure, series);
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href: `#${level}-${id}` }, bdi(name))),
      cells(series),
      onChart &&
        h(
          "td",
          {},
          button("Chart", () => onChart(series), { "aria-label": `Chart of ${name}` }),
        ),
    );
  };
  const top = [figure.themes ? "Theme" : "Cluster", ...heads, ...(onChart ? ["In detail"] : [])];
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        top.map((each) => h("th", { scope: "col" }, each)),
      ),
    ),
    h("tbody", {}, rows.map(row)),
  );
}

const scrolling = (label, content) =>
  h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, content);

function section(first) {
  const kin = data.figures.filter((each) =>
    first.kind === "time"
      ? isTrend(each)
      : each.kind === first.kind && each.column === first.column,
  );
  const crossed = kin.filter((each) => !each.themes);
  const level = select([
    ["", "Clusters"],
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
  const [lead, body, numbers] = [h("p", { class: "lead" }), h("div"), h("div")];
  const chart = h("div", { class: "chart", role: "img" });
  const more = button("", () => {
    all = !all;
    draw();
  });
  let all = false;
  let charted;

  function draw() {
    const wanted = crossed[group.value];
    const figure = kin.find(
      (each) =>
        each.themes === Boolean(level.value) &&
        each.column === wanted.column &&
        each.group === wanted.group,
    );
    const rows = inOrder(figure, order.value);
    const marked = rows.filter(isMarked).length;
    fill(
      lead,
      marked
        ? `${marked} of ${rows.length} differ by more than chance can explain, and are marked ▲ or ▼. `
        : "Nothing differs by more than chance can explain. ",
      rows.some((series) => series.doubt) &&
        "Some are no longer clear when each group is taken alone, so may only show who answered when. ",
      figure.hidden > 0 &&
        `${isTrend(figure) ? "Earlier periods" : "Smaller groups"} that are not shown: ${count(figure.hidden)}. `,
      isTrend(figure) && `These are the ${count(sum(figure.totals))} answers that have a date. `,
      noteOn(figure),
      store.corrections.length > 0 && h("b", {}, "These figures are from before your corrections."),
    );
    const showChart = (series) => {
      charted = series;
      trendChart(chart, subject(figure, series).name, figure, series);
      const periods = figure.heads.map((_, i) =>
        h("tr", {}, h("th", { scope: "row" }, head(figure, i)), shareCell(series, i)),
      );
      fill(
        numbers,
        h(
          "details",
          {},
          h("summary", {}, "The chart’s numbers"),
          h("table", {}, h("tbody", {}, periods)),
        ),
      );
    };
    const onChart =
      isTrend(figure) &&
      ((series) => {
        showChart(series);
        chart.scrollIntoView({ block: "nearest" });
      });
    fill(
      body,
      scrolling(titleOf(first), table(figure, all ? rows : rows.slice(0, FIRST_ROWS), { onChart })),
    );
    more.hidden = rows.length <= FIRST_ROWS;
    more.textContent = all ? "Show fewer" : `Show all ${rows.length}`;
    if (onChart && rows.length) showChart(rows.includes(charted) ? charted : rows[0]);
  }

  const controls = [
    kin.length > crossed.length && ["Show", level],
    crossed.length > 1 && ["Among", group],
    ["Sort by", order],
  ];
  byId("figures").append(
    h(
      "section",
      { class: "card", onchange: draw },
      h("h3", {}, bdi(titleOf(first))),
      lead,
      h(
        "div",
        { class: "tools" },
        controls.filter(Boolean).map(([label, control]) => h("label", {}, label, control)),
      ),
      first.kind === "time" && [
        chart,
        h("div", { class: "tools" }, saveButton(chart, "trend")),
        numbers,
      ],
      body,
      more,
    ),
  );
  return draw;
}

export const mainFigures = data.figures.filter(
  (figure) => !figure.themes && figure.kind !== "crossed",
);
const sections = mainFigures.map(section);

export function drawFigures() {
  for (const draw of sections) draw();
}
