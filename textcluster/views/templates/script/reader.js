// The rows of what is picked, searched and filtered. Only those in view are drawn.
import { toCsv } from "#csv";
import { allRows, data, fileRow, rowName, sheetRow, textOf } from "#data";
import { bdi, button, byId, copy, count, counted, download, fill, h, shorten } from "#dom";
import { filtersInWords, rowTests, setFilters } from "#filters";
import { fold, matches, parse, readForms, spans } from "#search";

const PAGE = 50;
const LONG = 700; // Characters, beyond which a text is folded
let page;
let folded;
let forms;
let query = [];
let drawn = PAGE;

// The rows that are listed; and, during a search or under a filter, all those that match.
export const list = { shown: [], matching: null };

export const prepareSearch = () => (folded ??= data.texts.map(fold));

export function readQuery(unfinished) {
  const typed = byId("search").value;
  if (typed) forms ??= readForms(data.forms);
  return parse(typed, forms, unfinished);
}

// Whole words first. If they match nothing, the last one may still be being typed.
function searchTexts() {
  for (const unfinished of [false, true]) {
    query = readQuery(unfinished);
    if (!query.length) return null;
    const hits = prepareSearch().map((text) => matches(text, query));
    if (unfinished || hits.includes(true)) return hits;
  }
}

function marked(text, found, start = 0, end = text.length) {
  const parts = [];
  let at = start;
  for (const [from, to] of found.filter(([from, to]) => from >= start && to <= end)) {
    parts.push(text.slice(at, from), h("mark", {}, text.slice(from, to)));
    at = to;
  }
  return [start > 0 && "…", parts, text.slice(at, end), end < text.length && "…"];
}

function body(text, whole) {
  const found = spans(text, query);
  const node = h("p", { class: "text", dir: "auto" }, marked(text, found));
  if (whole || text.length <= LONG) return node;
  const start = Math.max(0, (found[0]?.[0] ?? 0) - LONG / 4);
  const end = Math.min(text.length, start + LONG / 2);
  const toggle = button("", () => show(toggle.ariaExpanded !== "true"), { class: "plain" });
  const show = (all) => {
    fill(node, all ? marked(text, found) : marked(text, found, start, end));
    toggle.ariaExpanded = all;
    toggle.textContent = all ? "Show less" : "Show the whole text";
  };
  show(false);
  return [node, toggle];
}

export function rowFacts(row, facts = []) {
  const own = data.columns.map(({ name, values, codes }) => [
    bdi(name),
    ": ",
    bdi(shorten(values[codes[row]], 60)),
  ]);
  const all = [rowName(row), ...facts, ...own].filter(Boolean);
  return h(
    "p",
    { class: "row-facts" },
    all.map((fact) => [h("span", {}, fact), " "]),
  );
}

function item(row, place, onPaper = false) {
  const number = fileRow(data.rowNumbers[row]);
  const focusNear = () =>
    (byId("rows").children[Math.min(place, list.shown.length - 1)] ?? byId("picked")).focus();
  const { facts, mentions } = page.describe(row);
  const actions = [["Copy", () => copy(textOf(row), "the text")], ...page.actions(row, focusNear)];
  const buttons = () =>
    actions.map(([verb, act]) => button(verb, act, { "aria-label": `${verb} row ${number}` }));
  const mention = ({ subject, side, passage }) =>
    h("li", {}, subject, side && ` (${side})`, passage && [": ", h("q", { dir: "auto" }, passage)]);
  return h(
    "li",
    { tabindex: -1 },
    body(textOf(row), onPaper),
    mentions.length > 0 &&
      h("ul", { class: "tags", "aria-label": "It mentions" }, mentions.map(mention)),
    h(
      "div",
      { class: "row-foot" },
      rowFacts(row, facts),
      !onPaper && h("span", { class: "small-buttons" }, buttons()),
    ),
  );
}

