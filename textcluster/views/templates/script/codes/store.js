// The codes of each row as they stand after the reader's checks. The views listen for changes.
import { asFile, gist, latest, stillToApply } from "#codes/checks";
import { data, fileRow } from "#data";
import { byId, say } from "#dom";
import { route } from "#route";
import { drawBar, guard, keep, recall, saveFile, takeOver } from "#saving";
import { mentionsOf } from "#sides";

export const SIGNS = { positive: 1, neutral: 0, negative: -1 };
const applied = latest(data.checks);
const listeners = [];
let work = { checks: [], newCodes: [] };
let pending = new Map();

export const onChange = (listener) => listeners.push(listener);
export const countPending = () => pending.size;
export const isPending = (row) => pending.has(data.rowNumbers[row]);
export const checkOf = (row) =>
  pending.get(data.rowNumbers[row]) ?? applied.get(data.rowNumbers[row]);
const isSaved = () => [...pending.values()].every((check) => check.saved);

// The codebook, and after it the codes that were added in this page.
export let codes = data.codes;

// A row's mentions: those that the coder found, as far as a check leaves them standing.
export function mentions(row) {
  const found = mentionsOf(row);
  const check = pending.get(data.rowNumbers[row]);
  if (!check) return found;
  return check.codes.map((name) => {
    const id = codes.findIndex((code) => code.name === name);
    const own = found.find((mention) => mention.id === id);
    return { ...own, id, row, side: SIGNS[check.sides[name]] ?? own?.side ?? 0 };
  });
}

export const isNonAnswer = (row) => data.nonAnswers[row] && !mentions(row).length;

function take(next) {
  work = next;
  pending = latest(work.checks);
  const added = asFile(work, data.codes).new_codes;
  codes = [...data.codes, ...added.map((code, i) => ({ ...code, id: data.codes.length + i }))];
  const words = ({ row, codes }) => `Row ${fileRow(row)}: ${codes.join("; ") || "none of these"}`;
  drawBar("check", [...pending.values()].map(words), isSaved());
  for (const listener of listeners) listener();
}

function change(next) {
  keep(next);
  take(next);
}

export function check(row, names, sides, newCode) {
  const number = data.rowNumbers[row];
  const key = data.keys[data.rowTexts[row]];
  const made = { row: number, key, codes: names, sides, before: gist(applied.get(number)) };
  const others = work.newCodes.filter(({ name }) => name !== newCode?.name);
  change({ checks: [...work.checks, made], newCodes: newCode ? [...others, newCode] : others });
}

export function save() {
  const purpose = "To have the coder learn from these checks, and work out the figures again";
  saveFile("checks", asFile(work, data.codes), {
    purpose,
    folder: "coding",
    inPython: "coder.apply_checks",
  });
  change({ ...work, checks: work.checks.map((each) => ({ ...each, saved: true })) });
}

// What the address picks: a code, a theme, a proposal, or one of these lists.
const LISTS = { all: "All texts", uncoded: "No code", silent: "Non-answers", checked: "Checked" };
export const KINDS = ["code", "theme", "proposal", ...Object.keys(LISTS)];

export function picked({ kind, id } = route) {
  const item = { code: codes, theme: data.themes, proposal: data.proposals }[kind]?.[id];
  if (item) return { kind, item };
  return kind in LISTS ? { kind, item: { name: LISTS[kind] } } : picked({ kind: "all" });
}

export function codesOf({ kind, item }) {
  const own = { code: (code) => code === item, theme: (code) => code.theme === item.name }[kind];
  return new Set(own ? codes.filter(own).map(({ id }) => id) : []);
}

export function belongsTo(now) {
  const { kind, item } = now;
  const ids = codesOf(now);
  if (ids.size) return (row) => mentions(row).some(({ id }) => ids.has(id));
  return {
    all: () => true,
    proposal: (row) => data.rowProposals[row] === item.id,
    uncoded: (row) => !data.nonAnswers[row] && !mentions(row).length,
    silent: isNonAnswer,
    checked: checkOf,
  }[kind];
}

function restore(...sources) {
  const all = (key) => sources.flatMap((source) => source?.[key] ?? []);
  const kept = { checks: all("checks"), newCodes: all("newCodes") };
  return stillToApply(kept, applied, data.codes, new Map(data.renamed));
}

take(restore(recall()));
takeOver((earlier) => change(restore(...earlier, work)));
guard(() => take(restore(recall())), isSaved);
byId("save").addEventListener("click", save);
byId("undo").addEventListener("click", () => {
  const { row } = work.checks.at(-1);
  change({ ...work, checks: work.checks.slice(0, -1) });
  say(`Undone: the check of row ${fileRow(row)}.`);
  if (!pending.size) byId("picked").focus();
});
