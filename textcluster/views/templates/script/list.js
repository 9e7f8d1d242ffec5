// The rows of what is picked, searched and filtered. Only those in view are drawn.
import { moveRows } from "#actions";
import { toCsv } from "#csv";
import { bdi, button, byId, copy, count, counted, download, fill, h, select, shorten } from "#dom";
import { countFits, currentId, themesOf } from "#model";
import { mentions } from "#pane";
import { fold, matches, parse, spans } from "#search";
import { data, fileRow, picked, store } from "#store";
import { drawTree } from "#tree";

const PAGE = 50;
const LONG = 700; // Characters, beyond which a text is folded
const MAX_CHOICES = 60; // A column with more values is filtered by typing
const SIDES = { 1: data.sides?.words[0], "-1": data.sides?.words[1] };
const DATE = /^\d{4}-\d\d-\d\d/;
const allRows = [...data.rowTexts.keys()];
const filters = [];
let folded;
let terms = [];
let shown = [];
let drawn = PAGE;

export const prepareSearch = () => (folded ??= data.texts.map(fold));

// A text's first row comes before all copies, so that they do not fill the top of the list.
const seen = new Set();
const isCopy = data.rowTexts.map((text) => seen.has(text) || !seen.add(text));
const byText = (key) => (a, b) =>
  isCopy[a] - isCopy[b] || key(data.rowTexts[a]) - key(data.rowTexts[b]);
const ORDERS = {
  typical: byText((text) =>
    store.state.clusters.get(store.state.labels[text]).nonAnswer
      ? 2
      : -2 * data.fits[text] - data.typicality[text],
  ),
  doubtful: byText(
    (text) => data.fits[text] + data.confidence[text] + data.typicality[text] / 1000,
  ),
  file: (a, b) => a - b,
};
const sorted = {};

const redrawWith = (control) =>
  control?.addEventListener(control.matches("select") ? "change" : "input", () => drawList());

function addFilter(label, control, makeTest) {
  redrawWith(control);
  filters.push({ control, makeTest });
  byId("filters").append(h("label", {}, bdi(label), control));
}

for (const { name, values, codes } of data.columns) {
  if (
    values.some((value) => DATE.test(value)) &&
    values.every((value) => DATE.test(value) || value === "(none)")
  ) {
    const day = (row) => DATE.exec(values[codes[row]])?.[0];
    addFilter(`${name}, from`, h("input", { type: "date" }), (first) => (row) => day(row) >= first);
    addFilter(`${name}, to`, h("input", { type: "date" }), (last) => (row) => day(row) <= last);
  } else if (values.length <= MAX_CHOICES) {
    const menu = select([["", "Any"], ...values.map((value, code) => [code, shorten(value, 60)])]);
    addFilter(name, menu, (chosen) => (row) => codes[row] === Number(chosen));
  } else {
    addFilter(name, h("input", { type: "search", placeholder: "Contains" }), (typed) => {
      const fits = values.map((value) => value.toLowerCase().includes(typed.trim().toLowerCase()));
      return (row) => fits[codes[row]];
    });
  }
}
if (data.rowSides) {
  const menu = select([
    ["", "Any"],
    [1, SIDES[1]],
    [-1, SIDES[-1]],
  ]);
  addFilter("Good or bad", menu, (chosen) => (row) => data.rowSides[row] === Number(chosen));
}

function inScope({ kind, item, clusters }) {
  if (kind === "proposal") return (row) => data.rowProposals[row] === item.id;
  const ids = new Set(clusters.map((cluster) => cluster.id));
  const withMentions = byId("mentions")?.checked;
  return (row) =>
    ids.has(store.state.labels[data.rowTexts[row]]) ||
    (withMentions && mentions(data.rowTexts[row], ids));
}

