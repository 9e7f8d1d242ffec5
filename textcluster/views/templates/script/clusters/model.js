// The clusters as they stand after some corrections. The steps are those of `edits.steps`.

const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

function asFitted(data) {
  const shared = (id) => data.clusters.filter((cluster) => cluster.theme === id).length > 1;
  return {
    clusters: new Map(data.clusters.map((cluster) => [cluster.id, { ...cluster }])),
    themeNames: new Map(data.themes.filter(([id]) => data.givenThemes.includes(id) || shared(id))),
    givenThemes: new Set(data.givenThemes),
    firstThemeNames: new Map(data.themes),
    changedThemes: new Set(), // Those that a whole cluster has joined or left
    labels: Int32Array.from(data.labels),
    vetoed: new Set(data.vetoed),
    moved: new Set(),
    mergedInto: new Map(),
    settled: new Set(data.settled), // Texts that were put somewhere, and so follow no move
    nextId: data.nextId,
    nextTheme: 1 + Math.max(...data.themes.map(([id]) => id)),
  };
}

// The themes, largest first and the non-answers last, each with its clusters.
export function themesOf(state) {
  const themes = new Map();
  for (const cluster of [...state.clusters.values()].sort((a, b) => b.size - a.size)) {
    if (!themes.has(cluster.theme)) {
      themes.set(cluster.theme, {
        id: cluster.theme,
        size: 0,
        clusters: [],
        nonAnswer: cluster.nonAnswer,
      });
    }
    themes.get(cluster.theme).clusters.push(cluster);
    themes.get(cluster.theme).size += cluster.size;
  }
  for (const theme of themes.values()) {
    // Only the model can find a name that covers several clusters. Until then the largest stand in.
    const names = theme.clusters.map((cluster) => cluster.name);
    const own = names.slice(0, 2).join("; ") + (names.length > 2 ? "; …" : "");
    theme.name = state.themeNames.get(theme.id) ?? own;
  }
  return [...themes.values()].sort((a, b) => a.nonAnswer - b.nonAnswer || b.size - a.size);
}

// A cluster's or a theme's share of the answers, by their weights.
export function shareOf(state, item) {
  const weigh = (clusters) => clusters.reduce((sum, { weight }) => sum + weight, 0);
  const answers = [...state.clusters.values()].filter((cluster) => !cluster.nonAnswer);
  return weigh(item.clusters ?? [item]) / (weigh(answers) || 1);
}

export function currentId(state, id) {
  return state.mergedInto.has(id) ? currentId(state, state.mergedInto.get(id)) : id;
}

// The theme that a figure is about. One whose clusters have changed is not what was counted.
export function countedTheme(state, id) {
  if (!state.changedThemes.has(id)) return themesOf(state).find((theme) => theme.id === id);
  return { id, name: `${state.firstThemeNames.get(id)} (as it was)` };
}

// How many texts of a cluster plainly fit its name, or null if that is not known.
export const countFits = (item) => (item.nonAnswer ? null : (item.fits ?? null));

export const isDissolved = (cluster) => cluster.pending === "To be dissolved";

// A step names a theme by one of its clusters. There is none if they are all to be dissolved.
export const memberOf = (theme) => theme.clusters.find((cluster) => !isDissolved(cluster))?.id;

const wordsOf = (phrases) =>
  phrases
    .join(" ")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

// A theme loses a name that came from a cluster which has left it, as in `edits.clusters`.
function afterLeaving(state, gone) {
  state.changedThemes.add(gone.theme);
  if (state.givenThemes.has(gone.theme)) return;
  const members = [...state.clusters.values()].filter((each) => each.theme === gone.theme);
  const remaining = wordsOf(members.flatMap((each) => [each.name, ...each.keywords.slice(0, 3)]));
  const theirs = wordsOf([gone.name, ...gone.keywords]);
  const isLost = (word) => theirs.includes(word) && !remaining.includes(word);
  if (wordsOf([state.themeNames.get(gone.theme)]).some(isLost)) state.themeNames.delete(gone.theme);
}

function checkName(name, others) {
  if (!name) throw new Error("Type a name.");
  if (others.some((other) => sameName(other.name, name))) throw new Error(`“${name}” is taken.`);
}

function rename(state, id, name) {
  checkName(
    name,
    [...state.clusters.values()].filter((other) => other.id !== id),
  );
  const cluster = state.clusters.get(id);
  if (name !== cluster.name) cluster.fits = null; // Only the model can tell who fits a new name
  cluster.name = name;
}

function newTheme(state, name) {
  checkName(name, themesOf(state));
  const id = state.nextTheme++;
  state.themeNames.set(id, name);
  state.givenThemes.add(id);
  return { id, name, nonAnswer: false, clusters: [] };
}

const themeOf = (state, id) =>
  themesOf(state).find((theme) => theme.id === state.clusters.get(id).theme);

function setTheme(state, id, theme) {
  const was = { ...state.clusters.get(id) };
  if (was.theme === theme.id) return;
  if (theme.clusters.length === 1) state.themeNames.set(theme.id, theme.name);
  Object.assign(state.clusters.get(id), { theme: theme.id, nonAnswer: theme.nonAnswer });
  state.changedThemes.add(theme.id);
  afterLeaving(state, was);
}

function newCluster(state, name) {
  checkName(name, [...state.clusters.values()]);
  const id = state.nextId++;
  const empty = {
    size: 0,
    weight: 0,
    keywords: [],
    examples: [],
    groups: [],
    fits: null,
    summary: "",
    stability: 1,
    nonAnswer: false,
  };
  state.clusters.set(id, { ...empty, id, name, theme: state.nextTheme++ });
  return state.clusters.get(id);
}

