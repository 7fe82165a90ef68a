// What a frame of the flame graph looks like, and what its tip says.

import { activityLine } from "./activity.js";
import { objectName, secondsGrowth } from "./cells.js";
import { make, span } from "./dom.js";
import { formatSeconds, formatTime } from "./format.js";

/** @import { Content } from "./dom.js" */
/** @import { Look } from "./frame-paint.js" */
/** @import { Frame } from "./frames.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Profile, ProfileFunction } from "./profile.js" */
/** @import { State } from "./state.js" */

/** The least changes that get --grew-1, -2 and -3, as shares of the larger time. */
const SHADES_OF_CHANGE = [0.05, 0.2, 0.5];

/**
 * @param {ProfileFunction | undefined} fn Missing for the root of all stacks.
 * @param {boolean} isInlined
 * @param {State} state
 * @returns {Look}
 */
export function lookOfFunction(fn, isInlined, { matches, selected }) {
  return {
    label: fn?.label ?? "all",
    name: fn?.name ?? "all",
    colour: fn?.object.colour ?? "--object-other",
    isInlined,
    isFaded: matches !== null && !(fn && matches[fn.index]),
    isOutlined: fn === selected,
  };
}

/**
 * @param {ProfileFunction} fn
 * @param {boolean} isInlined
 * @returns {Content[]}
 */
export function describeFunction(fn, isInlined) {
  return [
    make("code", {}, fn.name),
    span("", objectName(fn.object), ...isInlined ? [span("muted", ", inlined")] : []),
  ];
}

/**
 * @param {Graph} graph
 * @param {Frame} frame
 */
function beforeAndAfter({ hasOldWidths }, { seconds, otherSeconds }) {
  return hasOldWidths ? [seconds, otherSeconds] : [otherSeconds, seconds];
}

/**
 * @param {Graph} graph
 * @param {Frame} frame
 */
export function colourOfChange(graph, frame) {
  const [before, after] = beforeAndAfter(graph, frame);
  const size = Math.abs(after - before) / Math.max(before, after);
  const shade = SHADES_OF_CHANGE.filter((least) => size >= least).length;
  return shade ? `--${after > before ? "grew" : "shrank"}-${shade}` : "--object-other";
}

/**
 * @param {Graph} graph
 * @param {Frame} frame
 * @param {State} state
 * @returns {Content[]}
 */
export function timeOfFrame(graph, frame, { figures }) {
  if (!graph.isCompared) {
    return [formatTime(frame.seconds, figures.seconds)];
  }
  const [before, after] = beforeAndAfter(graph, frame);
  return [
    `${formatSeconds(before)} \u2192 ${formatSeconds(after)} s `,
    secondsGrowth(after - before),
  ];
}

/**
 * @param {Profile} profile
 * @param {Graph} graph
 * @param {Frame} frame
 * @param {State} state
 */
export function describeFrame(profile, graph, frame, state) {
  const fn = profile.functions[frame.fn];
  const { half } = frame;
  return [
    ...fn ? describeFunction(fn, frame.isInlined) : [make("code", {}, "all")],
    span("", ...timeOfFrame(graph, frame, state)),
    activityLine(profile, half.stacks.keepMarked(half.weights, half.stacksOf(frame))),
  ];
}
