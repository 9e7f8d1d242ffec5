// Checking: one text at a time, with its likely codes ticked and a key for everything.
import { named } from "#codes/checks";
import { check, checkOf, codes, countPending, mentions, save } from "#codes/store";
import { data, textOf } from "#data";
import { bdi, button, byId, count, fill, h, say, select, tidy } from "#dom";
import { rowFacts } from "#reader";
import { fold, matches, parse } from "#search";

const NUMBERED = 9;
const SIDE_KEYS = { "+": "positive", "-": "negative", "=": "neutral" };
const [dialog, find] = [byId("checker"), byId("find")];
let rows; // To be checked, in order
let place;
let furthest;
let newCode; // If they are the texts of a proposal
let offered; // The numbered names beside the text
let ticked; // The side of each name, or ""
let touched; // The name that the keys for sides are about
let found; // The codes that match what is typed
let current; // The one among them that Enter would tick

const known = () => (newCode && !named(codes, newCode.name) ? [...codes, newCode] : codes);

function toggle(name) {
  if (!ticked.delete(name)) ticked.set(name, "");
  if (!offered.includes(name)) {
    // It takes the number of the least likely code, if all are in use
    const spare = offered.length < NUMBERED ? -1 : offered.findLastIndex((own) => !ticked.has(own));
    offered[spare < 0 ? offered.length : spare] = name;
  }
  touched = name;
  find.value = "";
  draw();
  say(`${name}: ${ticked.has(name) ? "ticked" : "not ticked"}`, "heard");
}

function setSide(side) {
  const names = ticked.has(touched) ? [touched] : [...ticked.keys()];
  for (const name of names) ticked.set(name, ticked.get(name) === side ? "" : side);
  draw();
}

function option(name, i) {
  const code = named(known(), name);
  const onchange = () => {
    toggle(name);
    byId("offered").querySelectorAll("input")[i].focus();
  };
  const sides = [
    ["", "Side…"],
    ...Object.entries(SIDE_KEYS).map(([key, side]) => [side, `${key} ${side}`]),
  ];
  return h(
    "li",
    { class: ticked.has(name) && "ticked" },
    h(
      "label",
      { class: "check", title: code?.description || false },
      h("input", { type: "checkbox", checked: ticked.has(name), onchange }),
      h("kbd", { class: i >= NUMBERED && "spare" }, i < NUMBERED && `${i + 1}`),
      h(
        "span",
        {},
        bdi(name),
        !named(data.codes, name) && " (new)",
        h("small", {}, bdi(code?.description ?? "")),
      ),
    ),
    data.sides &&
      ticked.has(name) &&
      select(sides, ticked.get(name), {
        "aria-label": `Side on ${name}`,
        onchange: ({ target }) => ticked.set(name, target.value),
      }),
  );
}

// Each typed word may be the start of one. A name that matches comes before a description that does.
function search(typed) {
  const query = parse(typed.replace(/[\s*]*(\s|$)/g, "*$1"));
  const hits = (words) => known().filter((code) => matches(fold(words(code)), query));
  const inNames = hits(({ name }) => name).sort((a, b) => a.name.length - b.name.length);
  return [...new Set([...inNames, ...hits(({ name, description }) => `${name} ${description}`)])];
}

function drawFound(moved = 0) {
  const typed = tidy(find.value);
  const all = [...known()].sort((a, b) => a.name.localeCompare(b.name));
  const matching = (typed ? search(typed) : all).map(({ name }) => name);
  const isNew = typed && !named(known(), typed);
  found = isNew ? [...matching, typed] : matching;
  // A slip of the finger must not make a code, so Enter alone never does
  if (!moved) current = typed && matching.length ? 0 : -1;
  else current = Math.max(0, Math.min(found.length - 1, current + moved));
  const item = (name, i) =>
    h(
      "li",
      {
        id: `found-${i}`,
        role: "option",
        "aria-selected": `${i === current}`,
        onclick: () => toggle(name),
      },
      i < matching.length
        ? [ticked.has(name) && "✓ ", bdi(name)]
        : ["Add the new code “", bdi(name), "”"],
    );
  fill(byId("found"), found.map(item));
  find.setAttribute("aria-activedescendant", current < 0 ? "" : `found-${current}`);
  byId(`found-${current}`)?.scrollIntoView({ block: "nearest" });
}

