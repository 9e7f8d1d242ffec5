// What the Plotly charts share, and the chart of the vote.
import { button } from "#dom";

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
