// The map: themes are named from afar and clusters from close by, and all of it can be clicked.
import { config, escaped, font, saveButton } from "#clusters/charts";
import { themesOf } from "#clusters/model";
import { colour, picked, store } from "#clusters/store";
import { data } from "#data";
import { bdi, button, byId, fill, h, shorten } from "#dom";

const CLOSE = 1.5; // The zoom from which clusters are named
const FEW = 12; // Clusters, which are named at any zoom
const { x, y, texts } = data.map;
const dots = [...texts.keys()];
const map = byId("map");
const pen = document.createElement("canvas").getContext("2d");
const byTouch = matchMedia("(pointer: coarse)").matches;
let labels = [];
let followed;

function box(some, margin) {
  return [x, y].map((values) => {
    const own = some.map((dot) => values[dot]).sort((a, b) => a - b);
    const strays = some === dots ? 0 : Math.floor(0.03 * own.length);
    const [low, high] = [own[strays], own.at(-1 - strays)];
    return [low - margin * (high - low) - 1, high + margin * (high - low) + 1];
  });
}

const whole = box(dots, 0.05);
let view = whole;
const width = ([low, high]) => high - low;
const zoom = () => Math.max(width(whole[0]) / width(view[0]), width(whole[1]) / width(view[1]));
const clusterOf = (dot) => store.state.clusters.get(store.state.labels[texts[dot]]);
const inView = (dot) =>
  [x, y].every((values, axis) => values[dot] > view[axis][0] && values[dot] < view[axis][1]);

function dotsOf(clusters) {
  const ids = new Set(clusters.map((cluster) => cluster.id));
  return dots.filter((dot) => ids.has(clusterOf(dot).id));
}

// The dot in view that is nearest to the others, so that a name sits on its crowd.
function middle(some) {
  const few = some.filter(inView).slice(0, 80);
  const spread = few.map((a) =>
    few.reduce((sum, b) => sum + Math.sqrt(Math.hypot(x[a] - x[b], y[a] - y[b])), 0),
  );
  return few[spread.indexOf(Math.min(...spread))];
}

