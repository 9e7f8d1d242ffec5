// Draw the page, and draw it again when the reader picks or corrects something.
import { drawBar } from "#actions";
import { voteChart } from "#charts";
import { byId } from "#dom";
import { drawFigures } from "#figures";
import { drawList, prepareSearch } from "#list";
import { drawMap, startMap } from "#map";
import { drawPane } from "#pane";
import "#print";
import { data, followAddress, onChange } from "#store";
import { drawTree } from "#tree";

// The pictures wait until the texts are on the screen.
const afterPaint = () => new Promise((done) => setTimeout(done, 30));

function draw(keepPlace) {
  drawPane();
  drawList(keepPlace);
  drawBar();
}

// The head of the pane and its first texts take about 640 pixels.
function bringIntoView() {
  const { top } = byId("pane").getBoundingClientRect();
  if (top < 0 || top > innerHeight - 640) byId("pane").scrollIntoView();
  byId("picked").focus({ preventScroll: true });
}

function pick() {
  if (!followAddress()) return;
  draw();
  bringIntoView();
  afterPaint().then(drawMap);
}

addEventListener("hashchange", pick);
addEventListener(
  "click",
  ({ target }) => target.closest?.("a")?.hash === location.hash && location.hash && pick(),
);
byId("open-all").addEventListener("input", drawTree);
byId("method").addEventListener(
  "toggle",
  () => data.ranking && voteChart(byId("choice"), data.ranking),
);
onChange(() => {
  draw(true);
  afterPaint().then(drawFigures).then(drawMap);
});

const linked = followAddress() && location.hash;
draw();
if (linked) bringIntoView();
await afterPaint();
drawFigures();
await startMap();
await afterPaint();
prepareSearch();
document.body.dataset.ready = "true";
