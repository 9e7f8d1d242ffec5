// The data, the reader's corrections, and what is picked. The views listen for changes.

import { afterSteps, carriedOver, subjectOf, themesOf } from "#clusters/model";
import { data } from "#data";
import { ask, counted, h, say } from "#dom";
import { route } from "#route";
import { guard, keep, recall, takeOver } from "#saving";

const listeners = [];

// Each correction is a step for the file of edits, the words that describe it, and its subject.
export const store = { corrections: [], saved: true, state: afterSteps(data, []) };
export const steps = () => store.corrections.map(({ step }) => step);
export const onChange = (listener) => listeners.push(listener);
export const colour = (id) => data.colours[id % data.colours.length];

function restore() {
  try {
    const { corrections, saved } = recall();
    Object.assign(store, {
      state: afterSteps(
        data,
        corrections.map(({ step }) => step),
      ),
      corrections,
      saved,
    });
  } catch {
    // Nothing is stored
  }
}

export const remember = () => keep({ corrections: store.corrections, saved: store.saved });

function adopt(earlier) {
  const all = [...earlier, store].flatMap(({ corrections }) => corrections);
  const { kept, lost } = carriedOver(data, [
    ...new Map(all.map((each) => [each.step.key, each])).values(),
  ]);
  Object.assign(store, { corrections: kept, saved: !kept.length });
  store.state = afterSteps(data, steps());
  remember();
  if (!lost.length) return;
  ask({
    title: `${counted(lost.length, "correction")} could not be kept`,
    note: "The clusters or rows concerned have changed. Make these again if you still want them:",
    extra: h(
      "ul",
      {},
      lost.map(({ words }) => h("li", {}, words)),
    ),
  });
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

// By its key, the model will know a step that it has taken already.
export function correct(step, words) {
  const key = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const subject = subjectOf(data, store.state, step);
  change([...store.corrections, { step: { ...step, key }, words, subject }], `${words}.`);
}

export const undo = () =>
  change(store.corrections.slice(0, -1), `Undone: ${store.corrections.at(-1).words}.`);

// What the address picks: a cluster, a theme, a proposed cluster, or everything.
export function picked() {
  const { state } = store;
  let { kind, id } = route;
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
  takeOver(adopt);
  const reload = () => {
    restore();
    for (const listener of listeners) listener();
  };
  guard(reload, () => store.saved);
}
