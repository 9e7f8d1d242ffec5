// The map, its search and the plot of the vote. Users' texts reach the page only as text nodes.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const clusters = new Map(data.clusters.map((cluster) => [cluster.id, cluster]));
const heads = data.clusters.map((cluster) => cluster.name.split(", ")[0]);
const shared = new Set(heads.filter((head, i) => heads.indexOf(head) < i));
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const folded = data.text.map(fold);
const everything = data.text.map((_, i) => i);
const [map, tip, search, matches] = ["map", "tip", "search", "matches"].map(byId);
const buttons = [...byId("legend").children];
const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#1c2430" };
const config = { displayModeBar: false, responsive: true, showTips: false };
let selected = null;
let shown = everything;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

// A heading and a stretch of text i, around the first match of `word` if there is one.
function quotation(i, word, width) {
  const cluster = clusters.get(data.cluster[i]);
  const dot = element("i");
  dot.className = "dot";
  dot.style.background = cluster.colour;
  const confidence = Math.round(100 * data.confidence[i]);
  const heading = `${cluster.name} · row ${data.row[i].toLocaleString("en")} · confidence ${confidence}%`;
  const text = data.text[i];
  const at = word && folded[i].length === text.length ? folded[i].indexOf(word) : -1;
  const start = at > width / 2 && text.length > width ? at - 60 : 0;
  const end = start + width;
  const parts = at < 0 ? [text.slice(0, end)] : [
    text.slice(start, at),
    element("mark", text.slice(at, at + word.length)),
    text.slice(at + word.length, end),
  ];
  const body = element("div", start ? "…" : "", ...parts, end < text.length ? "…" : "");
  body.dir = "auto";
  return [element("small", dot, heading), body];
}

function dots(indices, marker, hoverinfo) {
  const [x, y] = [data.x, data.y].map((values) => indices.map((i) => values[i]));
  return { type: "scatter", mode: "markers", x, y, marker, hoverinfo };
}

// Name the clusters in view, largest first, skipping any name that would cover another.
function nameClusters() {
  const [[left, right], [bottom, top]] = [map.layout.xaxis.range, map.layout.yaxis.range];
  const present = new Set(shown.map((i) => data.cluster[i]));
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `600 12px ${font.family}`;
  const boxes = [];
  const annotations = [];
  for (const { id, name, place } of [...data.clusters].sort((a, b) => b.size - a.size)) {
    if (!present.has(id)) continue;
    const parts = name.split(", ");
    const length = present.size <= 8 ? parts.length : present.size <= 25 || shared.has(parts[0]) ? 2 : 1;
    const x = ((place[0] - left) / (right - left)) * map.clientWidth;
    const y = ((place[1] - bottom) / (top - bottom)) * map.clientHeight;
    const box = [length, 1]
      .map((n) => {
        const text = parts.slice(0, n).join(", ");
        const half = pen.measureText(text).width / 2 + 5;
        return { text, half, x: Math.max(half, Math.min(x, map.clientWidth - half)), y };
      })
      .find((a) => boxes.every((b) => Math.abs(b.x - a.x) >= b.half + a.half || Math.abs(b.y - y) >= 18));
    if (!box || x < 0 || x > map.clientWidth || y < 0 || y > map.clientHeight) continue;
    boxes.push(box);
    annotations.push({
      x: place[0], y: place[1], showarrow: false, xshift: box.x - x, yshift: 10,
      text: element("p", box.text).innerHTML, // Escaped, because Plotly reads some tags
      font: { weight: 600 },
    });
  }
  return Plotly.relayout(map, { annotations });
}

function words() {
  return fold(search.value).split(/\s+/).filter(Boolean);
}

function draw() {
  const query = words();
  const filtered = query.length > 0 || selected !== null;
  shown = everything.filter(
    (i) => (selected === null || data.cluster[i] === selected) && query.every((w) => folded[i].includes(w)),
  );
  const size = Math.min(12, Math.max(4.5, 220 / Math.sqrt(everything.length)));
  const color = shown.map((i) => clusters.get(data.cluster[i]).colour);
  const traces = [
    dots(filtered ? everything : [], { size, color: "#e4e7ec" }, "skip"),
    dots(shown, { size: filtered ? size + 2 : size, color, opacity: 0.85 }, "none"),
  ];
  const count = shown.length.toLocaleString("en");
  byId("status").textContent = filtered ? `${count} of ${everything.length.toLocaleString("en")} on the map` : "";
  matches.hidden = !filtered || !shown.length;
  const listed = filtered ? [...shown].sort((a, b) => data.confidence[b] - data.confidence[a]) : [];
  matches.replaceChildren(...listed.slice(0, 100).map((i) => element("li", ...quotation(i, query[0], 320))));
  if (listed.length > 100) matches.append(element("li", element("small", `The first 100 of ${count}.`)));
  for (const button of buttons) button.setAttribute("aria-pressed", +button.dataset.cluster === selected);
  return Plotly.react(map, traces, map.layout ?? wholeView(), config).then(nameClusters);
}

function wholeView() {
  const axis = (values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const margin = 0.06 * (high - low) + 0.5;
    return { visible: false, range: [low - margin, high + margin] };
  };
  const margin = { l: 0, r: 0, t: 0, b: 0 };
  return { xaxis: axis(data.x), yaxis: axis(data.y), margin, font, showlegend: false, hovermode: "closest" };
}

function select(id) {
  selected = selected === id ? null : id;
  draw();
}

draw().then(() => {
  map.on("plotly_hover", ({ points, event }) => {
    tip.replaceChildren(...quotation(shown[points[0].pointIndex], words()[0], 300));
    tip.hidden = false;
    tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    const below = event.clientY + 14 + tip.offsetHeight < innerHeight;
    tip.style.top = `${below ? event.clientY + 14 : event.clientY - 14 - tip.offsetHeight}px`;
  });
  map.on("plotly_unhover", () => (tip.hidden = true));
  map.on("plotly_relayout", (change) => "annotations" in change || nameClusters());
});
search.addEventListener("input", draw);
for (const button of buttons) button.addEventListener("click", () => select(+button.dataset.cluster));
byId("reset").addEventListener("click", () => {
  search.value = "";
  selected = null;
  Plotly.relayout(map, wholeView()).then(draw);
});

if (data.ranking) {
  const { n_clusters: x, points: y } = data.ranking;
  const hovertemplate = "%{x} clusters: %{y:.3~g} points<extra></extra>";
  const axis = (text) => ({ title: { text }, gridcolor: "#eef0f3", zeroline: false, fixedrange: true });
  const traces = [
    { x, y, mode: "markers", marker: { size: 8, color: "#9aa4b1" }, hovertemplate },
    { x: [x[0]], y: [y[0]], mode: "markers+text", text: [`chosen: ${x[0]}`], textposition: "top center",
      cliponaxis: false, marker: { size: 13, color: "#0173b2" }, hovertemplate },
  ];
  const xaxis = { ...axis("Number of clusters"), type: "log", tickvals: [1, 2, 3, 5, 10, 20, 30, 50, 100, 200] };
  const margin = { l: 60, r: 20, t: 24, b: 44 };
  Plotly.newPlot("choice", traces, { xaxis, yaxis: axis("Points in the vote"), margin, font, showlegend: false }, config);
}
