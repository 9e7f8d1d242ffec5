// Draw the page, and draw it again when the reader picks or corrects something.
import { drawCorrections } from "#clusters/actions";
import { levelsChart } from "#clusters/charts";
import "#clusters/list";
import { drawMap, startMap } from "#clusters/map";
import { drawPane } from "#clusters/pane";
import { onChange, picked } from "#clusters/store";
import { subjects } from "#clusters/subjects";
import { printedSummary } from "#clusters/summary";
import { drawTree } from "#clusters/tree";
import { data } from "#data";
import { afterPaint, byId } from "#dom";
import { startFigures } from "#figures";
import { startPrinting } from "#print";
import { drawList, prepareSearch } from "#reader";
import { followAddress } from "#route";
import { startSides } from "#sides";

const drawers = [startSides(subjects), startFigures(subjects)];

function drawFigures() {
  for (const draw of drawers) draw();
}

function draw(keepPlace) {
  drawPane();
  drawList(keepPlace);
  drawCorrections();
}

byId("open-all").addEventListener("input", drawTree);
onChange(() => {
  draw(true);
  afterPaint().then(drawFigures).then(drawMap);
});
followAddress(["cluster", "theme", "proposal", "all"], () => {
  draw();
  if (document.body.dataset.ready) afterPaint().then(drawMap);
});
startPrinting(printedSummary, () => picked().kind !== "all");

await afterPaint();
drawFigures();
await startMap();
if (data.ranking) await levelsChart(byId("choice"), data.ranking);
await afterPaint();
prepareSearch();
document.body.dataset.ready = "true";
