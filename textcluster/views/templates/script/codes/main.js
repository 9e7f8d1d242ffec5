// Draw the page, and draw it again when the reader picks something or has checked some texts.
import { startChecking } from "#codes/checker";
import "#codes/list";
import { drawPane } from "#codes/pane";
import {
  checkOf,
  codes,
  codesOf,
  countPending,
  KINDS,
  mentions,
  onChange,
  picked,
} from "#codes/store";
import { printedSummary } from "#codes/summary";
import { data } from "#data";
import { afterPaint, byId, h } from "#dom";
import { startFigures } from "#figures";
import { startPrinting } from "#print";
import { drawList, prepareSearch } from "#reader";
import { followAddress } from "#route";
import { startSides } from "#sides";

const subjects = {
  noun: "Code",
  subject: (id, themes) => ({
    name: (themes ? data.themes : codes)[id].name,
    href: `#${themes ? "theme" : "code"}-${id}`,
  }),
  note: ({ kind }) => [
    ["change", "sides", "mean"].includes(kind) &&
      "These count the codes as they were given, with no correction for mistakes. ",
    data.unchecked && h("b", {}, "These figures are unchecked, and may be far off. "),
    countPending() > 0 && h("b", {}, "They are from before your checks in this page."),
  ],
  mayQuote: ({ row, id, side }) => mentions(row).some((own) => own.id === id && own.side === side),
  mentions,
  pickedIds: () => codesOf(picked()),
};
const drawers = [startSides(subjects), startFigures(subjects)];

function drawFigures() {
  for (const draw of drawers) draw();
}

function draw(keepPlace) {
  drawPane();
  drawList(keepPlace);
}

// The page behind the checker waits, so that the next text comes at once.
function redraw() {
  if (byId("checker").open) return;
  draw(true);
  afterPaint().then(drawFigures);
}

onChange(redraw);
byId("checker").addEventListener("close", redraw);
byId("check").addEventListener("click", () =>
  startChecking(data.queue.filter((row) => !checkOf(row))),
);
followAddress(KINDS, draw);
startPrinting(printedSummary, () => picked().kind !== "all");

await afterPaint();
drawFigures();
prepareSearch();
document.body.dataset.ready = "true";
