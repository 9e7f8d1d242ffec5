// CSV that a spreadsheet opens as UTF-8, and in which no text can start a formula.

function cell(value) {
  if (typeof value === "number") return String(value);
  const text = value ?? "";
  const safe = /^\s*[-=+@]/.test(text) ? `'${text}` : text;
  return `"${safe.replaceAll('"', '""')}"`;
}

export const toCsv = (rows) =>
  `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
