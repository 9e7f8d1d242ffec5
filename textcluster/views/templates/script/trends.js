// Trends as small multiples: a chart for each subject, its interval a band round its line.
import { bdi, download, h, percent, shorten } from "#dom";

const [WIDTH, HEIGHT] = [280, 130];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, WIDTH - 6, 8, HEIGHT - 20];
const [BLUE, GREY, LINE] = ["#0166a0", "#525d6c", "#dde2e8"];
const FONT = getComputedStyle(document.body).fontFamily;

// The colours are attributes, so that a chart keeps them when it is saved as a picture.
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

const label = (text, x, y, anchor) =>
  shape("text", { x, y, "text-anchor": anchor, fill: GREY, "font-size": 11 }, text);

// The stretches of periods that have enough answers. The line breaks between them.
function stretches(trusted) {
  const found = [];
  for (const i of trusted) {
    if (found.at(-1)?.at(-1) === i - 1) found.at(-1).push(i);
    else found.push([i]);
  }
  return found;
}

function chart(figure, { value, low, high, count }) {
  const known = [...value.keys()].filter((i) => value[i] !== null);
  const large = known.filter((i) => !figure.tooSmall[i]);
  const trusted = large.length ? large : known; // A tiny period must not set the scale
  const highest = Math.max(...trusted.map((i) => high[i] ?? value[i]));
  const top = [1, 2, 4, 6, 10, 16, 20, 30, 40, 60, 80].find((n) => n >= 100 * highest) ?? 100;
  const x = (i) => LEFT + ((RIGHT - LEFT) * (i + 0.5)) / value.length;
  const y = (share) => BOTTOM - (BOTTOM - TOP) * Math.min(1, (100 * share) / top);
  const through = (some, values) => some.map((i) => `${x(i)},${y(values[i] ?? value[i])}`);
  const grid = [0, top / 2, top].flatMap((tick) => [
    shape("path", { d: `M${LEFT},${y(tick / 100)}H${RIGHT}`, stroke: LINE }),
    label(`${tick}%`, LEFT - 5, y(tick / 100) + 4, "end"),
  ]);
  const lines = stretches(trusted).flatMap((some) => [
    shape("polygon", {
      points: [...through(some, high), ...through(some, low).reverse()].join(" "),
      fill: BLUE,
      stroke: BLUE,
      "stroke-width": some.length > 1 ? 0 : 5,
      opacity: 0.18,
    }),
    shape("polyline", {
      points: through(some, value).join(" "),
      fill: "none",
      stroke: BLUE,
      "stroke-width": 1.6,
    }),
  ]);
  const dots = known
    .filter((i) => 100 * value[i] <= top)
    .map((i) => {
      const paint = figure.tooSmall[i] ? { fill: "white", stroke: GREY } : { fill: BLUE };
      const words = `${figure.heads[i]}: ${percent(value[i])}, ${count[i]} of ${figure.totals[i]}`;
      const at = { cx: x(i), cy: y(value[i]), r: value.length > 30 ? 1.6 : 2.4 };
      return shape("circle", { ...at, ...paint }, shape("title", {}, words));
    });
  const ends = figure.heads.flatMap((each) => each.split(" to "));
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "font-family": FONT, "aria-hidden": "true" },
    grid,
    lines,
    dots,
    label(ends[0], LEFT, HEIGHT - 4, "start"),
    label(ends.at(-1), RIGHT, HEIGHT - 4, "end"),
  );
}

// Each panel has a series, its subject's name and address, and some words on it.
export const multiples = (figure, panels) =>
  h(
    "ul",
    { class: "multiples" },
    panels.map(({ series, name, href, verdict, marked, change }) =>
      h(
        "li",
        {},
        h("a", { href }, bdi(name)),
        h(
          "p",
          {},
          change && `${change}: `,
          h("span", { class: marked ? "marked" : "unmarked" }, verdict),
        ),
        chart(figure, series),
      ),
    ),
  );

export async function savePicture(figure, panels) {
  const across = Math.min(3, panels.length);
  const [width, height] = [WIDTH + 20, HEIGHT + 60];
  const size = {
    width: 2 * across * width,
    height: 2 * Math.ceil(panels.length / across) * height,
  };
  const canvas = h("canvas", size);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, size.width, size.height);
  pen.scale(2, 2);
  pen.fillStyle = "#1c2430";
  for (const [i, { series, name, verdict }] of panels.entries()) {
    const [x, y] = [10 + (i % across) * width, Math.floor(i / across) * height];
    const svg = chart(figure, series);
    svg.setAttribute("width", WIDTH);
    svg.setAttribute("height", HEIGHT);
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    await image.decode();
    pen.drawImage(image, x, y + 46);
    pen.font = `600 13px ${FONT}`;
    pen.fillText(shorten(name, 42), x, y + 22, WIDTH);
    pen.font = `12px ${FONT}`;
    pen.fillText(verdict, x, y + 39, WIDTH);
  }
  canvas.toBlob((picture) => download("trends.png", picture, "image/png"));
}
