// A filter for each of the user's columns: by a range, from a menu, or by typing.
import { data } from "#data";
import { bdi, byId, h, select, shorten } from "#dom";

const MAX_CHOICES = 60;
const DATE = /^\d{4}-\d\d-\d\d/;
const NONE = "(none)";
const filters = [];

// `makeTest` turns the control's value into a test of a row.
export function addFilter(label, control, makeTest) {
  filters.push({ label, control, makeTest });
  byId("filters").append(h("label", {}, bdi(label), control));
}

function addRange({ name, values, codes }, type, read) {
  const own = values.map((value) => (value === NONE ? undefined : read(value)));
  const field = () => h("input", { type, step: type === "number" && "any" });
  addFilter(`${name}, from`, field(), (first) => (row) => own[codes[row]] >= read(first));
  addFilter(`${name}, to`, field(), (last) => (row) => own[codes[row]] <= read(last));
}

for (const column of data.columns) {
  const { name, values, codes, areIds } = column;
  const filled = values.filter((value) => value !== NONE);
  if (filled.length && filled.every((value) => DATE.test(value))) {
    addRange(column, "date", (value) => value.slice(0, 10));
  } else if (values.length <= MAX_CHOICES) {
    const menu = select([["", "Any"], ...values.map((value, code) => [code, shorten(value, 60)])]);
    addFilter(name, menu, (chosen) => (row) => codes[row] === Number(chosen));
  } else if (!areIds && filled.every((value) => Number.isFinite(Number(value)))) {
    addRange(column, "number", Number);
  } else {
    addFilter(name, h("input", { type: "search", placeholder: "Contains" }), (typed) => {
      const fits = values.map((value) => value.toLowerCase().includes(typed.trim().toLowerCase()));
      return (row) => fits[codes[row]];
    });
  }
}

const inUse = () => filters.filter(({ control }) => control.value);
export const rowTests = () => inUse().map(({ control, makeTest }) => makeTest(control.value));
export const filtersInWords = () =>
  inUse().map(
    ({ label, control }) => `${label}: ${control.selectedOptions?.[0].text ?? control.value}`,
  );

// Set the filters that are named to these values, and clear the others.
export function setFilters(values = new Map()) {
  for (const { label, control } of filters) control.value = values.get(label) ?? "";
}