function draw() {
  fill(byId("offered"), offered.map(option));
  drawFound();
}

function show(next) {
  place = Math.max(0, next);
  if (place >= rows.length) return finish();
  const row = rows[place];
  const earlier = checkOf(row);
  const given = mentions(row).map(({ id }) => codes[id].name);
  if (newCode && place > furthest) given.unshift(newCode.name);
  furthest = Math.max(furthest, place);
  ticked = new Map(
    given.map((name) => [name, new Map(Object.entries(earlier?.sides ?? {})).get(name) ?? ""]),
  );
  const likely = data.likely[data.rowTexts[row]].map((id) => codes[id].name);
  offered = [...new Set([...given, ...likely])].slice(0, Math.max(NUMBERED, given.length));
  touched = undefined;
  find.value = "";
  byId("progress").textContent =
    `Text ${count(place + 1)} of ${count(rows.length)}. Checked in this page: ${count(countPending())}.`;
  byId("to-check").textContent = textOf(row);
  fill(byId("to-check-facts"), rowFacts(row, [earlier && "checked already"]));
  draw();
  dialog.scrollTop = 0;
  byId("to-check").focus({ preventScroll: true });
  say(`${textOf(row)} Ticked: ${given.join("; ") || "nothing"}.`, "heard");
}

function confirm() {
  const sides = Object.fromEntries([...ticked].filter(([, side]) => side));
  check(rows[place], [...ticked.keys()], sides, newCode);
  show(place + 1);
}

function noneOfThese() {
  ticked.clear();
  confirm();
}

function finish() {
  dialog.close();
  if (rows.length > 1) say("That was the last of these texts.");
}

// While the field has some letters, the keys work in the list of what they match.
function actionOf({ key, target }) {
  if (key === "ArrowDown" || key === "ArrowUp")
    return target === find && (() => drawFound(key === "ArrowUp" ? -1 : 1));
  if (key === "Enter" && target.matches("button")) return null;
  if (key === "Enter" && current >= 0) return () => toggle(found[current]);
  if (find.value) return { Enter: () => {}, Escape: clearField }[key];
  if (key in SIDE_KEYS) return data.sides && (() => setSide(SIDE_KEYS[key]));
  if (/^[1-9]$/.test(key)) return () => key <= offered.length && toggle(offered[key - 1]);
  if (target.matches("select") && key.startsWith("Arrow")) return null;
  return {
    Enter: confirm,
    0: noneOfThese,
    ArrowLeft: () => show(place - 1),
    ArrowRight: () => show(place + 1),
  }[key];
}

function clearField() {
  find.value = "";
  drawFound();
}

dialog.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const act = actionOf(event);
  if (act) {
    event.preventDefault();
    // A key that is held down must not pass texts that nobody has read
    if (!event.repeat || /Up|Down/.test(event.key)) act();
    if (dialog.open && !dialog.contains(document.activeElement)) byId("to-check").focus();
  } else if (/^\p{L}$/u.test(event.key)) find.focus();
});
find.addEventListener("input", () => drawFound());
byId("check-buttons").append(
  button(["Confirm ", h("kbd", {}, "Enter")], confirm, { id: "confirm", class: "primary" }),
  button(["None of these ", h("kbd", {}, "0")], noneOfThese, { id: "none" }),
  button(["Back ", h("kbd", {}, "←")], () => show(place - 1)),
  button(["Skip ", h("kbd", {}, "→")], () => show(place + 1)),
);
byId("check-save").addEventListener("click", () => {
  dialog.close();
  if (countPending()) save();
});
byId("check-close").addEventListener("click", () => dialog.close());

export function startChecking(some, { proposed, after } = {}) {
  if (!some.length)
    return say("There is nothing left to check here. Save your checks, and apply them.");
  [rows, newCode, furthest] = [some, proposed, -1];
  if (after) dialog.addEventListener("close", after, { once: true });
  dialog.showModal();
  show(0);
}
