// The flame graph's switches, and the line that says what it shows.

import { swatch } from "./cells.js";
import { byId, onKeys, span } from "./dom.js";
import { sumOf, weightsHolding } from "./figures.js";
import { timeOfFrame } from "./flame-look.js";
import { formatTime } from "./format.js";
import { fitName } from "./names.js";
import { focusOn } from "./state.js";

/** @import { Content } from "./dom.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Store } from "./store.js" */

/** A longer name would push its time out of the heading. */
const NAME_LETTERS = 32;

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function offerFlameControls(profile, store) {
  /** @type {(id: string, key: string, action: () => void) => void} */
  const control = (id, key, action) => {
    const button = byId(id);
    button.addEventListener("click", action);
    onKeys(document.body, { [key]: () => button.hidden || action() });
  };
  control("flame-reset", "z", () => store.go({ down: "", up: "" }));
  control("flame-invert", "i", () => store.toggle("inverted", "yes"));
  control("flame-inlined", "n", () => store.toggle("inlined", "no"));
  control("flame-widths", "o", () => store.toggle("widths", "old"));
  control("detail-focus", "f", () => {
    const { selected, focused } = store.state;
    store.go(focusOn(selected === focused ? null : selected));
  });
  byId("flame-inlined").hidden = profile.inlinedFunctions.size === 0;
  byId("detail-focus").hidden = false;
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @param {Graph} graph
 */
export function showFlameHeading(profile, store, graph) {
  const { choices, state: { figures, focused, matches, stacks } } = store;
  /** @type {(id: string, isOn: boolean) => void} */
  const press = (id, isOn) => byId(id).setAttribute("aria-pressed", String(isOn));
  press("flame-invert", Boolean(choices.inverted));
  press("flame-inlined", choices.inlined !== "no");
  press("flame-widths", graph.hasOldWidths);
  byId("flame-invert").hidden = focused !== null;
  byId("flame-widths").hidden = !graph.isCompared;
  byId("flame-reset").hidden = !choices.down && !choices.up;
  byId("flame-zoom").replaceChildren(...describeGraph(profile, store, graph));
  const seconds = matches && sumOf(weightsHolding(stacks, figures.weights, matches));
  byId("flame-matches").textContent = seconds === null
    ? "" : `Matched: ${formatTime(seconds, figures.seconds)}`;
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @param {Graph} graph
 * @returns {Content[]}
 */
function describeGraph({ functions }, { choices, state }, graph) {
  const { panes, kept } = graph;
  const { zoom } = panes.find((pane) => pane.zoom.parent) ?? panes[0];
  const time = timeOfFrame(graph, zoom, state);
  if (zoom.parent) {
    return [`${fitName(functions[zoom.fn].label, NAME_LETTERS)}: `, ...time];
  }
  if (kept) {
    return [`Only through ${fitName(functions[kept.fn].label, NAME_LETTERS)}: `, ...time];
  }
  if (zoom.seconds === 0) {
    return ["The selection has no time here."];
  }
  if (graph.isCompared) {
    return [
      span("", swatch({ colour: "--grew-3" }), "more time than before "),
      span("", swatch({ colour: "--shrank-3" }), "less"),
    ];
  }
  if (state.focused) {
    return ["Callers are above, and callees below."];
  }
  return [`${choices.inverted ? "Callers" : "Callees"} are below each function.`];
}
