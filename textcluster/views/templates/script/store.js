// The data, the reader's corrections, and what is picked. The views listen for changes.
import { byId, say } from "#dom";
import { afterSteps, themesOf } from "#model";

export const data = JSON.parse(byId("data").textContent);
const KEY = `textcluster-${data.model}`;
const listeners = [];

// Each correction is a step for the file of edits, and the words that describe it.
export const store = { corrections: [], saved: true, state: afterSteps(data, []) };
export const steps = () => store.corrections.map(({ step }) => step);
export const onChange = (listener) => listeners.push(listener);
export const colour = (id) => data.colours[id % data.colours.length];

function restore() {
  try {
    const { corrections, saved } = JSON.parse(localStorage.getItem(KEY));
    Object.assign(store, {
      state: afterSteps(
        data,
        corrections.map(({ step }) => step),
      ),
      corrections,
      saved,
    });
  } catch {
    // Nothing is stored, or this browser stores nothing
  }
}

export function remember() {
  try {
    localStorage.setItem(
      KEY,
      JSON.stringify({ corrections: store.corrections, saved: store.saved }),
    );
    store.stored = true;
  } catch {
    store.stored = false;
  }
}

function change(corrections, message) {
  store.state = afterSteps(
    data,
    corrections.map(({ step }) => step),
  );
  Object.assign(store, { corrections, saved: false });
  remember();
  for (const listener of listeners) listener();
  say(message);
}

export const correct = (step, words) =>
  change([...store.corrections, { step, words }], `${words}.`);
export const undo = () =>
  change(store.corrections.slice(0, -1), `Undone: ${store.corrections.at(-1).words}.`);

// What the address picks: a cluster, a theme, a proposed cluster, or everything.
let route = ["all"];
export function followAddress() {
  const found = /^#(cluster|theme|proposal|all)(?:-(\d+))?$/.exec(location.hash || "#all");
  if (found) route = [found[1], Number(found[2])];
  return Boolean(found);
}

export function picked() {
  const { state } = store;
  let [kind, id] = route;
  while (kind === "cluster" && state.mergedInto.has(id)) id = state.mergedInto.get(id);
  const among = {
    cluster: [...state.clusters.values()],
    theme: themesOf(state),
    proposal: data.proposals,
  }[kind];
  const item = among?.find((each) => each.id === id);
  if (!item)
    return { kind: "all", item: { name: "All texts" }, clusters: [...state.clusters.values()] };
  return { kind, item, clusters: { cluster: [item], theme: item.clusters, proposal: [] }[kind] };
}

if (data.editable) {
  restore();
  addEventListener("storage", ({ key }) => {
    // The same report, in another tab
    if (key !== KEY) return;
    restore();
    for (const listener of listeners) listener();
  });
  addEventListener(
    "beforeunload",
    (event) => store.stored === false && !store.saved && event.preventDefault(),
  );
}
