// The address says what is picked, so that a link can point at it and the Back button works.
import { byId } from "#dom";

export const route = { kind: "all" };

// The head of the pane and its first texts take about 640 pixels.
function bringIntoView() {
  const { top } = byId("pane").getBoundingClientRect();
  if (top < 0 || top > innerHeight - 640) byId("pane").scrollIntoView();
  byId("picked").focus({ preventScroll: true });
}

// Draw what the address picks, now and whenever it names one of these `kinds` of thing.
export function followAddress(kinds, draw) {
  function pick() {
    const [kind, id] = (location.hash.slice(1) || "all").split("-");
    if (!kinds.includes(kind)) return false;
    Object.assign(route, { kind, id: Number(id) });
    draw();
    if (location.hash) bringIntoView();
    return true;
  }
  addEventListener("hashchange", pick);
  addEventListener(
    "click",
    ({ target }) => location.hash && target.closest?.("a")?.hash === location.hash && pick(),
  );
  if (!pick()) draw();
}
