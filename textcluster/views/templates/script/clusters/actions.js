// The dialogs that make corrections, and the bar that saves them.

import { followersOf } from "#clusters/follow";
import { isDissolved, memberOf, themesOf } from "#clusters/model";
import { correct, remember, steps, store, undo } from "#clusters/store";
import { data, fileRow } from "#data";
import { ask, bdi, button, byId, counted, fill, h, select, shorten, tidy } from "#dom";
import { drawBar, saveFile } from "#saving";

const NEW = "new";
const quoted = (name) => `“${shorten(name, 60)}”`;
const nameField = (value = "") =>
  h("input", { value, dir: "auto", maxlength: 200, onfocus: (event) => event.target.select() });
const backToHeading = () => byId("picked").focus();

function clusterMenu(except, extra = []) {
  const menu = select([["", "Choose…"], ...extra], "", { required: true });
  for (const theme of themesOf(store.state)) {
    const own = theme.clusters.filter((each) => each.id !== except && !each.pending);
    const options = own.map((each) =>
      h("option", { value: each.id }, `${each.name} (${each.size})`),
    );
    if (own.length) menu.append(h("optgroup", { label: theme.name }, options));
  }
  return menu;
}

// A menu whose choice NEW brings up a field for the name.
function orNewName(menu, label) {
  const field = nameField();
  const update = () => (field.closest("label").hidden = menu.value !== NEW);
  menu.addEventListener("change", update);
  queueMicrotask(update);
  return {
    fields: [
      [label, menu],
      ["Its name", field],
    ],
    value: () => (menu.value === NEW ? tidy(field.value) : Number(menu.value)),
  };
}

// `make` returns the step and the words for it.
function correction({ make, after = backToHeading, ...dialog }) {
  ask({ ...dialog, submit: () => correct(...make()), after });
}

function rename(kind, item) {
  const field = nameField(item.name);
  const step =
    kind === "theme"
      ? { action: "rename_theme", theme_of: memberOf(item) }
      : { action: "rename", cluster: item.id };
  correction({
    title: `Rename ${quoted(item.name)}`,
    fields: [["New name", field]],
    verb: "Rename",
    make: () => [
      { ...step, name: tidy(field.value) },
      `Renamed ${quoted(item.name)} to ${quoted(field.value)}`,
    ],
  });
}

function merge(cluster) {
  const menu = clusterMenu(cluster.id);
  const field = nameField(cluster.name);
  correction({
    title: `Merge ${quoted(cluster.name)}`,
    fields: [
      ["With", menu],
      ["Name of the merged cluster", field],
    ],
    verb: "Merge",
    make() {
      const other = store.state.clusters.get(Number(menu.value));
      const [larger] = [cluster, other].sort((a, b) => b.size - a.size || a.id - b.id);
      const step = {
        action: "merge",
        clusters: [cluster.id, other.id],
        name: tidy(field.value),
        theme_of: larger.id,
      };
      return [step, `Merged ${quoted(cluster.name)} and ${quoted(other.name)}`];
    },
  });
}

function changeTheme(cluster) {
  const others = themesOf(store.state).filter(
    (theme) => theme.id !== cluster.theme && memberOf(theme) !== undefined,
  );
  const options = [
    ["", "Choose…"],
    ...others.map((theme) => [theme.id, theme.name]),
    [NEW, "A new theme…"],
  ];
  const { fields, value } = orNewName(select(options, "", { required: true }), "To the theme");
  correction({
    title: `Move ${quoted(cluster.name)}`,
    fields,
    verb: "Move",
    make() {
      const theme = others.find((each) => each.id === value());
      const where = theme ? { theme_of: memberOf(theme) } : { theme: value() };
      return [
        { action: "set_theme", cluster: cluster.id, ...where },
        `Put ${quoted(cluster.name)} under ${quoted(theme?.name ?? value())}`,
      ];
    },
  });
}

function split(cluster) {
  const distinct = store.state.labels.filter((label) => label === cluster.id).length;
  const field = h("input", {
    type: "number",
    min: 2,
    max: Math.max(2, Math.min(20, distinct)),
    value: 2,
    required: true,
  });
  correction({
    title: `Split ${quoted(cluster.name)}`,
    fields: [["Number of parts", field]],
    verb: "Ask for the split",
    note: "This happens when the saved corrections are applied. The parts get new names, and stay in this theme.",
    make() {
      if (distinct < 2) throw new Error("This cluster has too few different texts to split.");
      return [
        { action: "split", cluster: cluster.id, parts: Number(field.value) },
        `Asked to split ${quoted(cluster.name)}`,
      ];
    },
  });
}

function dissolve(cluster) {
  correction({
    title: `Dissolve ${quoted(cluster.name)}`,
    verb: "Ask to dissolve it",
    note: "When the saved corrections are applied, this cluster goes, and each of its texts joins the cluster that suits it next best.",
    make() {
      const staying = (other) => other.id !== cluster.id && !other.nonAnswer && !isDissolved(other);
      if (![...store.state.clusters.values()].some(staying))
        throw new Error("Its texts would have nowhere to go.");
      return [
        { action: "dissolve", cluster: cluster.id },
        `Asked to dissolve ${quoted(cluster.name)}`,
      ];
    },
  });
}

