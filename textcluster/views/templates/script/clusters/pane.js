// The head of what is picked: its name, its size, its quotations and its two sides.
import { actionsFor, veto } from "#clusters/actions";
import { countFits, currentId, shareOf, themesOf } from "#clusters/model";
import { picked, store } from "#clusters/store";
import { countSide } from "#clusters/subjects";
import { data } from "#data";
import {
  bdi,
  button,
  byId,
  copy,
  count,
  counted,
  fill,
  h,
  keywords,
  percent,
  quotation,
} from "#dom";
import { quoted, sideName } from "#sides";

const FIRM = 0.5; // The least stability of a cluster that needs no warning

// A cluster's own examples, less any that were moved or vetoed; then its most typical texts.
export function quotations(cluster, wanted) {
  const { labels, vetoed } = store.state;
  const usable = (text) => labels[text] === cluster.id && !vetoed.has(text);
  const chosen = cluster.examples.filter(usable);
  if (chosen.length) return chosen.slice(0, wanted);
  const own = [...labels.keys()].filter(usable);
  const merit = (text) => 2 * data.fits[text] + data.typicality[text];
  return own.sort((a, b) => merit(b) - merit(a)).slice(0, wanted);
}

const quote = (text, words = data.texts[text]) =>
  quotation(words, ...(data.editable ? [["Don’t quote", () => veto(text)]] : []));

function sides(clusters) {
  const ids = new Set(clusters.map(({ id }) => id));
  const asFitted = data.clusters
    .map(({ id }) => id)
    .filter((id) => ids.has(currentId(store.state, id)));
  const side = (name, sign) => {
    const title = `${counted(countSide(clusters, sign), "text")} ${sideName(sign)}${data.sampled ? " in the sample" : ""}`;
    const own = quoted(asFitted, sign, 3).map(({ row, words }) => quote(data.rowTexts[row], words));
    return h(
      "div",
      {},
      h("h3", {}, title),
      clusters.length === 1 && keywords(clusters[0].sideKeywords?.[name] ?? []),
      h("ul", { class: "quotations" }, own),
    );
  };
  const warning =
    sideName(1).startsWith("rated") &&
    " Someone who gave a good rating may still complain in their text.";
  return [
    h("p", { class: "note" }, data.sides.note, warning),
    h("div", { class: "sides" }, side("positive", 1), side("negative", -1)),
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
    : `${percent(shareOf(state, item))} of the answers`;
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
  const twoSided = data.sides && !item.nonAnswer && ["cluster", "theme"].includes(kind);
  const typical = {
    all: () => [],
    proposal: () => item.examples.slice(0, 3),
    cluster: () => quotations(item, 3),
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
  byId("quotes").hidden = !(twoSided || typical.length);
  fill(byId("quotes-title"), twoSided ? "Quotations, and both sides" : "Quotations", tally);
  fill(
    byId("quoted"),
    typical.length > 0 &&
      h(
        "ul",
        { class: "quotations", "aria-label": "Typical texts" },
        typical.map((text) => quote(text)),
      ),
    twoSided && sides(clusters),
  );
}