function wrapped(name, width = 20) {
  const lines = [];
  for (const word of shorten(name, 4 * width).split(/\s+/)) {
    if (lines.length && `${lines.at(-1)} ${word}`.length <= width)
      lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// What is picked is named first, and then the largest. A name moves aside, or else gives way.
function placeLabels(items) {
  pen.font = `600 12px ${font.family}`;
  const placed = [];
  for (const item of items) {
    const dot = middle(dotsOf(item.clusters ?? [item]));
    if (dot === undefined) continue;
    const lines = wrapped(item.name);
    const half = [
      Math.max(...lines.map((line) => pen.measureText(line).width)) / 2 + 5,
      8 * lines.length + 3,
    ];
    const size = [map.clientWidth, map.clientHeight];
    const at = [x, y].map(
      (values, axis) => ((values[dot] - view[axis][0]) / width(view[axis])) * size[axis],
    );
    const spot = [0, 18, -18, 36, -36]
      .map((shift) =>
        [at[0], at[1] + shift].map((value, axis) =>
          Math.max(half[axis], Math.min(value, size[axis] - half[axis])),
        ),
      )
      .find((own) =>
        placed.every((other) =>
          [0, 1].some(
            (axis) => Math.abs(other.spot[axis] - own[axis]) >= other.half[axis] + half[axis],
          ),
        ),
      );
    if (spot) placed.push({ item, dot, lines, half, at, spot });
  }
  return placed;
}

function draw() {
  const now = picked();
  const close = zoom() >= CLOSE || store.state.clusters.size <= FEW;
  const lit =
    now.kind === "all" ? dots : now.kind === "proposal" ? proposed(now.item) : dotsOf(now.clusters);
  const named = close
    ? [...store.state.clusters.values()].sort((a, b) => b.size - a.size)
    : themesOf(store.state);
  const first = now.kind === "cluster" || (now.kind === "theme" && close) ? now.clusters : [];
  labels = placeLabels([
    ...first,
    ...named.filter(
      (item) =>
        !first.some(
          (own) => own === item || (item.clusters?.[0] === own && item.clusters.length === 1),
        ),
    ),
  ]);
  const size = Math.min(12, Math.max(4.5, 220 / Math.sqrt(dots.length)) * zoom() ** 0.3);
  const trace = (some, marker) => ({
    type: "scatter",
    mode: "markers",
    x: some.map((dot) => x[dot]),
    y: some.map((dot) => y[dot]),
    customdata: some,
    marker,
    hoverinfo: "text",
    text: some.map((dot) => wrapped(data.texts[texts[dot]], 40).map(escaped).join("<br>")),
  });
  const isLit = new Set(lit);
  const tint = (dot) => colour(close ? clusterOf(dot).id : clusterOf(dot).theme);
  const color = lit.map(tint);
  const rest = dots.filter((dot) => !isLit.has(dot));
  const traces = [
    trace(rest, { size, color: rest.map(tint), opacity: 0.4 }),
    trace(
      lit,
      lit === dots
        ? { size, color, opacity: 0.8 }
        : { size: size + 3, color, line: { color: "#1c2430", width: 0.7 } },
    ),
  ];
  const annotations = labels.map(({ dot, lines, at, spot }) => ({
    x: x[dot],
    y: y[dot],
    xshift: spot[0] - at[0],
    yshift: spot[1] - at[1],
    showarrow: false,
    captureevents: true,
    text: lines.map(escaped).join("<br>"),
    font: { weight: 600 },
    bgcolor: "rgba(255,255,255,0.75)",
  }));
  const [xaxis, yaxis] = view.map((range) => ({ visible: false, range: [...range] }));
  const dragmode = !byTouch || zoom() > 1 ? "pan" : false; // A finger must be able to scroll past it
  const margin = { l: 0, r: 0, t: 0, b: 0 };
  return Plotly.react(
    map,
    traces,
    {
      xaxis,
      yaxis,
      annotations,
      margin,
      font,
      dragmode,
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { bgcolor: "white", font, align: "left" },
    },
    { ...config, doubleClick: false },
  );
}

function proposed({ id }) {
  const own = new Set(data.rowTexts.filter((_, row) => data.rowProposals[row] === id));
  return dots.filter((dot) => own.has(texts[dot]));
}

function show(ranges) {
  view = ranges;
  return draw();
}

function scale(factor) {
  if (zoom() * factor <= 1.01) return show(whole);
  const now = picked();
  const dot = now.kind === "all" ? undefined : middle(dotsOf(now.clusters));
  const centre = dot === undefined ? view.map(([low, high]) => (low + high) / 2) : [x[dot], y[dot]];
  return show(
    view.map((range, axis) =>
      [-1, 1].map((side) => centre[axis] + (side * width(range)) / (2 * factor)),
    ),
  );
}

function describe(dot) {
  const cluster = clusterOf(dot);
  const link = h("a", { href: `#cluster-${cluster.id}` }, "Read ", bdi(cluster.name));
  fill(
    byId("dot"),
    h("q", { dir: "auto" }, shorten(data.texts[texts[dot]], 240)),
    " ",
    link,
    " ",
    button("Close", () => fill(byId("dot"))),
  );
}

// If the map is zoomed in, it goes to what has been picked.
export function drawMap() {
  const now = picked();
  const key = `${now.kind}-${now.item.id}`;
  const own = dotsOf(now.clusters);
  if (key !== followed && zoom() > 1 && now.kind !== "all" && own.length) view = box(own, 0.6);
  followed = key;
  return draw();
}

export async function startMap() {
  await drawMap();
  map.on("plotly_click", ({ points }) => describe(points[0].customdata));
  map.on("plotly_clickannotation", ({ index }) => {
    const { item } = labels[index];
    if (item.clusters?.length > 1)
      show(box(dotsOf(item.clusters), 0.1)).then(
        () => zoom() < CLOSE && scale(CLOSE / zoom() + 0.01),
      );
    else location.hash = `cluster-${(item.clusters?.[0] ?? item).id}`;
  });
  map.on("plotly_relayout", () => show([map.layout.xaxis.range, map.layout.yaxis.range]));
  byId("zoom-in").addEventListener("click", () => scale(1.8));
  byId("zoom-out").addEventListener("click", () => scale(1 / 1.8));
  byId("zoom-reset").addEventListener("click", () => show(whole));
  byId("map-tools").append(saveButton(map, "map"));
  // With a view box, the map shrinks to the paper and is not cut off.
  addEventListener("beforeprint", () => {
    for (const svg of map.querySelectorAll(".main-svg")) {
      const size = ["width", "height"].map((name) => svg.getAttribute(name));
      svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
      map.style.setProperty("--shape", size.join(" / "));
    }
  });
  addEventListener("afterprint", () => {
    for (const svg of map.querySelectorAll(".main-svg")) svg.removeAttribute("viewBox");
  });
  map.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[
      event.key
    ];
    if (!step || zoom() <= 1) return;
    event.preventDefault();
    show(view.map((range, axis) => range.map((end) => end + (step[axis] * width(range)) / 5)));
  });
}
