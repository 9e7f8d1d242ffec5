// The table of shares and accuracy: on the screen, on paper, and as a CSV file.
import { FEW, whole } from "#codes/pane";
import { toCsv } from "#csv";
import { data } from "#data";
import { bdi, byId, count, download, fill, h, percent, scrolling, table } from "#dom";
import { mainFigures, printedFigures, range, titleOf, verdict } from "#figures";
import { printedSides, quoted } from "#sides";

const byShare = [...data.codes].sort((a, b) => b.share - a.share);

function shares() {
  const accuracy = (code) =>
    [code.precision, code.recall, code.f1].map((value) =>
      h("span", { class: code.checks < FEW && "unmarked" }, whole(value)),
    );
  const line = (code) => [
    h("a", { href: `#code-${code.id}` }, bdi(code.name)),
    count(code.count),
    percent(code.share ?? 0),
    ...(data.unchecked
      ? []
      : [
          range(code.low, code.high),
          ...accuracy(code),
          `${code.checks}${code.checks < FEW ? " (few)" : ""}`,
        ]),
  ];
  const checked = ["Share", "95% interval", "Precision", "Recall", "F1", "In random checks"];
  const heads = ["Code", "Texts", ...(data.unchecked ? ["Share, unchecked"] : checked)];
  return table(heads, byShare.map(line), { class: "shares" });
}

export const printedSummary = () => [
  h("h2", {}, "Shares and accuracy"),
  h("p", {}, byId("accuracy-note").textContent),
  shares(),
  data.proposals.length > 0 && [
    h("h2", {}, "Proposals for new codes"),
    h(
      "ul",
      {},
      data.proposals.map(({ name, size }) => h("li", {}, bdi(name), `: ${count(size)} texts`)),
    ),
  ],
  printedSides(),
  printedFigures(),
];

function downloadSummary() {
  const fields = ["count", "share", "low", "high", "precision", "recall", "f1"];
  const sides = data.sides ? ["positive", "negative"] : [];
  const own = (figure, code) => figure.series.find(({ id }) => id === code.id);
  const side = (code, kind) => [
    own(
      data.sideFigures.find((each) => each.kind === kind && !each.column),
      code,
    ).count[0],
    quoted([code.id], kind === "positive" ? 1 : -1)[0]?.words,
  ];
  const line = (code) => [
    code.name,
    code.theme,
    ...fields.map((field) => code[field]),
    data.unchecked ? "no" : "yes",
    ...sides.flatMap((kind) => side(code, kind)),
    ...mainFigures.map((figure) => own(figure, code) && verdict(figure, own(figure, code))),
  ];
  const header = [
    "code",
    "theme",
    ...fields,
    "checked",
    ...sides.flatMap((kind) => [kind, `${kind} quotation`]),
  ];
  download(
    "summary.csv",
    toCsv([[...header, ...mainFigures.map(titleOf)], ...byShare.map(line)]),
    "text/csv",
  );
}

fill(byId("shares"), scrolling("The table of shares", shares()));
byId("download-summary").addEventListener("click", downloadSummary);
