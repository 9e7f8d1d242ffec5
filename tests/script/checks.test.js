// What becomes of a reader's checks when the coder's report is written again.
import assert from "node:assert/strict";
import test from "node:test";
import { asFile, gist, latest, stillToApply } from "#codes/checks";

const codes = [{ name: "Food" }, { name: "Waiting time" }];
const check = (row, names, more = {}) => ({ row, codes: names, sides: {}, before: "", ...more });
const left = (checks, applied, renamed = []) =>
  stillToApply({ checks, newCodes: [] }, latest(applied), codes, new Map(renamed)).checks.map(
    ({ row, codes }) => [row, ...codes],
  );

test("a check that the coder has taken drops out, and the others stay", () => {
  const checks = [check(1, ["Waiting time", "Food"]), check(2, []), check(3, [])];
  const applied = [check(1, ["Food", "Waiting time"]), check(2, [])];
  assert.deepEqual(left(checks, applied), [[3]]);
});

test("a change of mind after saving stays", () => {
  const checks = [check(1, ["Food"], { saved: true }), check(1, [])];
  assert.deepEqual(left(checks, [check(1, ["Food"])]), [[1]]);
});

test("a saved check does not undo a later one from elsewhere", () => {
  const saved = check(1, ["Food"], { saved: true });
  assert.deepEqual(left([saved], [check(1, [])]), []);
  assert.deepEqual(left([{ ...saved, before: gist(check(1, [])) }], [check(1, [])]), [[1, "Food"]]);
});

test("checks follow a code that is renamed or merged", () => {
  const renamed = [["Meals", "Food"]];
  assert.deepEqual(left([check(1, ["Meals", "Food"])], [], renamed), [[1, "Food"]]);
});

test("the file has each row's last check, and only the new codes that those use", () => {
  const checks = [check(1, ["Wiif"]), check(1, ["Wifi", "Food"])];
  const file = asFile({ checks, newCodes: [{ name: "Wiif" }] }, codes);
  assert.deepEqual(file.new_codes, [{ name: "Wifi" }]);
  assert.equal(file.checks.length, 1);
});