// Whole words first. If they match nothing, the last one may still be being typed.
function searchTexts(query) {
  for (const unfinished of [false, true]) {
    terms = parse(query, unfinished);
    if (!terms.length) return null;
    const hits = prepareSearch().map((text) => matches(text, terms));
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

function body(text) {
  const found = spans(text, terms);
  const node = h("p", { class: "text", dir: "auto" }, text.length <= LONG && marked(text, found));
  if (text.length <= LONG) return node;
  const start = Math.max(0, (found[0]?.[0] ?? 0) - LONG / 4);
  const toggle = button("Show the whole text", () => show(toggle.ariaExpanded !== "true"), {
    class: "plain",
  });
  const show = (whole) => {
    fill(
      node,
      whole
        ? marked(text, found)
        : marked(text, found, start, Math.min(text.length, start + LONG / 2)),
    );
    toggle.ariaExpanded = whole;
    toggle.textContent = whole ? "Show less" : "Show the whole text";
  };
  show(false);
  return [node, toggle];
}

function clusterLink(id) {
  const cluster = store.state.clusters.get(currentId(store.state, id));
  return h("a", { href: `#cluster-${cluster.id}` }, bdi(cluster.name));
}

function doubtAbout(text) {
  const { moved, clusters, labels } = store.state;
  if (moved.has(text)) return "moved by you";
  if (countFits(clusters.get(labels[text])) !== null && !data.fits[text])
    return "does not plainly fit the name";
  return data.confidence[text] < 0.5 && "an unsure fit";
}

function item(row, place) {
  const { state } = store;
  const text = data.rowTexts[row];
  const number = fileRow(data.rowNumbers[row]);
  const focusNear = () =>
    (byId("rows").children[Math.min(place, shown.length - 1)] ?? byId("picked")).focus();
  const facts = [
    `Row ${count(number)}`,
    clusterLink(state.labels[text]),
    doubtAbout(text),
    data.copies[text] > 1 && `${count(data.copies[text])} rows say this`,
    SIDES[data.rowSides?.[row]],
    ...data.columns.map(({ name, values, codes }) => [bdi(name), ": ", bdi(values[codes[row]])]),
  ];
  const tags = data.tags?.[text]?.map(([cluster, passage]) =>
    h("li", {}, clusterLink(cluster), ": ", h("q", { dir: "auto" }, passage)),
  );
  return h(
    "li",
    { tabindex: -1 },
    body(data.texts[text]),
    tags && h("ul", { class: "tags", "aria-label": "It mentions" }, tags),
    h(
      "div",
      { class: "row-foot" },
      h(
        "p",
        { class: "row-facts" },
        facts.filter(Boolean).map((fact) => [h("span", {}, fact), " "]),
      ),
      h(
        "span",
        { class: "small-buttons" },
        button("Copy", () => copy(data.texts[text], "the text"), {
          "aria-label": `Copy row ${number}`,
        }),
        data.editable &&
          button("Move", () => moveRows([row], focusNear), { "aria-label": `Move row ${number}` }),
      ),
    ),
  );
}

function drawRows(first) {
  if (first === 0) fill(byId("rows"));
  byId("rows").append(...shown.slice(first, drawn).map((row, i) => item(row, first + i)));
  byId("more").hidden = drawn >= shown.length;
  byId("more").textContent = `Show more (${count(shown.length - drawn)} left)`;
}

function namesThatMatch() {
  const typed = parse(byId("search").value, true);
  const themes = themesOf(store.state).filter((theme) => theme.clusters.length > 1);
  const links = (kind, items) =>
    items
      .filter((each) => typed.length && matches(fold(each.name), typed))
      .map((each) =>
        h(
          "li",
          {},
          h(
            "a",
            { href: `#${kind}-${each.id}`, onclick: () => (byId("search").value = "") },
            bdi(each.name),
          ),
          ` ${count(each.size)}`,
        ),
      );
  return [...links("theme", themes), ...links("cluster", [...store.state.clusters.values()])];
}

function countByCluster(rows) {
  const counts = new Map();
  for (const row of rows) {
    const id = store.state.labels[data.rowTexts[row]];
    counts.set(id, 1 + (counts.get(id) ?? 0));
  }
  return counts;
}

export function drawList(keepPlace = false) {
  const now = picked();
  const order = byId("order").value;
  const hits = searchTexts(byId("search").value);
  const tests = filters
    .filter(({ control }) => control.value)
    .map(({ control, makeTest }) => makeTest(control.value));
  const passes = (row) => (!hits || hits[data.rowTexts[row]]) && tests.every((test) => test(row));
  sorted[order] ??= [...allRows].sort(ORDERS[order]);
  const scope = sorted[order].filter(inScope(now));
  const narrowed = Boolean(hits) || tests.length > 0;
  shown = scope.filter(passes);
  drawn = keepPlace ? drawn : PAGE;
  drawRows(0);

  const elsewhere =
    narrowed && now.kind !== "all" ? allRows.filter(passes).length - shown.length : 0;
  fill(
    byId("status"),
    narrowed && `${count(shown.length)} of `,
    counted(scope.length, "text"),
    data.sampled && " in the sample",
    ". ",
    elsewhere > 0 && h("a", { href: "#all" }, `${count(elsewhere)} more elsewhere`),
  );
  store.matching = narrowed ? countByCluster(allRows.filter(passes)) : null;
  drawTree();
  if (data.tags)
    byId("mentions").closest("label").hidden = now.clusters.length === 0 || now.kind === "all";
  const named = namesThatMatch();
  fill(
    byId("named"),
    named.length > 0 && [h("p", {}, "Names that match:"), h("ul", { class: "members" }, named)],
  );
  byId("clear").hidden = !narrowed;
  byId("move-shown").hidden = !(data.editable && narrowed && shown.length);
  byId("move-shown").textContent = `Move these ${count(shown.length)}`;
}

function downloadShown() {
  const { state } = store;
  const themes = new Map(themesOf(state).map((theme) => [theme.id, theme.name]));
  const header = [
    "row",
    ...data.columns.map(({ name }) => name),
    "text",
    "cluster",
    "cluster_name",
    "theme_name",
    ...(data.sides ? ["side"] : []),
  ];
  const lines = shown.map((row) => {
    const cluster = state.clusters.get(state.labels[data.rowTexts[row]]);
    const own = data.columns.map(({ values, codes }) => values[codes[row]]);
    return [
      fileRow(data.rowNumbers[row]),
      ...own,
      data.texts[data.rowTexts[row]],
      cluster.id,
      cluster.name,
      themes.get(cluster.theme),
      ...(data.sides ? [SIDES[data.rowSides[row]]] : []),
    ];
  });
  download("texts.csv", toCsv([header, ...lines]), "text/csv");
}

for (const id of ["search", "order", "mentions"]) redrawWith(byId(id));
byId("unfold").addEventListener("click", ({ target }) => {
  target.ariaExpanded = target.ariaExpanded !== "true";
});
byId("download-texts").addEventListener("click", downloadShown);
byId("move-shown").addEventListener("click", () => moveRows(shown));
byId("more").addEventListener("click", () => {
  const first = drawn;
  drawn += Math.max(PAGE, Math.min(drawn, 20 * PAGE));
  drawRows(first);
  byId("rows").children[first].focus();
});
byId("clear").addEventListener("click", () => {
  for (const control of [byId("search"), ...filters.map((filter) => filter.control)])
    control.value = "";
  drawList();
  byId("search").focus();
});
