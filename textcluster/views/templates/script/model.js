// The clusters as they stand after some corrections. The steps are those of `steering.edit_files`.

const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();
export const tidy = (name) => name.trim().replace(/\s+/g, " ");

function asFitted(data) {
  return {
    clusters: new Map(data.clusters.map((cluster) => [cluster.id, { ...cluster }])),
    themeNames: new Map(data.themes.filter(([id]) => data.namedThemes.includes(id))),
    firstThemeNames: new Map(data.themes),
    labels: Int32Array.from(data.labels),
    vetoed: new Set(data.vetoed),
    moved: new Set(),
    mergedInto: new Map(),
    nextId: data.nextId,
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
    const own =
      theme.clusters.length > 1 ? state.firstThemeNames.get(theme.id) : theme.clusters[0].name;
    theme.name = state.themeNames.get(theme.id) ?? own;
  }
  return [...themes.values()].sort((a, b) => a.nonAnswer - b.nonAnswer || b.size - a.size);
}

export const countAnswers = (state) =>
  [...state.clusters.values()].reduce(
    (sum, cluster) => sum + (cluster.nonAnswer ? 0 : cluster.size),
    0,
  );

export function currentId(state, id) {
  return state.mergedInto.has(id) ? currentId(state, state.mergedInto.get(id)) : id;
}

const nextTheme = (state) => 1 + Math.max(...themesOf(state).map((theme) => theme.id));

function checkName(name, others) {
  if (!name) throw new Error("Type a name.");
  if (others.some((other) => sameName(other.name, name))) throw new Error(`“${name}” is taken.`);
}

function rename(state, id, name) {
  checkName(
    name,
    [...state.clusters.values()].filter((other) => other.id !== id),
  );
  state.clusters.get(id).name = name;
}

function setTheme(state, id, wanted) {
  const themes = themesOf(state);
  let theme = themes.find((each) =>
    typeof wanted === "string" ? sameName(each.name, wanted) : each.id === wanted,
  );
  if (!theme) {
    checkName(wanted, []);
    theme = { id: nextTheme(state), name: wanted, nonAnswer: false };
  }
  state.themeNames.set(theme.id, theme.name);
  Object.assign(state.clusters.get(id), { theme: theme.id, nonAnswer: theme.nonAnswer });
}

function clusterCalled(state, name) {
  const found = [...state.clusters.values()].find((cluster) => sameName(cluster.name, name));
  if (found) return found;
  checkName(name, []);
  const id = state.nextId++;
  const empty = {
    size: 0,
    keywords: [],
    examples: [],
    sides: [],
    summary: "",
    stability: 1,
    nonAnswer: false,
  };
  state.clusters.set(id, { ...empty, id, name, theme: nextTheme(state) });
  return state.clusters.get(id);
}

function textsOfRows(data, rows) {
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
    const merged = {
      ...members[0],
      id,
      size,
      summary: "",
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
  },
  move(state, step, data) {
    const target =
      typeof step.cluster === "string"
        ? clusterCalled(state, step.cluster)
        : state.clusters.get(step.cluster);
    for (const text of textsOfRows(data, step.rows)) {
      state.clusters.get(state.labels[text]).size -= data.copies[text];
      target.size += data.copies[text];
      state.labels[text] = target.id;
      state.moved.add(text);
    }
  },
  veto(state, step, data) {
    for (const text of textsOfRows(data, step.rows)) state.vetoed.add(text);
  },
  set_theme: (state, step) => setTheme(state, step.cluster, step.theme),
  rename_theme(state, step) {
    checkName(
      step.name,
      themesOf(state).filter((theme) => theme.id !== step.theme),
    );
    state.themeNames.set(step.theme, step.name);
  },
  non_answers(state, step) {
    setTheme(
      state,
      step.cluster,
      themesOf(state).find((theme) => theme.nonAnswer)?.id ?? "Non-answers",
    );
    state.clusters.get(step.cluster).nonAnswer = true;
  },
  // These two need the model, so the page can only note them.
  split: (state, step) =>
    (state.clusters.get(step.cluster).pending = `To be split into ${step.parts}`),
  dissolve: (state, step) => (state.clusters.get(step.cluster).pending = "To be dissolved"),
};

// Throws an error that a reader can act on if a step cannot be made.
export function afterSteps(data, steps) {
  const state = asFitted(data);
  for (const step of steps) {
    ACTIONS[step.action](state, step, data);
    const inUse = new Set([...state.clusters.values()].map((cluster) => cluster.theme));
    for (const id of state.themeNames.keys()) if (!inUse.has(id)) state.themeNames.delete(id);
  }
  return state;
}

// A split makes ids that the page cannot know, so those steps go last.
export function editsFile(data, steps) {
  const late = (step) => ["split", "dissolve"].indexOf(step.action);
  const edits = [...steps].sort((a, b) => late(a) - late(b));
  return JSON.stringify({ model: data.model, title: data.title, edits }, null, 1);
}
