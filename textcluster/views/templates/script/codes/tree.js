// The codes, each with its share and the interval of that.
import { belongsTo, codes, mentions, picked } from "#codes/store";
import { allRows, data } from "#data";
import { bdi, byId, count, fill, gauge, groupBy, h, percent } from "#dom";
import { range } from "#figures";
import { list } from "#reader";
import { isOnChosenSide } from "#sides";

function linkTo(href) {
  const { kind, item } = picked();
  const current = href === (item.id === undefined ? `#${kind}` : `#${kind}-${item.id}`);
  return { href, "aria-current": current && "true" };
}

function link(href, name, amount, below) {
  return h(
    "li",
    {},
    h(
      "a",
      linkTo(href),
      h("span", { class: "name" }, name),
      h("span", { class: "size" }, amount),
      below,
    ),
  );
}

function heading(name) {
  const theme = data.themes.find((each) => each.name === name);
  if (!theme) return "Other codes";
  const share = !list.matching && h("small", {}, ` ${percent(theme.share ?? 0)}`);
  return [h("a", linkTo(`#theme-${theme.id}`), bdi(name)), share];
}

// While the reader searches or filters, the list counts and sorts by the rows that match.
export function drawTree() {
  const rows = list.matching ?? allRows;
  const counts = codes.map(() => 0);
  for (const row of rows) for (const { id } of mentions(row).filter(isOnChosenSide)) counts[id]++;
  const amount = (code) => (list.matching ? counts[code.id] : (code.share ?? 0));
  const widest = Math.max(
    1e-9,
    ...codes.map((code) => (list.matching ? amount(code) : (code.high ?? amount(code)))),
  );
  const entry = (code) => {
    const href = `#code-${code.id}`;
    if (list.matching || code.share === undefined)
      return link(href, bdi(code.name), count(counts[code.id]), gauge(widest, amount(code)));
    const name = [bdi(code.name), " ", h("small", { class: "fits" }, range(code.low, code.high))];
    return link(
      href,
      name,
      percent(code.share ?? 0),
      gauge(widest, code.share, code.low, code.high),
    );
  };
  const themes = groupBy(
    [...codes].sort((a, b) => amount(b) - amount(a)),
    (code) => code.theme ?? "",
  );
  fill(
    byId("codes"),
    [...themes]
      .sort(([a], [b]) => !a - !b)
      .map(([theme, own]) => [
        data.themes.length > 0 && h("h3", {}, heading(theme)),
        h("ul", {}, own.map(entry)),
      ]),
  );
  const counted = (kind, id) => {
    const now = picked({ kind, id });
    const href = id === undefined ? `#${kind}` : `#${kind}-${id}`;
    return link(href, bdi(now.item.name), count(rows.filter(belongsTo(now)).length));
  };
  fill(
    byId("lists"),
    ["all", "uncoded", "silent", "checked"].map((kind) => counted(kind)),
  );
  fill(
    byId("proposals"),
    data.proposals.map(({ id }) => counted("proposal", id)),
  );
  byId("narrowed").hidden = !list.matching;
}
