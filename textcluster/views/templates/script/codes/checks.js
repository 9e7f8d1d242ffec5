// The checks that a reader has made, in the form in which `textcluster edit` takes them back.
// A check has a row's number and key, its codes by name, and perhaps a side for each.

const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();
export const named = (codes, name) => codes.find((code) => sameName(code.name, name));

// The last check of each row.
export const latest = (checks) => new Map(checks.map((check) => [check.row, check]));

// What a check says, in a form that can be compared.
export const gist = (check) =>
  check ? JSON.stringify([...check.codes].sort().map((name) => [name, check.sides[name]])) : "";

// Sort out the work from an earlier report of these texts. A check drops out once the coder has
// it, or has had it: its row has been checked since the file was saved.
export function stillToApply({ checks, newCodes }, applied, codes, renamed) {
  const current = (name) =>
    (named(codes, name) ?? named(codes, renamed.get(name) ?? ""))?.name ?? name;
  const pending = [...latest(checks).values()]
    .map((check) => ({
      ...check,
      codes: [...new Set(check.codes.map(current))],
      sides: Object.fromEntries(
        Object.entries(check.sides).map(([name, side]) => [current(name), side]),
      ),
    }))
    .filter((check) => {
      const now = gist(applied.get(check.row));
      return now !== gist(check) && !(check.saved && now !== check.before);
    });
  return { checks: pending, newCodes: newCodes.filter(({ name }) => !named(codes, current(name))) };
}

// Any name that the codebook lacks is a new code. One that no check uses is left out.
export function asFile({ checks, newCodes }, codes) {
  const kept = [...latest(checks).values()];
  const unknown = [...new Set(kept.flatMap((check) => check.codes))].filter(
    (name) => !named(codes, name),
  );
  return {
    checks: kept.map(({ row, key, codes, sides }) => ({ row, key, codes, sides })),
    new_codes: unknown.map((name) => named(newCodes, name) ?? { name }),
  };
}
