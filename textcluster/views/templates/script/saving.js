// Keeping the reader's work: in the browser at once, and in a file when they ask.
import { data } from "#data";
import { ask, byId, counted, download, fill, h } from "#dom";

const PREFIX = "textcluster-corrections-";
const KEY = PREFIX + data.model;
const PLACE = `${data.fit} ${location.pathname}`; // The same after `edit` has rewritten this file
let stored;

// The work that was kept in this browser for this very report, if any.
export function recall() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null; // This browser stores nothing
  }
}

export function keep(work) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...work, place: PLACE }));
    stored = true;
  } catch {
    stored = false;
  }
}

// Hand over what was left in this report before its model was edited. `adopt` must keep it.
export function takeOver(adopt) {
  let earlier;
  try {
    earlier = Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX) && key !== KEY)
      .map(([key, value]) => ({ key, ...JSON.parse(value) }))
      .filter(({ place }) => place === PLACE);
  } catch {
    return; // This browser stores nothing
  }
  if (earlier.length) adopt(earlier);
  if (stored) for (const { key } of earlier) localStorage.removeItem(key);
}

// Follow the same report in another tab, and warn before work is lost.
export function guard(reload, isSaved) {
  addEventListener("storage", ({ key }) => key === KEY && reload());
  addEventListener(
    "beforeunload",
    (event) => stored === false && !isSaved() && event.preventDefault(),
  );
}

// `log` has the words for each thing that was done.
export function drawBar(noun, log, saved) {
  byId("corrections").hidden = !log.length;
  const standing = saved
    ? "saved to a file"
    : stored === false
      ? "not saved, and lost if you leave"
      : "not yet saved to a file";
  byId("tally").textContent = `${counted(log.length, noun)}, ${standing}`;
  fill(
    byId("log"),
    log.map((words) => h("li", {}, words)),
  );
}

// A browser renames a download whose name is taken, and does not tell the page. So none is.
function fileName(stem) {
  const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  return `${stem}-${local.toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}.json`;
}

export function saveFile(stem, content, { purpose, folder, inPython }) {
  const name = fileName(stem);
  download(name, JSON.stringify(content, null, 1), "application/json");
  ask({
    title: `Saved as ${name}`,
    note: [
      `${purpose}, run this, or send the file to whoever made the report:`,
      h("code", {}, `textcluster edit ${folder} ${name}`),
      `Put the folder that holds this report in place of “${folder}”, and give the path of the saved file. In Python, use ${inPython}.`,
    ],
  });
}
