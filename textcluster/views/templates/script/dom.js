// Building the page. Users' texts reach it only as text nodes and as attributes' values.

export const byId = (id) => document.getElementById(id);

export function h(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined)
      node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(
    ...children
      .flat(Infinity)
      .filter((child) => typeof child === "string" || child instanceof Node),
  );
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);
export const bdi = (text) => h("bdi", {}, text);

export function select(options, value, attributes = {}) {
  const node = h(
    "select",
    attributes,
    options.map(([key, label]) => h("option", { value: key }, label)),
  );
  if (value !== undefined) node.value = value;
  return node;
}

// The first cell of each row is its heading.
export function table(heads, rows, attributes = {}) {
  const line = ([first, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      cells.map((cell) => h("td", {}, cell)),
    );
  const top = h(
    "tr",
    {},
    heads.map((each) => h("th", { scope: "col" }, each)),
  );
  return h("table", attributes, h("thead", {}, top), h("tbody", {}, rows.map(line)));
}

export const scrolling = (label, content) =>
  h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, content);

// A bar for a value, and a line across its end for the interval, on a scale that ends at `widest`.
export function gauge(widest, value, low = null, high = null) {
  const across = (amount) => `${(100 * amount) / widest}%`;
  return h(
    "span",
    { class: "gauge" },
    h("span", { style: `width:${across(value)}` }),
    low !== null && h("i", { style: `left:${across(low)};width:${across(high - low)}` }),
  );
}

export const keywords = (words) =>
  words.length > 0 &&
  h(
    "p",
    { class: "keywords" },
    h("span", { class: "unseen" }, "Keywords: "),
    words.map((word) => [bdi(word), " "]),
  );

// Some words to quote. Each of the `actions` is a verb and a function.
export function quotation(words, ...actions) {
  const buttons = [["Copy", () => copy(words, "the quotation")], ...actions].map(([verb, act]) =>
    button(verb, act, { "aria-label": `${verb}: ${shorten(words, 40)}` }),
  );
  return h(
    "li",
    {},
    h("q", { dir: "auto" }, shorten(words, 300)),
    h("span", { class: "small-buttons" }, buttons),
  );
}

// The pictures wait until the texts are on the screen.
export const afterPaint = () => new Promise((done) => setTimeout(done, 30));

export function groupBy(items, keyOf) {
  const groups = new Map(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item)).push(item);
  return groups;
}

export const count = (n) => n.toLocaleString("en");
export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) =>
  share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
export const tidy = (name) => name.trim().replace(/\s+/g, " ");
export const shorten = (text, width) =>
  text.length > width ? `${[...text.slice(0, width)].slice(0, -1).join("")}…` : text;

// Tell everyone, by sight and by screen reader.
const fading = {};
export function say(message, id = "said") {
  byId(id).textContent = message;
  clearTimeout(fading[id]);
  fading[id] = setTimeout(() => (byId(id).textContent = ""), 6000);
}

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    say(`Copied ${what}.`);
  } catch {
    const field = h(
      "textarea",
      { readonly: true, rows: 4, onfocus: (event) => event.target.select() },
      text,
    );
    ask({ title: `Copy ${what}`, fields: [["This browser leaves the copying to you", field]] });
  }
}

// A dialog. It stays open, with the message, if `submit` throws an error.
export function ask({ title, note, fields = [], extra, verb, submit, after }) {
  const dialog = byId("dialog");
  const error = h("p", { role: "alert", class: "error" });
  const onsubmit = (event) => {
    event.preventDefault();
    try {
      submit();
      dialog.close();
      after?.();
    } catch (problem) {
      error.textContent = problem.message;
    }
  };
  const labelled = ([label, control]) =>
    control.type === "checkbox"
      ? h("label", { class: "check" }, control, label)
      : h("label", {}, label, control);
  const buttons = [
    submit && h("button", { class: "primary" }, verb),
    button(submit ? "Cancel" : "Close", () => dialog.close()),
  ];
  fill(
    dialog,
    h(
      "form",
      { onsubmit },
      h("h2", { id: "dialog-title" }, title),
      note && h("p", {}, note),
      fields.map(labelled),
      extra,
      error,
      h("p", { class: "buttons" }, buttons),
    ),
  );
  dialog.showModal();
}
