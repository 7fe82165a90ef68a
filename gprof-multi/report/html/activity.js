// What a thread was doing: running its own code, in the kernel, or waiting.

import { swatch } from "./cells.js";
import { span } from "./dom.js";
import { formatShare } from "./format.js";

/** @import { Profile } from "./profile.js" */

/** The numbers of `enum time_state` in model/run.h. */
const SYSTEM_CALL = 1;
const PAGE_FAULT = 2;
const OTHER_KERNEL = 3;
export const FIRST_WAITING = 4;
export const ACTIVITY_COUNT = 6;

const KERNEL_CAUSES = {
  "system calls": SYSTEM_CALL, "page faults": PAGE_FAULT, other: OTHER_KERNEL,
};

export const KERNEL_TIME = {
  title: "Kernel",
  hint: "In system calls and page faults",
  colour: "--kernel",
  activities: [SYSTEM_CALL, PAGE_FAULT, OTHER_KERNEL],
};

export const KINDS_OF_TIME = [
  { title: "Running", hint: "In user space", colour: "--running", activities: [0] },
  KERNEL_TIME,
  { title: "Runnable", hint: "Awaiting a core", colour: "--runnable", activities: [4] },
  { title: "Blocked", hint: "Asleep or waiting", colour: "--blocked", activities: [5] },
];

/** @typedef {typeof KERNEL_TIME} KindOfTime */

/**
 * The kinds that the profile's clock can see.
 * @param {Profile} profile
 */
export function kindsOfTime({ run }) {
  return KINDS_OF_TIME.slice(0, !run.quality ? 0 : run.quality.clock === "wall" ? 4 : 2);
}

/**
 * Seconds by activity.
 * @param {Profile} profile
 * @param {Float64Array} weights
 */
export function timeByActivity(profile, weights) {
  const seconds = new Float64Array(ACTIVITY_COUNT);
  profile.weights.forEach(({ activity }, at) => {
    seconds[activity] += weights[at];
  });
  return seconds;
}

/**
 * @param {KindOfTime} kind
 * @param {Float64Array} byActivity
 */
export function timeOfKind({ activities }, byActivity) {
  return activities.reduce((sum, activity) => sum + byActivity[activity], 0);
}

/**
 * For each kind of time its share, and for the kernel's the causes that are known.
 * @param {Profile} profile
 * @param {Float64Array} weights
 */
export function sharesOfTime(profile, weights) {
  const seconds = timeByActivity(profile, weights);
  const whole = seconds.reduce((sum, part) => sum + part, 0);
  const hasCauses = seconds[SYSTEM_CALL] + seconds[PAGE_FAULT] > 0;
  const causes = Object.entries(KERNEL_CAUSES)
    .filter(([, activity]) => hasCauses && seconds[activity] > 0)
    .map(([cause, activity]) => `${cause} ${formatShare(seconds[activity], whole)}`);
  return whole === 0 ? [] : kindsOfTime(profile).map((kind) => ({
    ...kind,
    isAny: timeOfKind(kind, seconds) > 0,
    share: formatShare(timeOfKind(kind, seconds), whole),
    causes: kind === KERNEL_TIME && causes.length > 0 ? ` (${causes.join(", ")})` : "",
  }));
}

/**
 * The same in one line, without the kinds that have no time.
 * @param {Profile} profile
 * @param {Float64Array} weights
 */
export function activityLine(profile, weights) {
  return span("activities", ...sharesOfTime(profile, weights)
    .filter(({ isAny }) => isAny)
    .map(({ title, colour, share, causes }) => span(
      "", swatch({ colour }), `${title} ${share}`, span("muted", causes), " ")));
}
