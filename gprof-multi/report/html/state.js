// What follows from the reader's choices.  An address may have been edited, or
// made for another profile, so a choice that means nothing here is ignored.
//
//   threads   a process, a rank or threads; see scope.js
//   time      a stretch of the timeline, as FROM-TO in seconds
//   search    text that the functions' names must hold
//   object    the key of the only object wanted
//   function  the key of the selected function
//   focus     the key of the function whose frames are merged
//   down, up  the paths that the flame graph is zoomed to; see graph.js
//   inverted, inlined, widths   the flame graph's switches
//   table, detail, figure, sort-TABLE, theme   what else is shown, and how

import { figuresOf, weightsWithin } from "./figures.js";
import { scopesOf } from "./scope.js";
import { matchFunctions } from "./search.js";

/** @import { Stretch } from "./events.js" */
/** @import { Figures } from "./figures.js" */
/** @import { Profile, ProfileFunction } from "./profile.js" */
/** @import { Choices, Store } from "./store.js" */

/** @typedef {ReturnType<ReturnType<typeof stateDeriver>>} State */

/**
 * Skip `compute` while its arguments stay the same.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function remembering(compute) {
  /** @type {{ values: Arguments, result: Result } | undefined} */
  let last;
  return (...values) => {
    if (!last || values.some((value, at) => value !== last?.values[at])) {
      last = { values, result: compute(...values) };
    }
    return last.result;
  };
}

/** @param {Profile} profile */
export function stateDeriver(profile) {
  const { stacks: allStacks, inlinedFunctions } = profile;
  const scopes = scopesOf(profile);
  const realStacks = remembering(
    () => (inlinedFunctions.size > 0 ? allStacks.withoutInlined() : allStacks));
  const stretchOf = remembering(parseStretch);
  const weightsOf = remembering(weightsWithin);
  const figuresFor = remembering(figuresOf);
  const matchesOf = remembering(matchFunctions);
  const hottestOf = remembering(hottestFunction);
  /** @param {string | undefined} key */
  const withKey = (key) => profile.functions.find((fn) => fn.key === key) ?? null;

  return (/** @type {Choices} */ choices) => {
    const scope = scopes.find(({ key }) => key === choices.threads) ?? null;
    const stretch = stretchOf(profile, choices.draft || choices.time || "");
    const stacks = choices.inlined === "no" ? realStacks() : allStacks;
    const figures = figuresFor(profile, stacks, weightsOf(profile, stretch), scope);
    const query = (choices.search ?? "").trim().toLowerCase();
    const chosenObject = profile.objects.find(({ key }) => key === choices.object);
    const focused = withKey(choices.focus);
    return {
      scopes, scope, stretch, stacks, realStacks, figures, query, focused,
      chosenObject: chosenObject ?? null,
      /** By function, whether it agrees with the search and the object. */
      matches: matchesOf(profile, query, chosenObject),
      selected: withKey(choices.function) ?? focused ?? hottestOf(profile, figures),
    };
  };
}

/**
 * @param {Profile} profile
 * @param {string} text
 * @returns {Stretch | null}
 */
export function parseStretch({ timeline }, text) {
  const [from, to] = text.split("-").map(Number);
  const stretch = timeline && {
    from: Math.max(from, timeline.whole.from), to: Math.min(to, timeline.whole.to),
  };
  return stretch && stretch.from < stretch.to ? stretch : null;
}

/**
 * What is selected until the reader selects something.
 * @param {Profile} profile
 * @param {Figures} figures
 * @returns {ProfileFunction | null}
 */
function hottestFunction({ listedFunctions, functions, diff }, figures) {
  const changed = figures.isWholeRun ? diff?.functionChanges[0] : undefined;
  const { functionSelf } = figures;
  /** @param {ProfileFunction} fn A row such as <unsampled> has nothing to look into. */
  const heatOf = ({ index, object }) => (object.isPseudo ? 0 : functionSelf[index]);
  return changed ? functions[changed.index] : listedFunctions.reduce(
    (best, fn) => (heatOf(fn) > heatOf(best) ? fn : best), listedFunctions[0] ?? null);
}

/**
 * The choices that merge the frames of `fn`, or with null end that.
 * @param {ProfileFunction | null} fn
 * @returns {Choices}
 */
export function focusOn(fn) {
  return { focus: fn?.key, down: "", up: "", ...fn ? { function: fn.key } : {} };
}

/**
 * Select a function from a table.  If there is a focus, it moves along.
 * @param {Store} store
 * @param {ProfileFunction} fn
 */
export function selectFunction(store, fn) {
  store.go(store.state.focused ? focusOn(fn) : { function: fn.key });
}
