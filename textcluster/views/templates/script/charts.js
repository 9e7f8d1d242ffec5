// What the Plotly charts share, the chart of one trend, and that of the vote.
import { button, h, percent } from "#dom";

export const font = {
  family: getComputedStyle(document.body).fontFamily,
  size: 12,
  color: "#1c2430",
};
export const config = { displayModeBar: false, responsive: true, showTips: false };
const axis = (text) => ({
  title: { text },
  gridcolor: "#eef0f3",
  zeroline: false,
  fixedrange: true,
  automargin: true,
});

// Plotly reads some tags in any text that it is given.
export const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const saveButton = (chart, filename) =>
  button("Save as a picture", () =>
    Plotly.downloadImage(chart, { format: "png", filename, scale: 2 }),
  );

export function trendChart(chart, name, figure, series) {
  const { value, low, high } = series;
  const allSmall = figure.tooSmall.every(Boolean);
  const trace = {
    x: figure.heads,
    y: value.map((v, i) => (figure.tooSmall[i] && !allSmall ? null : v)),
    mode: "lines+markers",
    name: "share, with its probable range",
    line: { color: "#0166a0" },
    error_y: {
      array: high.map((v, i) => v - value[i]),
      arrayminus: low.map((v, i) => value[i] - v),
      color: "#9aa4b1",
      thickness: 1,
      width: 2,
    },
    text: value.map((v, i) => `${percent(v)}: ${series.count[i]} of ${figure.totals[i]}`),
    hoverinfo: "x+text",
  };
  const tiny = {
    x: figure.heads,
    y: value.map((v, i) => (trace.y[i] === null ? v : null)),
    mode: "markers",
    name: "too few answers to say",
    marker: { symbol: "circle-open", color: "#525d6c" },
    text: trace.text,
    hoverinfo: "x+text",
  };
  const trusted = high.filter((_, i) => !figure.tooSmall[i]); // A tiny period must not set the scale
  const layout = {
    title: { text: escaped(name), font: { size: 14 } },
    font,
    legend: { orientation: "h", y: -0.25 },
    margin: { l: 10, r: 10, t: 36, b: 10 },
    xaxis: { ...axis(""), type: "category", nticks: 12 },
    yaxis: {
      ...axis("Share of the answers"),
      tickformat: ".1~%",
      range: [0, 1.1 * Math.max(0.01, ...(trusted.length ? trusted : high))],
    },
  };
  chart.setAttribute("aria-label", `${name}, over time. The numbers are below.`);
  return Plotly.react(chart, [trace, tiny], layout, config);
}

export function sparkline(values) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const line = document.createElementNS(svg.namespaceURI, "polyline");
  const top = Math.max(1e-9, ...values);
  const points = values.flatMap((v, i) =>
    v === null ? [] : `${(120 * i) / Math.max(1, values.length - 1)},${24 - (22 * v) / top}`,
  );
  line.setAttribute("points", points.join(" "));
  svg.setAttribute("viewBox", "0 0 120 26");
  svg.append(line);
  return h("span", { class: "spark", "aria-hidden": "true" }, svg);
}

export function voteChart(chart, { n_clusters: x, points: y }) {
  const hovertemplate = "%{x} clusters: %{y:.3~g} points<extra></extra>";
  const traces = [
    { x, y, mode: "markers", marker: { size: 8, color: "#9aa4b1" }, hovertemplate },
    {
      x: [x[0]],
      y: [y[0]],
      mode: "markers+text",
      text: [`winner: ${x[0]}`],
      textposition: "top center",
      cliponaxis: false,
      marker: { size: 13, color: "#0166a0" },
      hovertemplate,
    },
  ];
  const xaxis = {
    ...axis("Number of clusters"),
    type: "log",
    tickvals: [1, 2, 3, 5, 10, 20, 30, 50, 100, 200],
  };
  const margin = { l: 10, r: 20, t: 24, b: 10 };
  return Plotly.react(
    chart,
    traces,
    { xaxis, yaxis: axis("Points in the vote"), margin, font, showlegend: false },
    config,
  );
}
