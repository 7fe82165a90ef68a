// Which halves the flame graph shows, and how far each is zoomed.
//
// The choices "down" and "up" are paths of functions from the root, towards
// callees and towards callers.  Each zooms its own half, and keeps the other
// half to the stacks that it leads to.  That is how inverting keeps the zoom.

import { sumOf, weightsHolding } from "./figures.js";
import { CalleeHalf, CallerHalf } from "./frames.js";
import { NONE } from "./stacks.js";
import { remembering } from "./state.js";

/** @import { Frame, Half, HalfSource } from "./frames.js" */
/** @import { Profile } from "./profile.js" */
/** @import { StackTree } from "./stacks.js" */
/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Pane One half, as it is laid out.
 * @property {Frame} zoom The frame that fills the width.
 * @property {1 | -1} direction Whether its rows go down or up the screen.
 * @property {number} reach How many rows it has.
 */

/** @typedef {ReturnType<typeof buildGraph>} Graph */

const comparedStacks = remembering(
  (/** @type {Profile} */ { functions }, /** @type {StackTree} */ stacks) => (
    stacks.withFunctions((fn) => functions[fn].comparedAs)));

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function buildGraph(profile, store) {
  const { down = "", up = "", inverted } = store.choices;
  const source = sourceOf(profile, store);
  const { stacks, focus } = source;
  const outermost = focus === NONE ? [] : stacks.outermostOf(focus);
  /** @type {(from: HalfSource) => Frame} */
  const zoomDown = (from) => followPath(profile, new CalleeHalf(from), down);
  /** @type {(from: HalfSource) => Frame} */
  const zoomUp = (from) => followPath(profile, new CallerHalf(from, outermost), up);
  const showsCallees = focus !== NONE || !inverted;
  const showsCallers = focus !== NONE || !showsCallees;
  const keptUp = showsCallees && up ? zoomUp(source) : null;
  const keptDown = showsCallers && down ? zoomDown(source) : null;

  /** @type {Pane[]} The one that goes down comes first. */
  const panes = [
    ...showsCallees ? [zoomDown(keptTo(source, keptUp))] : [],
    ...showsCallers ? [zoomUp(keptTo(source, keptDown))] : [],
  ].map((zoom, at) => ({ zoom, direction: at ? -1 : 1, reach: zoom.half.reach(zoom) }));
  const kept = focus === NONE ? keptUp ?? keptDown : null;
  const rootRow = panes[1] ? panes[1].reach - 1 : 0;
  return {
    panes,
    rootRow,
    rows: rootRow + panes[0].reach,
    /** The zoom of the half that is not shown. */
    kept: kept?.parent ? kept : null,
    isCompared: source.otherWeights !== null,
    hasOldWidths: source.weights === profile.oldWeights,
  };
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {HalfSource}
 */
function sourceOf(profile, { state: { figures, focused, ...state }, choices }) {
  const { diff, newWeights, oldWeights } = profile;
  if (!diff || !figures.isWholeRun || sumOf(oldWeights) === 0) {
    const focus = focused?.index ?? NONE;
    return { stacks: state.stacks, weights: figures.weights, otherWeights: null, focus };
  }
  const stacks = diff.unnamed.length > 0
    ? comparedStacks(profile, state.stacks) : state.stacks;
  const focus = focused?.comparedAs ?? NONE;
  const isGone = 0 === sumOf(focus === NONE
    ? newWeights : weightsHolding(stacks, newWeights, focus));
  return choices.widths === "old" || isGone
    ? { stacks, focus, weights: oldWeights, otherWeights: newWeights }
    : { stacks, focus, weights: newWeights, otherWeights: oldWeights };
}

/**
 * @param {HalfSource} source
 * @param {Frame | null} frame
 * @returns {HalfSource}
 */
function keptTo(source, frame) {
  if (!frame) {
    return source;
  }
  const { stacks, weights, otherWeights } = source;
  const marks = frame.half.stacksOf(frame);
  return {
    ...source,
    weights: stacks.keepMarked(weights, marks),
    otherWeights: otherWeights && stacks.keepMarked(otherWeights, marks),
  };
}

/** @param {Frame} frame */
export function pathTo(frame) {
  const steps = [];
  for (let at = frame; at.parent; at = at.parent) {
    steps.push(at.fn.toString(36));
  }
  return steps.reverse().join(".");
}

/**
 * Go as far as the selection has the path.  Inlined frames may have been
 * switched on or off since it was made.
 * @param {Profile} profile
 * @param {Half} half
 * @param {string} path
 */
function followPath(profile, half, path) {
  let frame = half.root;
  for (const step of path ? path.split(".") : []) {
    const fn = parseInt(step, 36);
    const candidates = [...frame.children];
    for (let at = 0; at < candidates.length && candidates[at].fn !== fn; at++) {
      if (candidates[at].isInlined) {
        candidates.push(...candidates[at].children);
      }
    }
    const next = candidates.find((child) => child.fn === fn);
    if (!next && !profile.inlinedFunctions.has(fn)) {
      break;
    }
    frame = next ?? frame;
  }
  return frame;
}
