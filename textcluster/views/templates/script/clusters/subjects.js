// What the figures are about. They were counted before any correction in this page.
import { countedTheme, currentId } from "#clusters/model";
import { store } from "#clusters/store";
import { data } from "#data";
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

export const subjects = {
  noun: "Cluster",
  subject(id, themes) {
    const item = (themes ? countedTheme : countedCluster)(store.state, id);
    return { ...item, href: `#${themes ? "theme" : "cluster"}-${item.id}` };
  },
  note: ({ kind }) => [
    data.tags && (kind === "change" ? MAIN_ONLY : MENTIONS),
    store.corrections.length > 0 && h("b", {}, "These figures are from before your corrections."),
  ],
};