function markNonAnswers(cluster) {
  correct(
    { action: "non_answers", cluster: cluster.id },
    `Marked ${quoted(cluster.name)} as non-answers`,
  );
  backToHeading();
}

export function actionsFor({ kind, item }) {
  if (!data.editable || item.pending) return [];
  if (kind === "theme")
    return [memberOf(item) !== undefined && button("Rename", () => rename(kind, item))];
  if (kind !== "cluster") return [];
  return [
    button("Rename", () => rename(kind, item)),
    store.state.clusters.size > 1 && button("Merge", () => merge(item)),
    button("Change theme", () => changeTheme(item)),
    button("Split", () => split(item)),
    button("Dissolve", () => dissolve(item)),
    !item.nonAnswer && button("Mark as non-answers", () => markNonAnswers(item)),
  ];
}

const countRows = (texts) => texts.reduce((sum, text) => sum + data.copies[text], 0);

// The choice whether like texts follow into the cluster of `menu`, and a list of those that would.
function followerList(menu, moved) {
  const follow = h("input", { type: "checkbox", id: "follow" });
  const tally = h("p", { role: "status" });
  const list = h("ul", { id: "followers", "aria-label": "The texts that would follow" });
  let boxes = new Map();
  const ticked = (wanted) => [...boxes.keys()].filter((text) => boxes.get(text).checked === wanted);
  const item = ([text, box]) => {
    const { name } = store.state.clusters.get(store.state.labels[text]);
    const words = [bdi(shorten(data.texts[text], 200)), " ", h("small", {}, "from ", bdi(name))];
    return h("li", {}, h("label", { class: "check" }, box, h("span", {}, words)));
  };
  function drawTally() {
    const sample = data.sampled ? " in the sample" : "";
    tally.hidden = !follow.checked || !menu.value;
    tally.textContent = boxes.size
      ? `${counted(countRows(ticked(true)), "other text")}${sample} will follow. Untick any that should stay.`
      : `No other text${sample} is enough like this to follow now.`;
  }
  function draw() {
    const target = menu.value === NEW ? null : Number(menu.value);
    const texts = follow.checked && menu.value ? followersOf(data, store.state, moved, target) : [];
    boxes = new Map(texts.map((text) => [text, h("input", { type: "checkbox", checked: true })]));
    fill(list);
    for (const entry of boxes) list.append(item(entry));
    list.hidden = !texts.length;
    drawTally();
  }
  menu.addEventListener("change", () => {
    follow.checked = menu.value === NEW;
    draw();
  });
  follow.addEventListener("change", draw);
  list.addEventListener("change", drawTally);
  draw();
  return { follow, nodes: [tally, list], ticked };
}

// `rows` are positions among the page's rows.
export function moveRows(rows, after) {
  const texts = new Map(rows.map((row) => [data.rowTexts[row], data.rowNumbers[row]]));
  const sources = new Set([...texts.keys()].map((text) => store.state.labels[text]));
  const total = countRows([...texts.keys()]);
  const menu = clusterMenu(sources.size === 1 ? [...sources][0] : null, [[NEW, "A new cluster…"]]);
  const { fields, value } = orNewName(menu, "To the cluster");
  const { follow, nodes, ticked } = followerList(menu, new Set(texts.keys()));
  correction({
    title: `Move ${counted(total, "text")}`,
    verb: "Move",
    after,
    note:
      total > rows.length
        ? "Rows with the very same text move together."
        : rows.length === 1 && shorten(data.texts[data.rowTexts[rows[0]]], 200),
    fields: [...fields, ["Take like texts too, now and in future", follow]],
    extra: nodes,
    make() {
      const name = store.state.clusters.get(value())?.name ?? value();
      const step = { action: "move", rows: [...texts.values()], cluster: value() };
      const numbers = new Map(data.rowTexts.map((text, row) => [text, data.rowNumbers[row]]));
      if (menu.value === NEW) step.new = true;
      if (follow.checked) step.followers = ticked(true).map((text) => numbers.get(text));
      if (follow.checked && data.sampled)
        step.staying = ticked(false).map((text) => numbers.get(text));
      const along = countRows(ticked(true));
      const others = along ? `, and ${counted(along, "like text")},` : "";
      return [step, `Moved ${counted(total, "text")}${others} to ${quoted(name)}`];
    },
  });
}

export function veto(text) {
  const row = data.rowNumbers[data.rowTexts.indexOf(text)];
  correct({ action: "veto", rows: [row] }, `Row ${fileRow(row)} will not be quoted`);
  backToHeading();
}

export const drawCorrections = () =>
  drawBar(
    "correction",
    store.corrections.map(({ words }) => words),
    store.saved,
  );

function save() {
  saveFile(
    "edits",
    { model: data.model, title: data.title, edits: steps() },
    {
      purpose: "To make these corrections part of the table, this report and next month’s sorting",
      folder: "result",
      inPython: "model.apply_edits",
    },
  );
  store.saved = true;
  remember();
  drawCorrections();
}

byId("save").addEventListener("click", save);
byId("undo").addEventListener("click", () => {
  undo();
  if (!store.corrections.length) backToHeading();
});