export function textsOfRows(data, rows = []) {
  const wanted = new Set(rows);
  return new Set(data.rowTexts.filter((_, i) => wanted.has(data.rowNumbers[i])));
}

const ACTIONS = {
  rename: (state, step) => rename(state, step.cluster, step.name),
  merge(state, step) {
    const members = step.clusters
      .map((id) => state.clusters.get(id))
      .sort((a, b) => b.size - a.size || a.id - b.id);
    const id = Math.min(...step.clusters);
    const inTurn = (key) => [
      ...new Set([0, 1, 2, 3, 4].flatMap((i) => members.flatMap((each) => each[key][i] ?? []))),
    ];
    const size = members.reduce((sum, each) => sum + each.size, 0);
    const host = state.clusters.get(step.theme_of);
    const merged = {
      ...host,
      id,
      size,
      weight: members.reduce((sum, each) => sum + each.weight, 0),
      summary: "",
      fits: null,
      groups: [],
      keywords: inTurn("keywords"),
      examples: inTurn("examples"),
    };
    for (const old of step.clusters) {
      state.clusters.delete(old);
      if (old !== id) state.mergedInto.set(old, id);
    }
    state.clusters.set(id, merged);
    state.labels = state.labels.map((label) => (step.clusters.includes(label) ? id : label));
    rename(state, id, step.name);
    for (const member of members.filter((each) => each.theme !== host.theme)) {
      state.changedThemes.add(host.theme);
      afterLeaving(state, member);
    }
  },
  move(state, step, data) {
    const target = step.new ? newCluster(state, step.cluster) : state.clusters.get(step.cluster);
    const named = textsOfRows(data, step.rows);
    for (const text of named) state.settled.add(text);
    for (const text of [...named, ...textsOfRows(data, step.followers)]) {
      const source = state.clusters.get(state.labels[text]);
      if (source.fits && data.fits[text] && !state.moved.has(text))
        source.fits -= data.copies[text];
      source.size -= data.copies[text];
      target.size += data.copies[text];
      const weight = (data.weights ?? data.copies)[text];
      source.weight = Math.max(0, source.weight - weight);
      target.weight += weight;
      state.labels[text] = target.id;
      state.moved.add(text);
    }
  },
  veto(state, step, data) {
    for (const text of textsOfRows(data, step.rows)) state.vetoed.add(text);
  },
  set_theme(state, step) {
    const theme = "theme_of" in step ? themeOf(state, step.theme_of) : newTheme(state, step.theme);
    setTheme(state, step.cluster, theme);
  },
  rename_theme(state, step) {
    const { id } = themeOf(state, step.theme_of);
    checkName(
      step.name,
      themesOf(state).filter((theme) => theme.id !== id),
    );
    state.themeNames.set(id, step.name);
    state.givenThemes.add(id);
  },
  non_answers(state, step) {
    const themes = themesOf(state);
    const theme =
      themes.find((each) => each.nonAnswer) ??
      themes.find((each) => sameName(each.name, "Non-answers")) ??
      newTheme(state, "Non-answers");
    setTheme(state, step.cluster, theme);
    state.clusters.get(step.cluster).nonAnswer = true;
  },
  // These two need the model, so the page can only note them.
  split(state, step) {
    state.clusters.get(step.cluster).pending = `To be split into ${step.parts}`;
    state.nextId += step.parts - 1; // The model will give these ids to the parts
  },
  dissolve(state, step) {
    state.clusters.get(step.cluster).pending = "To be dissolved";
  },
};

// Throws an error that a reader can act on if a step cannot be made.
export function afterSteps(data, steps) {
  const state = asFitted(data);
  for (const step of steps) {
    ACTIONS[step.action](state, step, data);
    for (const { id, clusters } of themesOf(state)) {
      if (clusters.length === 1 && !state.givenThemes.has(id)) state.themeNames.delete(id);
    }
  }
  return state;
}

// A checksum of what a step points at: the names of its clusters, and the texts of its rows.
export function subjectOf(data, state, step) {
  const ids = [step.cluster, step.clusters, step.theme_of].flat().filter(Number.isInteger);
  const checksum = (parts) =>
    [...JSON.stringify(parts)].reduce((sum, each) => (31 * sum + each.codePointAt(0)) | 0, 0);
  const texts = (rows) => [...textsOfRows(data, rows)].map((text) => data.texts[text]);
  return {
    names: checksum(ids.map((id) => state.clusters.get(id)?.name)),
    texts: checksum([step.rows, step.followers, step.staying].map(texts)),
  };
}

// Sort the corrections from an earlier report of this fit. Those that the model has taken drop out,
// and the rest are kept if they still point at the same things.
export function carriedOver(data, corrections) {
  const isApplied = ({ step }) => step.key in data.applied;
  const sameIds = data.applied[corrections.findLast(isApplied)?.step.key] === data.model;
  const kept = [];
  const lost = [];
  for (const correction of corrections.filter((each) => !isApplied(each))) {
    const steps = kept.map(({ step }) => step);
    try {
      const { names, texts } = subjectOf(data, afterSteps(data, steps), correction.step);
      afterSteps(data, [...steps, correction.step]);
      const sameNames = (sameIds && !lost.length) || names === correction.subject.names;
      (sameNames && texts === correction.subject.texts ? kept : lost).push(correction);
    } catch {
      lost.push(correction);
    }
  }
  return { kept, lost };
}
