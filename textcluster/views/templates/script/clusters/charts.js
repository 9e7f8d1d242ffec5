// What the Plotly charts share, and the chart of the evidence for each number of clusters.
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

const CURVES = { fine: ["Fine subjects", "#0166a0"], broad: ["Broad subjects", "#c2570c"] };
const hovertemplate = "%{x} clusters: %{y:.2f}<extra></extra>";

// The chosen number comes first. An older model has only points, and several for each number.
export function levelsChart(chart, ranking) {
  const { n_clusters: numbers, points } = ranking;
  const inOrder = [...numbers.keys()].sort((a, b) => numbers[a] - numbers[b]);
  const trace = (some, values, style) => ({
    x: some.map((i) => numbers[i]),
    y: some.map((i) => values[i]),
    hovertemplate,
    showlegend: false,
    cliponaxis: false,
    ...style,
  });
  const evidence = ranking.level
    ? Object.entries(CURVES).map(([key, [name, color]]) =>
        trace(inOrder, ranking[key], {
          mode: "lines",
          name,
          line: { color, dash: key === "broad" ? "dash" : "solid" },
          showlegend: true,
        }),
      )
    : [trace(inOrder, points, { mode: "markers", marker: { size: 8, color: "#9aa4b1" } })];
  const labelled = (some, words, marker) =>
    trace(some, points, {
      mode: "markers+text",
      text: some.map((i) => `${words}${numbers[i]}`),
      textposition: "top center",
      marker: { color: font.color, ...marker },
    });
  const traces = [
    ...evidence,
    labelled(
      inOrder.filter((i) => i > 0 && ranking.level?.[i]),
      "",
      { size: 7 },
    ),
    labelled([0], "chosen: ", { size: 15, symbol: "circle-open-dot", line: { width: 2 } }),
  ];
  const layout = {
    xaxis: {
      ...axis("Number of clusters"),
      type: "log",
      tickvals: [1, 2, 3, 5, 10, 20, 30, 50, 100, 200],
    },
    yaxis: { ...axis("Evidence"), rangemode: "tozero" },
    legend: {
      orientation: "h",
      y: 1.05,
      yanchor: "bottom",
      itemclick: false,
      itemdoubleclick: false,
    },
    margin: { l: 10, r: 20, t: 24, b: 10 },
    font,
  };
  return Plotly.react(chart, traces, layout, config);
}
