// The search box, and which functions agree with it.

import { byId, onKeys } from "./dom.js";
import { focusOn } from "./state.js";

/** @import { Profile, ProfileFunction, ProfileObject } from "./profile.js" */
/** @import { Store } from "./store.js" */

/** @type {{ name?: string[], wholeName?: string[] }} By function, in lower case. */
const searchedTexts = {};

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function offerSearch(profile, store) {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("input", () => store.go({ search: box.value }, "typing"));
  store.watch(["search"], () => {
    if (box.value !== (store.choices.search ?? "")) {
      box.value = store.choices.search ?? "";
    }
  });
  onKeys(document.body, { "/": () => box.select() });
  box.addEventListener("keydown", (event) => {
    // A second "/" is meant as the shortcut, and must not replace the search.
    const isWhole = box.selectionStart === 0 && box.selectionEnd === box.value.length;
    if (event.key === "/" && isWhole) {
      event.preventDefault();
    }
  });
  onKeys(box, {
    Enter: () => {
      const fn = bestMatch(profile, store);
      const hasTime = fn && profile.stacks.sites.some((site) => site.fn === fn.index);
      if (fn) {
        store.go(hasTime ? focusOn(fn) : { ...focusOn(null), function: fn.key });
      }
    },
    ArrowDown: () => /** @type {HTMLElement | null} */ (
      document.querySelector("#table-panel .pane:not([hidden]) [tabindex='0']"))?.focus(),
  });
}

/**
 * The function with just the name that was typed, or else the hottest match.
 * @param {Profile} profile
 * @param {Store} store
 */
function bestMatch({ functions }, { state: { matches, query, figures } }) {
  const { functionSelf: self, functionTotal: total } = figures;
  const found = functions.filter(({ index }) => matches?.[index]
    && (figures.isWholeRun || total[index] > 0));
  /** @param {ProfileFunction} fn */
  const isExact = ({ name, label, object }) => Number(
    [name, label, `${name}@${object.label}`].some((it) => it.toLowerCase() === query));
  return found.sort((a, b) => isExact(b) - isExact(a)
    || self[b.index] - self[a.index] || total[b.index] - total[a.index])[0];
}

/**
 * Whole names are searched only if no short one matches: a word such as
 * "string" is among the parameters of half the functions of a C++ program.
 * @param {Profile} profile
 * @param {string} query In lower case.
 * @param {ProfileObject | undefined} object
 */
export function matchFunctions({ functions }, query, object) {
  if (!query && !object) {
    return null;
  }
  /** @param {"name" | "wholeName"} name */
  const matchesIn = (name) => {
    const texts = searchedTexts[name] ??= functions.map(
      (fn) => `${fn.label}\n${fn[name]}@${fn.object.label}`.toLowerCase());
    return new Uint8Array(functions.length).map((_, index) => Number(
      (!object || functions[index].object === object) && texts[index].includes(query)));
  };
  const matches = matchesIn("name");
  return matches.includes(1) ? matches : matchesIn("wholeName");
}
