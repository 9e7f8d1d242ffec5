// What the list of texts shows of the clusters.
import { moveRows } from "#clusters/actions";
import { countFits, currentId, themesOf } from "#clusters/model";
import { mentions } from "#clusters/pane";
import { picked, store } from "#clusters/store";
import { drawTree } from "#clusters/tree";
import { allRows, data, isCopy } from "#data";
import { bdi, byId, count, fill, h } from "#dom";
import { drawList, list, readQuery, startReader } from "#reader";
import { fold, matches } from "#search";
import { mentionsOf, sideName } from "#sides";

// A text's first row comes before all copies, so that they do not fill the top of the list.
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

function inScope({ kind, item, clusters }) {
  if (kind === "proposal") return (row) => data.rowProposals[row] === item.id;
  const ids = new Set(clusters.map((cluster) => cluster.id));
  const withMentions = byId("mentions")?.checked;
  return (row) =>
    ids.has(store.state.labels[data.rowTexts[row]]) ||
    (withMentions && mentions(data.rowTexts[row], ids));
}

function scope() {
  const order = byId("order").value;
  sorted[order] ??= [...allRows].sort(ORDERS[order]);
  return sorted[order].filter(inScope(picked()));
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

const mainSide = (row) => sideName(mentionsOf(row)[0]?.side);

function describe(row) {
  const text = data.rowTexts[row];
  const tags = data.tags?.[text] ?? [];
  return {
    facts: [
      clusterLink(store.state.labels[text]),
      doubtAbout(text),
      data.copies[text] > 1 && `${count(data.copies[text])} rows say this`,
      !tags.length && mainSide(row),
    ],
    mentions: tags.map(([cluster, passage]) => ({
      subject: clusterLink(cluster),
      side: sideName(mentionsOf(row).find(({ id }) => id === cluster)?.side),
      passage,
    })),
  };
}

function columns() {
  const { state } = store;
  const themes = new Map(themesOf(state).map((theme) => [theme.id, theme.name]));
  return {
    names: ["cluster", "cluster_name", "theme_name", ...(data.sides ? ["side"] : [])],
    cells(row) {
      const { id, name, theme } = state.clusters.get(state.labels[data.rowTexts[row]]);
      return [id, name, themes.get(theme), ...(data.sides ? [mainSide(row) || ""] : [])];
    },
  };
}

function namesThatMatch() {
  const typed = [...readQuery(false), ...readQuery(true)];
  const themes = themesOf(store.state).filter((theme) => theme.clusters.length > 1);
  const onclick = () => (byId("search").value = "");
  const links = (kind, items) =>
    items
      .filter((each) => matches(fold(each.name), typed))
      .map(({ id, name, size }) =>
        h("li", {}, h("a", { href: `#${kind}-${id}`, onclick }, bdi(name)), ` ${count(size)}`),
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

function onDrawn() {
  const now = picked();
  store.matching = list.matching && countByCluster(list.matching);
  drawTree();
  if (data.tags)
    byId("mentions").closest("label").hidden = now.clusters.length === 0 || now.kind === "all";
  const named = namesThatMatch();
  fill(
    byId("named"),
    named.length > 0 && [h("p", {}, "Names that match:"), h("ul", { class: "members" }, named)],
  );
  byId("move-shown").hidden = !(data.editable && list.matching && list.shown.length);
  byId("move-shown").textContent = `Move these ${count(list.shown.length)}`;
}

const actions = (row, after) => (data.editable ? [["Move", () => moveRows([row], after)]] : []);

startReader({ scope, describe, actions, columns, onDrawn });
byId("mentions")?.addEventListener("input", () => drawList());
byId("move-shown").addEventListener("click", () => moveRows(list.shown));
