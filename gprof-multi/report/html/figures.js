// The times of the selection: the whole run, or some threads, or a stretch.

import { mostCallsFirst } from "./profile.js";
import { NONE } from "./stacks.js";

/** @import { Stretch } from "./events.js" */
/** @import { ArcData, Profile, ProfileFunction } from "./profile.js" */
/** @import { Scope } from "./scope.js" */
/** @import { StackTree } from "./stacks.js" */

/**
 * Each array has seconds, by the index of a weight, function or object.
 * @typedef {object} Figures
 * @property {boolean} isWholeRun Calls are known only for the whole run.
 * @property {number} seconds
 * @property {Float64Array} weights
 * @property {Float64Array} weightsOfAll Of all threads, in the same stretch.
 * @property {StackTree} stacks
 * @property {Float64Array | null} nodeTotal Null if the figures are those that
 *   came with the profile, and were not worked out from the stacks.
 * @property {Float64Array} functionSelf
 * @property {Float64Array} functionTotal
 * @property {Float64Array} objectSelf
 * @property {Float64Array} objectTotal
 */

/**
 * @typedef {object} Neighbour A caller or a callee, with the figures of the arc.
 * @property {ProfileFunction} fn
 * @property {number} seconds
 * @property {string | null} calls
 */

/**
 * @param {Profile} profile
 * @param {Stretch | null} stretch
 */
export function weightsWithin({ timeline, newWeights }, stretch) {
  if (!stretch || !timeline) {
    return newWeights;
  }
  const seconds = new Float64Array(newWeights.length);
  for (const track of timeline.tracks) {
    track.addTime(stretch, seconds);
  }
  return seconds;
}

/**
 * @param {Profile} profile
 * @param {StackTree} stacks
 * @param {Float64Array} weightsOfAll
 * @param {Scope | null} scope
 * @returns {Figures}
 */
export function figuresOf(profile, stacks, weightsOfAll, scope) {
  const { functions, objects } = profile;
  const isWholeRun = !scope && weightsOfAll === profile.newWeights;
  const weights = !scope ? weightsOfAll : weightsOfAll.map(
    (seconds, at) => (scope.threads.has(profile.weights[at].thread) ? seconds : 0));
  const selection = { isWholeRun, weights, weightsOfAll };
  // The tables of a diff must agree with its changes, which have inlined functions.
  const isAsGiven = stacks === profile.stacks || !profile.hasAllStacks || profile.diff;
  if (!isWholeRun || !isAsGiven) {
    return { ...selection, ...sumStacks(profile, stacks, weights) };
  }
  return {
    ...selection,
    seconds: profile.run.seconds,
    stacks: profile.stacks,
    nodeTotal: null,
    functionSelf: Float64Array.from(functions, (fn) => fn.self),
    functionTotal: Float64Array.from(functions, (fn) => fn.total),
    objectSelf: Float64Array.from(objects, (object) => object.self),
    objectTotal: Float64Array.from(objects, (object) => object.total),
  };
}

/**
 * @param {Profile} profile
 * @param {StackTree} stacks
 * @param {Float64Array} weights
 */
function sumStacks({ functions, objects }, stacks, weights) {
  const owners = Int32Array.from(functions, (fn) => fn.object.index);
  const functionSelf = new Float64Array(functions.length);
  const objectSelf = new Float64Array(objects.length);
  for (let weight = 0; weight < weights.length; weight++) {
    const fn = stacks.functions[stacks.nodeOfWeight[weight]];
    functionSelf[fn] += weights[weight];
    objectSelf[owners[fn]] += weights[weight];
  }
  const nodeTotal = stacks.timeUnder(weights);
  return {
    seconds: nodeTotal[0], stacks, nodeTotal, functionSelf, objectSelf,
    functionTotal: stacks.sumOnce(
      nodeTotal, functions.length, (node) => stacks.functions[node]),
    objectTotal: stacks.sumOnce(
      nodeTotal, objects.length, (node) => owners[stacks.functions[node]]),
  };
}

/**
 * The callers or the callees of `fn` in the selection, most calls first.
 * @param {Profile} profile
 * @param {Figures} figures
 * @param {ProfileFunction} fn
 * @param {"caller" | "callee"} side
 */
export function neighboursOf(profile, { stacks, nodeTotal, isWholeRun }, fn, side) {
  if (!nodeTotal) {
    return neighboursOnArcs(profile, profile.arcs, fn, side);
  }
  const { functions, parents } = stacks;
  const sums = stacks.sumOnce(nodeTotal, profile.functions.length, (node) => {
    const near = functions[side === "caller" ? node : parents[node]];
    return near === fn.index ? functions[side === "caller" ? parents[node] : node] : NONE;
  });
  /** @type {ArcData[]} */
  const arcs = isWholeRun ? profile.realArcs.slice() : [];
  sums.forEach((seconds, far) => {
    if (seconds > 0) {
      const [caller, callee] = side === "caller" ? [far, fn.index] : [fn.index, far];
      arcs.push([caller, callee, null, seconds]);
    }
  });
  return neighboursOnArcs(profile, arcs, fn, side);
}

/**
 * @param {Profile} profile
 * @param {ArcData[]} arcs Those between the same two functions are summed.
 * @param {ProfileFunction} fn
 * @param {"caller" | "callee"} side
 */
export function neighboursOnArcs({ functions }, arcs, fn, side) {
  const [near, far] = side === "caller" ? [1, 0] : [0, 1];
  /** @type {Map<number, Neighbour>} */
  const found = new Map();
  for (const arc of arcs.filter((it) => it[near] === fn.index)) {
    const [,, calls, seconds] = arc;
    const index = Number(arc[far]);
    const sum = found.get(index) ?? { fn: functions[index], seconds: 0, calls: null };
    found.set(index, sum);
    sum.seconds += seconds;
    if (calls !== null) {
      sum.calls = String(BigInt(sum.calls ?? 0) + BigInt(calls));
    }
  }
  return [...found.values()].sort(mostCallsFirst);
}

/**
 * The weights of the stacks that hold a function, or any of several.
 * @param {StackTree} stacks
 * @param {Float64Array} weights
 * @param {number | Uint8Array} chosen An index, or a mark for each function.
 */
export function weightsHolding(stacks, weights, chosen) {
  return stacks.keepMarked(weights, stacks.markUnder(
    typeof chosen === "number" ? stacks.outermostOf(chosen) : stacks.outermost(chosen)));
}

/** @param {Float64Array} numbers */
export function sumOf(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0);
}
