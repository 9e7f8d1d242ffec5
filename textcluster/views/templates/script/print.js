// Taking the summary away: as a few pages for a meeting, or as a CSV file.
import { toCsv } from "#csv";
import { bdi, byId, count, download, fill, h, percent, shorten } from "#dom";
import { inOrder, isMarked, mainFigures, noteOn, table, titleOf, verdict } from "#figures";
import { countAnswers, countFits, themesOf } from "#model";
import { countSide, quotations } from "#pane";
import { data, store } from "#store";

const GROUPS_ACROSS = 5; // As many as fit on a sheet
const MAX_ROWS = 12;
const share = (item) => (item.nonAnswer ? null : item.size / (countAnswers(store.state) || 1));
const quoted = (cluster, n) => quotations(cluster, n).map((text) => data.texts[text]);

function themeRows(theme) {
  const cells = (item) => [
    h("td", {}, count(item.size)),
    h("td", {}, item.nonAnswer ? "" : percent(share(item))),
    h("td", {}, countFits(item)?.toLocaleString("en")),
    data.sides && h("td", {}, item.nonAnswer ? "" : count(countSide(item.clusters ?? [item], -1))),
  ];
  const quote = (cluster) =>
    h(
      "td",
      {},
      quoted(cluster, 1).map((text) => h("q", { dir: "auto" }, shorten(text, 130))),
    );
  const alone = theme.clusters.length === 1 && theme.clusters[0].name === theme.name;
  return h(
    "tbody",
    {},
    h(
      "tr",
      { class: "theme" },
      h("th", {}, bdi(theme.name)),
      cells(alone ? theme.clusters[0] : theme),
      alone ? quote(theme.clusters[0]) : h("td"),
    ),
    !alone &&
      theme.clusters.map((cluster) =>
        h("tr", {}, h("th", {}, bdi(cluster.name)), cells(cluster), quote(cluster)),
      ),
  );
}

function markedPart(figure) {
  const marked = inOrder(figure).filter(isMarked);
  const rows = marked.slice(0, MAX_ROWS);
  const groups =
    figure.kind === "group"
      ? [...figure.heads.keys()].filter((i) => !figure.tooSmall[i] && figure.heads[i] !== "(none)")
      : null;
  const sheets =
    groups &&
    Array.from({ length: Math.ceil(groups.length / GROUPS_ACROSS) }, (_, i) =>
      groups.slice(i * GROUPS_ACROSS, (i + 1) * GROUPS_ACROSS),
    );
  return h(
    "section",
    {},
    h("h2", {}, bdi(titleOf(figure))),
    h(
      "p",
      {},
      rows.length
        ? `Differences beyond chance: ${marked.length}.`
        : "Nothing differs by more than chance can explain.",
      " ",
      rows.length > 0 && noteOn(figure),
      marked.length > rows.length && ` These are the ${rows.length} largest.`,
      store.corrections.length > 0 && " The figures are from before the corrections.",
    ),
    rows.length > 0 &&
      (sheets ? sheets.map((some) => table(figure, rows, { groups: some })) : table(figure, rows)),
  );
}

function beforePrint() {
  const heads = h(
    "thead",
    {},
    h(
      "tr",
      {},
      [
        "Theme or cluster",
        "Texts",
        "Share",
        "Fit the name",
        ...(data.sides ? [data.sides.words[1]] : []),
        "A typical text",
      ].map((name) => h("th", {}, name)),
    ),
  );
  const proposals = data.proposals?.map((each) =>
    h("li", {}, bdi(each.name), `: ${count(each.size)} texts`),
  );
  fill(
    byId("printed"),
    proposals?.length > 0 && [h("h2", {}, "New subjects"), h("ul", {}, proposals)],
    h("h2", {}, "Themes and clusters"),
    h("table", { class: "overview" }, heads, themesOf(store.state).map(themeRows)),
    mainFigures.map(markedPart),
  );
  // With a view box, the map shrinks to the paper and is not cut off.
  for (const svg of byId("map").querySelectorAll(".main-svg")) {
    const size = ["width", "height"].map((name) => svg.getAttribute(name));
    svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    byId("map").style.setProperty("--shape", size.join(" / "));
  }
}

function afterPrint() {
  fill(byId("printed"));
  for (const svg of byId("map").querySelectorAll(".main-svg")) svg.removeAttribute("viewBox");
}

function downloadSummary() {
  const asFitted = store.corrections.every(({ step }) => /^(rename|veto)/.test(step.action));
  const figures = asFitted ? mainFigures : []; // Other corrections outdate them
  const header = [
    "level",
    "theme",
    "cluster",
    "name",
    "count",
    "share",
    ...(data.rowSides ? ["positive", "negative"] : []),
  ];
  const line = (level, theme, item, clusters) => [
    level,
    theme.name,
    level === "cluster" ? item.id : "",
    item.name,
    item.size,
    share(item) === null ? "" : Number(share(item).toFixed(4)),
    ...(data.rowSides ? [countSide(clusters, 1), countSide(clusters, -1)] : []),
    (item.keywords ?? []).join(", "),
    ...[0, 1, 2].map((i) => quoted(clusters[0], 3)[i]),
    ...figures.map(({ kind, column }) => {
      const figure = data.figures.find(
        (each) =>
          each.kind === kind && each.column === column && each.themes === (level === "theme"),
      );
      const series = figure?.series.find(({ id }) => id === item.id);
      return series && verdict(figure, series);
    }),
    countFits(item) ?? "",
  ];
  const lines = themesOf(store.state).flatMap((theme) => [
    line("theme", theme, theme, theme.clusters),
    ...theme.clusters.map((cluster) => line("cluster", theme, cluster, [cluster])),
  ]);
  const rest = ["keywords", "quotation_1", "quotation_2", "quotation_3", ...figures.map(titleOf)];
  download("summary.csv", toCsv([[...header, ...rest, "fits_name"], ...lines]), "text/csv");
}

addEventListener("beforeprint", beforePrint);
addEventListener("afterprint", afterPrint);
byId("print").addEventListener("click", () => print());
byId("download-summary").addEventListener("click", downloadSummary);
