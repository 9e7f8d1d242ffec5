// Matching words in all their forms, and "quoted phrases" as they stand, whatever their capitals,
// accents and apostrophes. A comma or the word "or" parts alternatives.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
const LETTER = "[\\p{L}\\p{N}]";

export const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'\u2018\u2019\u02bc`]/g, "")
    .replaceAll("ς", "σ");

// `groups` has the words of the texts that share each stem, with spaces between them.
export function readForms(groups) {
  const forms = new Map();
  for (const group of groups) {
    const words = fold(group).split(" ");
    for (const word of words) forms.set(word, [...(forms.get(word) ?? []), ...words]);
  }
  return forms;
}

// A word that no text has may be a form of one that some text has.
function formsOf(word, forms) {
  const bare = word.replace(/ie[sd]$/, "y").replace(/(ing|ed|es|s)$/, "");
  const known = [word, `${bare}e`, bare, bare.replace(/(.)\1$/, "$1")].find((each) =>
    forms.has(each),
  );
  return [word, ...(bare === word && known !== word ? [] : (forms.get(known) ?? []))];
}

// `places` has the spellings that may stand at each place of a phrase.
function term(places, open) {
  const literal = (word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const phrase = places.map((own) => `(?:${own.map(literal).join("|")})`).join("[\\s\\p{Pd}]+");
  const [before, after] = UNSPACED.test(phrase)
    ? ["", ""]
    : [`(?<!${LETTER})`, open ? `${LETTER}*` : `(?!${LETTER})`];
  return new RegExp(before + phrase + after, "gu");
}

// A query is a list of alternatives, and each of those a list of terms that must all be found.
// With `unfinished`, the last word may be the start of a longer one, as it may if it ends in "*".
export function parse(typed, forms = new Map(), unfinished = false) {
  const plain = fold(typed).replace(/[\u201c\u201d\u201e\u00ab\u00bb]/g, '"');
  const parts = [...plain.matchAll(/"([^"]*)"?|,|(?:[^\s",]|(?<=\d),(?=\d))+/g)];
  const query = [[]];
  for (const [i, [whole, quoted]] of parts.entries()) {
    const last = i === parts.length - 1;
    const words = (quoted ?? whole)
      .replace(/\*$/, "")
      .split(/[\s\p{Pd}]+/u)
      .filter(Boolean);
    if (whole === "," || (whole === "or" && parts.length > 1)) query.push([]);
    else if (words.length) {
      const open = (quoted ?? whole).endsWith("*") || (unfinished && last);
      const asTyped = open || quoted !== undefined;
      const places = words.map((word) => (asTyped ? [word] : formsOf(word, forms)));
      query.at(-1).push(term(places, open));
    }
  }
  return query.filter((terms) => terms.length);
}

export const matches = (folded, query) =>
  query.some((terms) => terms.every((pattern) => folded.search(pattern) >= 0));

// Where the terms stand in the text as it is written: [start, end] in order, with no overlaps.
export function spans(text, query) {
  if (!query.length) return [];
  let folded = "";
  const places = [];
  let at = 0;
  for (const character of text) {
    const plain = fold(character);
    folded += plain;
    for (let i = 0; i < plain.length; i++) places.push([at, at + character.length]);
    at += character.length;
  }
  const found = query
    .flat()
    .flatMap((pattern) =>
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
