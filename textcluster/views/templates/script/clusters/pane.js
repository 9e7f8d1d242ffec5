// The head of what is picked: its name, its size, its quotations and its two sides.
import { actionsFor, veto } from "#clusters/actions";
import { countAnswers, countFits, currentId, themesOf } from "#clusters/model";
import { picked, store } from "#clusters/store";
import { data } from "#data";
import { bdi, button, byId, copy, count, counted, fill, h, percent, shorten } from "#dom";

const FIRM = 0.5; // The least stability of a cluster that needs no warning

// A cluster's own examples, less any that were moved or vetoed; then its most typical texts.
export function quotations(cluster, wanted, examples = cluster.examples) {
  const { labels, vetoed } = store.state;
  const usable = (text) => labels[text] === cluster.id && !vetoed.has(text);
  const chosen = examples.filter(usable);
  if (chosen.length || examples !== cluster.examples) return chosen.slice(0, wanted);
  const own = [...labels.keys()].filter(usable);
  const merit = (text) => 2 * data.fits[text] + data.typicality[text];
  return own.sort((a, b) => merit(b) - merit(a)).slice(0, wanted);
}

function quotation(text) {
  const words = data.texts[text];
  const about = shorten(words, 40);
  return h(
    "li",
    {},
    h("q", { dir: "auto" }, shorten(words, 300)),
    h(
      "span",
      { class: "small-buttons" },
      button("Copy", () => copy(words, "the quotation"), { "aria-label": `Copy: ${about}` }),
      data.editable &&
        button("Don’t quote", () => veto(text), { "aria-label": `Don’t quote: ${about}` }),
    ),
  );
}

const keywords = (words) =>
  words.length > 0 &&
  h(
    "p",
    { class: "keywords" },
    h("span", { class: "unseen" }, "Keywords: "),
    words.map((word) => [bdi(word), " "]),
  );

export function countSide(clusters, sign) {
  const ids = new Set(clusters.map((cluster) => cluster.id));
  return data.rowSides.filter(
    (side, row) => side === sign && ids.has(store.state.labels[data.rowTexts[row]]),
  ).length;
}

function sides(clusters) {
  const [largest] = clusters;
  const side = (name, sign, words) => {
    const own = clusters.length === 1 && largest.sides.find((each) => each.side === name);
    const title = `${counted(countSide(clusters, sign), "text")} ${words}${data.sampled ? " in the sample" : ""}`;
    return h(
      "div",
      {},
      h("h3", {}, title),
      own && [
        keywords(own.keywords.slice(0, 5)),
        h("ul", { class: "quotations" }, quotations(largest, 2, own.examples).map(quotation)),
      ],
    );
  };
  const [good, bad] = data.sides.words;
  const warning =
    good.startsWith("rated") && " Someone who gave a good rating may still complain in their text.";
  return [
    h("p", { class: "note" }, data.sides.note, warning),
    h("div", { class: "sides" }, side("positive", 1, good), side("negative", -1, bad)),
  ];
}

export function mentions(text, ids) {
  return (
    data.tags?.[text]?.slice(1).some(([cluster]) => ids.has(currentId(store.state, cluster))) ??
    false
  );
}

// How far the name can be trusted. For non-answers, what they mean instead.
function caution(item) {
  const fits = countFits(item);
  if (item.nonAnswer)
    return [
      "These raise no subject, but read them beside the question: “nothing” can be praise. ",
      item.groups?.map(([column, counts]) => ["By ", bdi(column), ": ", bdi(counts), ". "]),
    ];
  return [
    item.name.startsWith(data.mixed) && h("b", {}, "A mixed bag: no name covers these texts. "),
    fits !== null &&
      `${count(fits)} of ${count(item.size)} plainly ${fits === 1 ? "fits" : "fit"} the name. `,
  ];
}

function facts({ kind, item, clusters }) {
  const { state } = store;
  if (kind === "all") return "Pick a theme to see its clusters, or search all the texts.";
  const share = item.nonAnswer
    ? "left out of the percentages"
    : `${percent(item.size / (countAnswers(state) || 1))} of the answers`;
  const theme = kind === "cluster" && themesOf(state).find((each) => each.id === item.theme);
  const ids = new Set(clusters.map((cluster) => cluster.id));
  const others = Object.keys(data.tags ?? {}).filter(
    (text) => !ids.has(state.labels[text]) && mentions(text, ids),
  );
  return [
    h("b", {}, counted(item.size, "text")),
    `, ${share}. `,
    caution(item),
    others.length > 0 &&
      `Also mentioned in ${counted(
        others.reduce((sum, text) => sum + data.copies[text], 0),
        "other text",
      )}. `,
    kind === "theme" && `A theme of ${counted(clusters.length, "cluster")}. `,
    kind === "cluster" && `Cluster ${item.id}`,
    theme &&
      (theme.name === item.name
        ? ". "
        : [", in the theme ", h("a", { href: `#theme-${theme.id}` }, bdi(theme.name)), ". "]),
    kind === "proposal" &&
      "Nothing like these was in the texts that the clusters were made from. For now each is counted in its nearest cluster. ",
    item.stability < FIRM &&
      "Its edges are uncertain: these texts could as well be divided in another way. ",
    item.pending &&
      h(
        "b",
        {},
        `${item.pending} when the corrections are applied. Until then it takes no other correction.`,
      ),
  ];
}

export function drawPane() {
  const now = picked();
  const { kind, item, clusters } = now;
  fill(byId("picked"), bdi(item.name));
  fill(byId("facts"), facts(now));
  const link = () => copy(`${location.href.split("#")[0]}#${kind}-${item.id}`, "the link");
  fill(byId("actions"), actionsFor(now), kind !== "all" && button("Copy link", link));
  const twoSided = data.rowSides && !item.nonAnswer && ["cluster", "theme"].includes(kind);
  const quoted = {
    all: () => [],
    proposal: () => item.examples.slice(0, 3),
    cluster: () =>
      twoSided && item.sides.some((side) => side.examples.length) ? [] : quotations(item, 3),
    theme: () => clusters.slice(0, 3).flatMap((cluster) => quotations(cluster, 1)),
  }[kind]();
  const members = clusters.map((each) =>
    h("li", {}, h("a", { href: `#cluster-${each.id}` }, bdi(each.name)), ` ${each.size}`),
  );
  fill(
    byId("about"),
    item.summary &&
      h("p", {}, bdi(item.summary), " ", h("small", {}, "(written by a language model)")),
    keywords(item.keywords ?? []),
    kind === "theme" && h("ul", { class: "members", "aria-label": "Its clusters" }, members),
  );
  const tally =
    twoSided &&
    `: ${[1, -1].map((sign, i) => `${countSide(clusters, sign)} ${data.sides.words[i]}`).join(", ")}`;
  byId("quotes").hidden = !(twoSided || quoted.length);
  fill(byId("quotes-title"), twoSided ? "Quotations from both sides" : "Quotations", tally);
  fill(
    byId("quoted"),
    quoted.length > 0 &&
      h("ul", { class: "quotations", "aria-label": "Typical texts" }, quoted.map(quotation)),
    twoSided && sides(clusters),
  );
}
