// Matching words and "quoted phrases", whatever their capitals, accents and apostrophes.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
const LETTER = "[\\p{L}\\p{N}]";

export const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'\u2018\u2019\u02bc`]/g, "")
    .replaceAll("ς", "σ");

function term(words, open) {
  const escaped = words
    .map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"))
    .join("[\\s\\p{Pd}]+");
  const [before, after] = UNSPACED.test(escaped)
    ? ["", ""]
    : [`(?<!${LETTER})`, open ? `${LETTER}*` : `(?!${LETTER})`];
  const longest = words.reduce((a, b) => (b.length > a.length ? b : a));
  return { longest, pattern: new RegExp(before + escaped + after, "gu") };
}

// With `unfinished`, the last word may be the start of a longer one, as it may if it ends in "*".
export function parse(query, unfinished = false) {
  const parts = [
    ...query.replace(/[\u201c\u201d\u201e\u00ab\u00bb]/g, '"').matchAll(/"([^"]*)"?|[^\s"]+/g),
  ];
  return parts.flatMap(([whole, quoted], i) => {
    const typed = fold(quoted ?? whole);
    const words = typed
      .replace(/\*$/, "")
      .split(/[\s\p{Pd}]+/u)
      .filter(Boolean);
    const open = typed.endsWith("*") || (unfinished && i === parts.length - 1);
    return words.length ? [term(words, open)] : [];
  });
}

export const matches = (folded, terms) =>
  terms.every(({ longest, pattern }) => folded.includes(longest) && folded.search(pattern) >= 0);

// Where the terms stand in the text as it is written: [start, end] in order, with no overlaps.
export function spans(text, terms) {
  if (!terms.length) return [];
  let folded = "";
  const places = [];
  let at = 0;
  for (const character of text) {
    const plain = fold(character);
    folded += plain;
    for (let i = 0; i < plain.length; i++) places.push([at, at + character.length]);
    at += character.length;
  }
  const found = terms.flatMap(({ pattern }) =>
    [...folded.matchAll(pattern)].map((hit) => [
      places[hit.index][0],
      places[hit.index + hit[0].length - 1][1],
    ]),
  );
  const apart = [];
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    if (span[0] >= (apart.at(-1)?.[1] ?? 0)) apart.push(span);
  }
  return apart;
}
