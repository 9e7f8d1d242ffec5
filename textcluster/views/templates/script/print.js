// What goes on paper: the texts of a search or a subject, or else the summary.
import { byId, fill } from "#dom";
import { list, printedTexts } from "#reader";

export function startPrinting(summary, isPicked) {
  let asked; // The browser's own command says nothing, and gets what is being read
  const printer = (what) => () => {
    asked = what;
    print();
  };
  byId("print").addEventListener("click", printer("summary"));
  byId("print-texts").addEventListener("click", printer("texts"));
  addEventListener("beforeprint", () => {
    const what = asked ?? (list.matching || isPicked() ? "texts" : "summary");
    document.body.dataset.printing = what;
    fill(byId("printed"), what === "texts" ? printedTexts() : summary());
  });
  addEventListener("afterprint", () => {
    asked = undefined;
    fill(byId("printed"));
  });
}