function drawRows(first) {
  const { shown } = list;
  if (first === 0) fill(byId("rows"));
  byId("rows").append(...shown.slice(first, drawn).map((row, i) => item(row, first + i)));
  byId("more").hidden = drawn >= shown.length;
  byId("more").textContent = `Show more (${count(shown.length - drawn)} left)`;
}

export function drawList(keepPlace = false) {
  const hits = searchTexts();
  const tests = rowTests();
  const passes = (row) => (!hits || hits[data.rowTexts[row]]) && tests.every((test) => test(row));
  const narrowed = Boolean(hits) || tests.length > 0;
  const scope = page.scope();
  list.shown = scope.filter(passes);
  list.matching = narrowed ? allRows.filter(passes) : null;
  drawn = keepPlace ? drawn : PAGE;
  drawRows(0);
  const elsewhere = narrowed ? list.matching.length - list.shown.length : 0;
  fill(
    byId("status"),
    narrowed && `${count(list.shown.length)} of `,
    counted(scope.length, "text"),
    data.sampled && " in the sample",
    ". ",
    elsewhere > 0 && h("a", { href: "#all" }, `${count(elsewhere)} more elsewhere`),
  );
  byId("clear").hidden = !narrowed;
  page.onDrawn();
}

// List a subject's texts under these filters alone.
export function readTexts(href, filters) {
  byId("search").value = "";
  setFilters(filters);
  if (byId("mentions")) byId("mentions").checked = true; // The figures count those too
  location.hash = href;
}

export function printedTexts() {
  const searched = byId("search").value.trim();
  const terms = [searched && `Search: ${searched}`, ...filtersInWords()].filter(Boolean);
  const rows = h("ol", { class: "rows" });
  for (const row of list.shown) rows.append(item(row, 0, true));
  return [
    h("h2", {}, bdi(byId("picked").textContent)),
    h(
      "p",
      { class: "lead" },
      `${counted(list.shown.length, "text")}${data.sampled ? " in the sample" : ""}. `,
      terms.map((term) => [bdi(term), ". "]),
    ),
    rows,
  ];
}

function downloadShown() {
  const { names, cells } = page.columns();
  const inSheet = (cell) => (data.firstRow > 1 ? [cell] : []);
  const header = [
    "row",
    ...data.columns.map(({ name }) => name),
    "text",
    ...names,
    ...inSheet("sheet_row"),
  ];
  const lines = list.shown.map((row) => [
    fileRow(data.rowNumbers[row]),
    ...data.columns.map(({ values, codes }) => values[codes[row]]),
    textOf(row),
    ...cells(row),
    ...inSheet(sheetRow(data.rowNumbers[row])),
  ]);
  download("texts.csv", toCsv([header, ...lines]), "text/csv");
}

// Each kind of report says what is listed, and what it knows of a row:
//   scope()              the rows of what is picked, in order
//   describe(row)        its `facts`, and its `mentions`: each a subject, a side and a passage
//   actions(row, after)  a verb and a function for each of its buttons
//   columns()            the `names` of the columns of a download, and the `cells` of a row
//   onDrawn()            called whenever the list has changed
export function startReader(kind) {
  page = kind;
  for (const event of ["input", "change"])
    byId("filters").addEventListener(
      event,
      ({ target }) => target.matches("select") === (event === "change") && drawList(),
    );
  byId("unfold").addEventListener("click", ({ target }) => {
    target.ariaExpanded = target.ariaExpanded !== "true";
  });
  byId("download-texts").addEventListener("click", downloadShown);
  byId("more").addEventListener("click", () => {
    const first = drawn;
    drawn += Math.max(PAGE, Math.min(drawn, 20 * PAGE));
    drawRows(first);
    byId("rows").children[first].focus();
  });
  byId("clear").addEventListener("click", () => {
    byId("search").value = "";
    setFilters();
    drawList();
    byId("search").focus();
  });
}
