// Numbers as text, the same in every locale.

/**
 * Digits in groups of three.  Calls come as strings, since a count of 64 bits
 * does not fit a number.
 * @param {number | string} count
 */
export function formatCount(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function formatCountOf(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** @param {number} seconds */
export function formatSeconds(seconds) {
  return seconds > 0 && seconds < 0.0005 ? "<0.001" : seconds.toFixed(3);
}

/**
 * Only none is 0.0%, and only all is 100.0%.
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  const percent = whole > 0 ? 100 * part / whole : 0;
  if (percent > 0 && percent < 0.05) {
    return "<0.1%";
  }
  const isNearlyAll = percent >= 99.95 && percent < 100 - 1e-5;
  return isNearlyAll ? ">99.9%" : `${percent.toFixed(1)}%`;
}

const MOST_LISTED = 8;

/** @param {string[]} items */
export function formatList(items) {
  const rest = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(", ")
    + (rest > 0 ? ` and ${formatCount(rest)} more` : "");
}

/**
 * @param {number} seconds
 * @param {number} whole
 */
export function formatTime(seconds, whole) {
  return `${formatSeconds(seconds)} s, ${formatShare(seconds, whole)}`;
}

/**
 * A moment of the timeline, with enough digits to tell `step` seconds apart.
 * @param {number} seconds
 * @param {number} step
 */
export function formatMoment(seconds, step) {
  return seconds.toFixed(Math.min(Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0), 6));
}
