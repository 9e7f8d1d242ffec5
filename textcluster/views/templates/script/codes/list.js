// What the list of texts shows of the codes.
import { startChecking } from "#codes/checker";
import {
  belongsTo,
  checkOf,
  codes,
  codesOf,
  isNonAnswer,
  isPending,
  mentions,
  picked,
} from "#codes/store";
import { drawTree } from "#codes/tree";
import { allRows, data, isCopy } from "#data";
import { bdi, byId, count, h } from "#dom";
import { list, startReader } from "#reader";
import { sideName } from "#sides";

// How sure the coder is of the code that is picked, or else of a row's best one.
function sureness(row, ids) {
  const own = mentions(row).filter(({ id }) => !ids.size || ids.has(id));
  return isNonAnswer(row) ? undefined : Math.max(0, ...own.map(({ score }) => score ?? 1));
}

function scope() {
  const now = picked();
  const rows = allRows.filter(belongsTo(now));
  const sign = { typical: -1, doubtful: 1 }[byId("order").value];
  if (!sign) return rows;
  const ids = codesOf(now);
  // Copies and non-answers come last, so that they do not fill the top of the list
  const ranks = new Map(
    rows.map((row) => [row, 9 * isCopy[row] + sign * (sureness(row, ids) ?? 20 * sign)]),
  );
  return rows.sort((a, b) => ranks.get(a) - ranks.get(b));
}

const describe = (row) => ({
  facts: [
    !mentions(row).length && (isNonAnswer(row) ? "a non-answer" : "no code"),
    checkOf(row) && (isPending(row) ? "✓ checked by you" : "✓ checked"),
  ],
  mentions: mentions(row).map(({ id, side, passage }) => ({
    subject: h("a", { href: `#code-${id}` }, bdi(codes[id].name)),
    side: sideName(side),
    passage,
  })),
});

const columns = () => ({
  names: ["codes", ...(data.sides ? ["sides"] : []), "checked"],
  cells(row) {
    const joined = (word) => mentions(row).map(word).join("; ");
    return [
      joined(({ id }) => codes[id].name),
      ...(data.sides ? [joined(({ side }) => sideName(side) || "neutral")] : []),
      checkOf(row) ? "yes" : "",
    ];
  },
});

function onDrawn() {
  drawTree();
  byId("check-shown").hidden = !list.shown.length || (picked().kind === "all" && !list.matching);
  byId("check-shown").textContent = `Check these ${count(list.shown.length)}`;
}

const actions = (row, after) => [["Check", () => startChecking([row], { after })]];

startReader({ scope, describe, actions, columns, onDrawn });
byId("check-shown").addEventListener("click", () => startChecking(list.shown));
