// Taking the summary away: as a few pages for a meeting, or as a CSV file.

import { countFits, shareOf, themesOf } from "#clusters/model";
import { quotations } from "#clusters/pane";
import { store } from "#clusters/store";
import { countSide } from "#clusters/subjects";
import { toCsv } from "#csv";
import { data } from "#data";
import { bdi, byId, count, download, h, percent, shorten } from "#dom";
import { mainFigures, printedFigures, titleOf, verdict } from "#figures";
import { printedSides } from "#sides";

const share = (item) => (item.nonAnswer ? null : shareOf(store.state, item));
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

export function printedSummary() {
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
        ...(data.sides ? [`Mentions ${data.sides.words[1]}`] : []),
        "A typical text",
      ].map((name) => h("th", {}, name)),
    ),
  );
  const proposals = data.proposals?.map((each) =>
    h("li", {}, bdi(each.name), `: ${count(each.size)} texts`),
  );
  return [
    proposals?.length > 0 && [h("h2", {}, "New subjects"), h("ul", {}, proposals)],
    h("h2", {}, "Themes and clusters"),
    h("table", { class: "overview" }, heads, themesOf(store.state).map(themeRows)),
    printedSides(),
    printedFigures(),
  ];
}

// A comparison is of the texts that were counted. It says so if a correction has changed them.
function comparison({ kind, column }, level, item) {
  const figure = data.figures.find(
    (each) => each.kind === kind && each.column === column && each.themes === (level === "theme"),
  );
  if (!figure) return "";
  const series = figure.series.find(({ id }) => id === item.id);
  const counted = data.clusters.filter(
    (each) => each[level === "theme" ? "theme" : "id"] === item.id,
  );
  const words = series ? verdict(figure, series) : "";
  if (counted.reduce((sum, { size }) => sum + size, 0) === item.size) return words;
  return `${words && `${words}; `}to be worked out again when the corrections are applied`;
}

function downloadSummary() {
  const header = [
    "level",
    "theme",
    "cluster",
    "name",
    "count",
    "share",
    ...(data.sides ? ["positive", "negative"] : []),
  ];
  const line = (level, theme, item, clusters) => [
    level,
    theme.name,
    level === "cluster" ? item.id : "",
    item.name,
    item.size,
    share(item) === null ? "" : Number(share(item).toFixed(4)),
    ...(data.sides ? [countSide(clusters, 1), countSide(clusters, -1)] : []),
    (item.keywords ?? []).join(", "),
    ...[0, 1, 2].map((i) => quoted(clusters[0], 3)[i]),
    ...mainFigures.map((figure) => comparison(figure, level, item)),
    countFits(item) ?? "",
  ];
  const lines = themesOf(store.state).flatMap((theme) => [
    line("theme", theme, theme, theme.clusters),
    ...theme.clusters.map((cluster) => line("cluster", theme, cluster, [cluster])),
  ]);
  const rest = [
    "keywords",
    "quotation_1",
    "quotation_2",
    "quotation_3",
    ...mainFigures.map(titleOf),
  ];
  download("summary.csv", toCsv([[...header, ...rest, "fits_name"], ...lines]), "text/csv");
}

byId("download-summary").addEventListener("click", downloadSummary);
