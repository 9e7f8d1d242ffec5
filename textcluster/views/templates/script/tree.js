// The themes, which open into their clusters.
import { bdi, byId, count, counted, fill, h, percent } from "#dom";
import { countAnswers, themesOf } from "#model";
import { colour, data, picked, store } from "#store";

function entry(kind, item, largest, tint) {
  const now = picked();
  const share = item.nonAnswer
    ? "not counted"
    : percent(item.size / (countAnswers(store.state) || 1));
  const current = now.kind === kind && now.item.id === item.id;
  return h(
    "a",
    { href: `#${kind}-${item.id}`, class: kind, "aria-current": current && "true" },
    h(
      "span",
      { class: "name" },
      bdi(item.name),
      item.pending && h("small", {}, ` (${item.pending.toLowerCase()})`),
    ),
    h(
      "span",
      { class: "size" },
      count(item.size),
      h("span", { class: "unseen" }, " texts,"),
      " ",
      h("small", {}, share),
    ),
    h("span", {
      class: "bar",
      style: `width:${Math.min(100, (100 * item.size) / largest)}%;background:${tint}`,
    }),
  );
}

export function drawTree() {
  const { state } = store;
  const themes = themesOf(state);
  const now = picked();
  const largest = Math.max(
    1,
    ...themes.filter((theme) => !theme.nonAnswer).map((theme) => theme.size),
  );
  const branch = (theme) => {
    const tint = theme.nonAnswer ? "#9aa4b1" : colour(theme.id);
    const [first] = theme.clusters;
    if (theme.clusters.length === 1 && first.name === theme.name)
      return h("li", {}, entry("cluster", first, largest, tint));
    const inside = now.kind !== "all" && now.clusters.some((cluster) => cluster.theme === theme.id);
    const open = inside || byId("open-all").checked;
    const link = entry("theme", theme, largest, tint);
    link.setAttribute("aria-expanded", open);
    return h(
      "li",
      {},
      link,
      open &&
        h(
          "ul",
          {},
          theme.clusters.map((each) => h("li", {}, entry("cluster", each, largest, tint))),
        ),
    );
  };
  fill(byId("themes"), themes.map(branch));
  byId("everything").setAttribute("aria-current", now.kind === "all");
  if (data.proposals?.length) {
    fill(
      byId("proposals"),
      data.proposals.map((each) => h("li", {}, entry("proposal", each, largest, "#1c2430"))),
    );
  }
  const total = themes.reduce((sum, theme) => sum + theme.size, 0);
  const silent = total - countAnswers(state);
  byId("headline").textContent =
    `${counted(state.clusters.size, "cluster")} in ${counted(total, "text")}`;
  byId("silent").textContent = silent
    ? `Non-answers such as “n/a”, which are left out of the percentages: ${count(silent)}.`
    : "";
}
