// The head of what is picked: a code's meaning, its share, how well it is given, and its two sides.
import { startChecking } from "#codes/checker";
import { named } from "#codes/checks";
import { belongsTo, checkOf, codes, picked } from "#codes/store";
import { allRows, data } from "#data";
import { ask, bdi, button, byId, counted, fill, h, keywords, percent, quotation, tidy } from "#dom";
import { range } from "#figures";
import { quoted, sideName } from "#sides";

const N_FOR_A_NEW_CODE = 10; // Texts to check, for the coder to learn it from
const ABOUT = {
  all: "Pick a code to read its texts, or search them all.",
  uncoded: "These answers have none of the codes. They count in the base of the percentages.",
  silent: "These raise no subject, and are part of no percentage.",
  checked: "A person has checked these texts, and they keep the codes that they were given.",
  proposal: "The codes do not seem to cover these texts, which are about one thing.",
};
export const whole = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);

export const FEW = 5; // Random checks that have a code. With fewer, its precision and recall say little

function accuracy({ checks, precision, recall }) {
  if (checks < FEW) return `Too few random checks have it (${checks}) to say how well it is given.`;
  return [
    `Of the ${checks} random checks that have it, the program found ${whole(recall)}. `,
    precision !== null && `Where it gave the code, it was right ${whole(precision)} of the time.`,
  ];
}

function facts(code) {
  if (code.share === undefined)
    return "A new code. It gets a share when your checks are applied. Texts that were checked before count as not having it, so look through those under Checked.";
  return [
    h("b", {}, percent(code.share ?? 0)),
    " of the answers",
    data.unchecked ? ", unchecked. " : ` (${range(code.low, code.high)}). `,
    `It is given to ${counted(code.count, "text")}. `,
    !data.unchecked && "checks" in code && accuracy(code),
  ];
}

function adopt(proposal) {
  const field = h("input", { value: proposal.name, dir: "auto", maxlength: 200 });
  const own = allRows.filter(belongsTo({ kind: "proposal", item: proposal }));
  // Those that were checked before count against the new code until they are checked again
  const rows = [
    ...own.filter(checkOf),
    ...own.filter((row) => !checkOf(row)).slice(0, N_FOR_A_NEW_CODE),
  ];
  ask({
    title: "Make it a code",
    note: "Then check a few of its texts, for the coder to learn it from.",
    fields: [["Name", field]],
    verb: "Check its texts",
    submit() {
      if (!tidy(field.value)) throw new Error("Type a name.");
    },
    after() {
      const name = tidy(field.value);
      startChecking(rows, { proposed: named(codes, name) ?? { name } });
    },
  });
}

function side(code, sign) {
  const own = quoted([code.id], sign, 3).map(({ words }) => quotation(words));
  return (
    own.length > 0 &&
    h("div", {}, h("h3", {}, sideName(sign)), h("ul", { class: "quotations" }, own))
  );
}

export function drawPane() {
  const { kind, item } = picked();
  fill(byId("picked"), bdi(item.name));
  fill(byId("facts"), ABOUT[kind] ?? facts(item));
  fill(byId("actions"), kind === "proposal" && button("Make it a code", () => adopt(item)));
  fill(
    byId("about"),
    item.description && h("p", {}, bdi(item.description)),
    keywords(item.keywords ?? []),
  );
  const sides =
    kind === "code" && data.sides ? [side(item, -1), side(item, 1)].filter(Boolean) : [];
  byId("quotes").hidden = !sides.length;
  fill(byId("quotes-title"), "Quotations by side");
  fill(byId("quoted"), h("div", { class: "sides" }, sides));
}
