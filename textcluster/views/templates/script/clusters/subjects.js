// What the figures are about. They were counted before any correction in this page.
import { countedTheme, currentId } from "#clusters/model";
import { picked, store } from "#clusters/store";
import { allRows, data } from "#data";
import { h } from "#dom";

const MENTIONS =
  "A text counts for every cluster that it mentions, so these counts are above those in the list of themes. ";
const MAIN_ONLY = "Here a text counts only for its main cluster, as in the list of themes. ";

function countedCluster(state, id) {
  const now = state.clusters.get(currentId(state, id));
  const wasMerged = state.mergedInto.has(id) || [...state.mergedInto.values()].includes(id);
  return wasMerged
    ? { ...now, name: `${data.clusters.find((each) => each.id === id).name} (now in ${now.name})` }
    : now;
}

// The side that a row takes on each cluster. Its first mention goes where the text is moved.
const sidesOn = (row) =>
  (data.mentions?.[row] ?? []).map(([id, side], i) => ({
    id: i ? currentId(store.state, id) : store.state.labels[data.rowTexts[row]],
    side,
  }));

const idsOf = (clusters) => new Set(clusters.map(({ id }) => id));

export function countSide(clusters, sign) {
  const ids = idsOf(clusters);
  return allRows.filter((row) => sidesOn(row).some(({ id, side }) => side === sign && ids.has(id)))
    .length;
}

export const subjects = {
  noun: "Cluster",
  subject(id, themes) {
    const item = (themes ? countedTheme : countedCluster)(store.state, id);
    return { ...item, href: `#${themes ? "theme" : "cluster"}-${item.id}` };
  },
  mayQuote({ row }) {
    const text = data.rowTexts[row];
    return !store.state.vetoed.has(text) && !store.state.moved.has(text);
  },
  mentions: sidesOn,
  pickedIds: () => idsOf(picked().clusters),
  note: ({ kind }) => [
    data.tags && (kind === "change" ? MAIN_ONLY : MENTIONS),
    store.corrections.length > 0 && h("b", {}, "These figures are from before your corrections."),
  ],
};
