// What was written into the page, and how its rows are numbered.
import { byId, count } from "#dom";

export const data = JSON.parse(byId("data").textContent);
export const allRows = [...data.rowTexts.keys()];
export const textOf = (row) => data.texts[data.rowTexts[row]];
const seen = new Set();
export const isCopy = data.rowTexts.map((text) => seen.has(text) || !seen.add(text));

// Where several columns were read separately, a row of the file is several rows of the model.
export const fileRow = (number) => Math.ceil(number / data.perRow);
// A spreadsheet also counts its header, and any title above that.
export const sheetRow = (number) => fileRow(number) + data.firstRow - 1;

export function rowName(row) {
  const number = data.rowNumbers[row];
  const inSheet = data.firstRow > 1 ? ` (${count(sheetRow(number))} in the sheet)` : "";
  return `Row ${count(fileRow(number))}${inSheet}`;
}
