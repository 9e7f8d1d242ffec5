// Praise and complaint: each subject by side and by group, with a quotation in each cell.
import { allRows, data, textOf } from "#data";
import { bdi, byId, gauge, groupBy, h, scrolling, select, shorten } from "#dom";
import { card, head, shareCell } from "#figures";
import { addFilter } from "#filters";
import { readTexts } from "#reader";
import { fold } from "#search";

const SIDE = "Side"; // The label of its filter
const SIGNS = [-1, 1];
const ON_PAPER = 8; // Subjects
const FEW_GROUPS = 6; // A column with more is not printed
const LONG = 220; // Characters of a quotation
const WORDS = /[\p{L}\p{N}]+/gu;
let page;

export const sideName = (sign) => sign && data.sides.words[sign > 0 ? 0 : 1];

export const mentionsOf = (row) =>
  (data.mentions?.[row] ?? []).map(([id, side, merit, score, passage, quotation]) => {
    return { id, side, merit, score, passage, words: (quotation || textOf(row)).trim(), row };
  });

let ranked;

// The best words of one side of some subjects, among the rows that pass a test.
export function quoted(ids, side, wanted = 1, passes = () => true) {
  ranked ??= groupBy(
    allRows.flatMap(mentionsOf).filter(({ merit }) => merit !== null),
    (mention) => `${mention.id} ${mention.side}`,
  );
  const own = ids.flatMap((id) => ranked.get(`${id} ${side}`) ?? []);
  const found = new Map();
  for (const mention of own.sort((a, b) => b.merit - a.merit)) {
    if (found.size === wanted) break;
    if (passes(mention.row) && page.mayQuote(mention))
      found.set(fold(mention.words).match(WORDS)?.join(), mention);
  }
  return [...found.values()];
}

const pairOf = (column) =>
  ["negative", "positive"].map((kind) =>
    data.sideFigures.find((each) => each.kind === kind && each.column === column),
  );

// The rows of a group, as a test and as the value of its column's filter.
function membersOf(name, group) {
  const column = data.columns.find((each) => each.name === name);
  if (!column) return { passes: () => name === "", filters: [] };
  const code = column.values.indexOf(group);
  return { passes: (row) => column.codes[row] === code, filters: [[name, code]] };
}

function cell(figure, series, i, sign, widest) {
  const { href, name } = page.subject(series.id);
  const { passes, filters } = membersOf(figure.column, figure.heads[i]);
  const [quotation] = quoted([series.id], sign, 1, passes);
  const onclick = () => readTexts(href, new Map([[SIDE, sign], ...filters]));
  const label = `Read what is ${sideName(sign)} on ${name}: ${figure.heads[i]}`;
  const [value, low, high] = [series.value[i], series.low[i], series.high[i]];
  return h(
    "td",
    { class: figure.kind },
    h(
      "div",
      { class: "side" },
      h("div", {}, shareCell(series, i, true), gauge(widest, value, low, high)),
      series.count[i] > 0 &&
        h(
          "p",
          {},
          quotation && h("q", { dir: "auto" }, shorten(quotation.words, LONG)),
          " ",
          h("a", { href, onclick, class: "on-screen", "aria-label": label }, "Read"),
        ),
    ),
  );
}

function grid(column, ids) {
  const pair = pairOf(column);
  const [first] = pair;
  const large = [...first.heads.keys()].filter((i) => !first.tooSmall[i]);
  const groups = large.length ? large : [...first.heads.keys()];
  const seriesOf = (id) => pair.map((figure) => figure.series.find((each) => each.id === id));
  const reach = (series) => groups.map((i) => series.high[i] ?? series.value[i]);
  const widest = Math.max(0.01, ...ids.flatMap(seriesOf).flatMap(reach));
  const cells = (id, i) => seriesOf(id).map((own, k) => cell(pair[k], own, i, SIGNS[k], widest));
  const block = (id) => {
    const { name, href } = page.subject(id);
    const link = h("a", { href }, bdi(name));
    if (!column) return h("tr", {}, h("th", { scope: "row" }, link), cells(id, 0));
    return [
      h("tr", { class: "theme" }, h("th", { scope: "rowgroup", colspan: 3 }, link)),
      groups.map((i) => h("tr", {}, h("th", { scope: "row" }, head(first, i)), cells(id, i))),
    ];
  };
  const heads = [column || page.noun, ...SIGNS.map(sideName)];
  return h(
    "table",
    { class: "by-side" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        heads.map((each) => h("th", { scope: "col" }, bdi(each))),
      ),
    ),
    ids.map((id) => h("tbody", {}, block(id))),
  );
}

// The subjects that have a side, with the most of this one first.
function inOrder(kind) {
  const pair = pairOf("");
  const said = new Set(
    pair.flatMap(({ series }) => series.filter((own) => own.count[0]).map(({ id }) => id)),
  );
  return pair[kind === "negative" ? 0 : 1].series
    .filter(({ id }) => said.has(id) && !page.subject(id).nonAnswer)
    .sort((a, b) => b.value[0] - a.value[0])
    .map(({ id }) => id);
}

const columns = [...new Set(data.sideFigures?.map(({ column }) => column))];
const about = () => [
  "Each figure is a share of all the answers in its group. ",
  data.sides.note,
  " ",
  page.note({ kind: "sides" }),
];

export const printedSides = () =>
  columns.length > 0 &&
  h(
    "section",
    {},
    h("h2", {}, "Praise and complaint"),
    h("p", {}, `These are the subjects with the most complaint, up to ${ON_PAPER}. `, about()),
    columns
      .filter((column) => pairOf(column)[0].heads.length <= FEW_GROUPS)
      .slice(0, 2)
      .map((column) => grid(column, inOrder("negative").slice(0, ON_PAPER))),
  );

const menu = select([
  ["", "Any"],
  ...(data.sides ? SIGNS : []).map((sign) => [sign, sideName(sign)]),
]);
export const isOnChosenSide = ({ side }) => !menu.value || side === Number(menu.value);

// A row is judged by its side on what is picked, if it mentions that.
function takesSide() {
  const ids = page.pickedIds();
  return (row) => {
    const all = page.mentions(row);
    const own = all.filter(({ id }) => ids.has(id));
    return (own.length ? own : all).some(isOnChosenSide);
  };
}

// The page is described as for the figures, and also has these. This returns what draws the card.
//   mayQuote(mention)   whether its words still stand for its subject
//   mentions(row)       the `id` and the `side` of each, as they stand
//   pickedIds()         a set of the subjects that are picked
export function startSides(kind) {
  page = kind;
  if (!data.sides) return () => {};
  addFilter(SIDE, menu, takesSide);
  const by = select(columns.map((column) => [column, column || "All answers"]));
  const order = select([
    ["negative", "Most complaint"],
    ["positive", "Most praise"],
  ]);
  byId("figures").hidden = false;
  return card(
    "Praise and complaint",
    [columns.length > 1 && ["By", by], ["Sort by", order]],
    () => ({
      words: [about(), by.value && "Groups with too few answers are not shown."],
      rows: inOrder(order.value),
      show: (ids) => scrolling("Praise and complaint", grid(by.value, ids)),
    }),
  );
}
