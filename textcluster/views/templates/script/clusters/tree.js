// The themes, which open into their clusters.

import { countFits, shareOf, themesOf } from "#clusters/model";
import { colour, picked, store } from "#clusters/store";
import { data } from "#data";
import { bdi, byId, count, counted, fill, h, percent } from "#dom";

// While the reader searches or filters, the list counts and sorts by the rows that match.
function amount(item) {
  if (!store.matching) return item.size;
  return (item.clusters ?? [item]).reduce((sum, { id }) => sum + (store.matching.get(id) ?? 0), 0);
}

const byAmount = (items) =>
  [...items].sort((a, b) => a.nonAnswer - b.nonAnswer || amount(b) - amount(a));

function entry(kind, item, largest, tint) {
  const now = picked();
  const share = item.nonAnswer ? "not counted" : percent(shareOf(store.state, item));
  const narrowed = store.matching && kind !== "proposal";
  const shown = narrowed ? amount(item) : item.size;
  const fits = narrowed ? null : countFits(item);
  const solid = fits === null ? 100 : (100 * fits) / (item.size || 1);
  const paint = `linear-gradient(to right, ${tint} ${solid}%, color-mix(in srgb, ${tint} 25%, white) 0)`;
  const current = now.kind === kind && now.item.id === item.id;
  return h(
    "a",
    { href: `#${kind}-${item.id}`, class: kind, "aria-current": current && "true" },
    h(
      "span",
      { class: "name" },
      bdi(item.name),
      item.pending && h("small", {}, ` (${item.pending.toLowerCase()})`),
      fits !== null && [" ", h("small", { class: "fits" }, `${count(fits)} plainly fit`)],
    ),
    h(
      "span",
      { class: "size" },
      count(shown),
      h("span", { class: "unseen" }, " texts,"),
      " ",
      h("small", {}, narrowed ? `of ${count(item.size)}` : share),
    ),
    h("span", {
      class: "bar",
      style: `width:${Math.min(100, (100 * shown) / largest)}%;background:${paint}`,
    }),
  );
}

export function drawTree() {
  const { state } = store;
  const themes = byAmount(themesOf(state));
  const now = picked();
  const largest = Math.max(1, ...themes.filter((theme) => !theme.nonAnswer).map(amount));
  const branch = (theme) => {
    const tint = theme.nonAnswer ? "#9aa4b1" : colour(theme.id);
    const [first] = theme.clusters;
    if (theme.clusters.length === 1 && first.name === theme.name)
      return h("li", {}, entry("cluster", first, largest, tint));
    const inside = now.kind !== "all" && now.clusters.some((cluster) => cluster.theme === theme.id);
    const open = inside || theme.nonAnswer || byId("open-all").checked;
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
          byAmount(theme.clusters).map((each) =>
            h("li", {}, entry("cluster", each, largest, tint)),
          ),
        ),
    );
  };
  fill(byId("themes"), themes.map(branch));
  byId("narrowed").hidden = !store.matching;
  byId("everything").setAttribute("aria-current", now.kind === "all");
  if (data.proposals?.length) {
    fill(
      byId("proposals"),
      data.proposals.map((each) => h("li", {}, entry("proposal", each, largest, "#1c2430"))),
    );
  }
  const total = themes.reduce((sum, theme) => sum + theme.size, 0);
  const silent = themes.flatMap((theme) => (theme.nonAnswer ? theme.clusters : []));
  byId("headline").textContent =
    `${counted(state.clusters.size, "cluster")} in ${counted(total, "text")}`;
  const links = silent.map(({ id, name, size }, i) => [
    i ? ", " : "Left out of the percentages: ",
    h("a", { href: `#cluster-${id}` }, bdi(name)),
    ` (${count(size)})`,
  ]);
  fill(byId("silent"), links, silent.length > 0 && ".");
}
