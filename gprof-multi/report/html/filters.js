// The filters that are on, each with a button that undoes it, and Esc.

import { byId, make, onKeys, span } from "./dom.js";
import { formatMoment } from "./format.js";
import { focusOn } from "./state.js";

/** @import { Choices, Store } from "./store.js" */

/** @param {Store} store */
export function offerUndoing(store) {
  const keys = ["search", "focused", "chosenObject", "stretch", "scope"];
  store.watch(keys, () => byId("filters").replaceChildren(
    ...filtersOf(store).reverse().map(({ title, text, undo }) => {
      const button = make(
        "button", { title: `Undo: ${text}`, tabindex: "-1" },
        span("muted", title), " ", span("", text));
      button.addEventListener("click", () => store.go(undo));
      return button;
    })));
  onKeys(document.body, {
    Escape: () => {
      const { down, up, search } = store.choices;
      const isInSearch = search && document.activeElement === byId("search");
      const zoom = (down || up) && !isInSearch ? { down: "", up: "" } : null;
      store.go(zoom ?? filtersOf(store)[0]?.undo ?? {});
    },
  });
}

/**
 * In the order in which Esc undoes them.
 * @param {Store} store
 * @returns {{ title: string, text: string, undo: Choices }[]}
 */
function filtersOf({ choices, state: { focused, chosenObject, stretch, scope } }) {
  /** @param {number} seconds */
  const moment = (seconds) => formatMoment(
    seconds, stretch ? (stretch.to - stretch.from) / 100 : 1);
  const time = stretch && `${moment(stretch.from)} to ${moment(stretch.to)} s`;
  return [
    { title: "Search", text: choices.search, undo: { search: "" } },
    { title: "Focus", text: focused?.label, undo: focusOn(null) },
    { title: "Object", text: chosenObject?.label, undo: { object: "" } },
    { title: "Time", text: time, undo: { time: "" } },
    { title: "Only", text: scope?.text, undo: { threads: "" } },
  ].flatMap(({ text, ...filter }) => (text ? [{ text, ...filter }] : []));
}
