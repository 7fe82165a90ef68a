// The samples of a timeline, by thread and in the order of time.

import { PackedNumbers } from "./packed.js";

/**
 * @typedef {object} TimelineData See stacks.h.
 * @property {number} keptFrom No sample after this time was dropped.
 * @property {string} events
 */

/** @typedef {{ from: number, to: number }} Stretch Seconds since the run's start. */

/** A sample stands for the seconds before the moment when it was taken. */
export class Track {
  /** @param {PackedNumbers} numbers */
  constructor(numbers) {
    this.thread = numbers.next();
    const count = numbers.next();
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.weights = new Int32Array(count);
    let microseconds = 0;
    for (let event = 0; event < count; event++) {
      microseconds += numbers.next();
      this.ends[event] = microseconds / 1e6;
      this.starts[event] = (microseconds - numbers.next()) / 1e6;
      this.weights[event] = numbers.next();
    }
  }

  /**
   * The first sample that reaches into `stretch`, and the one after the last.
   * @param {Stretch} stretch
   */
  within({ from, to }) {
    const next = countUpTo(this.ends, to);
    return [countUpTo(this.ends, from), next + Number(this.starts[next] < to)];
  }

  /**
   * Add to `seconds`, which is by weight, what lies within `stretch`.
   * @param {Stretch} stretch
   * @param {Float64Array} seconds
   */
  addTime(stretch, seconds) {
    const { starts, ends, weights } = this;
    const [first, end] = this.within(stretch);
    for (let event = first; event < end; event++) {
      seconds[weights[event]]
        += Math.min(ends[event], stretch.to) - Math.max(starts[event], stretch.from);
    }
  }
}

/**
 * How many of some ascending numbers are at most `limit`.
 * @param {ArrayLike<number>} numbers
 * @param {number} limit
 */
export function countUpTo(numbers, limit) {
  let low = 0;
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** @param {TimelineData} data */
export function decodeTimeline({ events, keptFrom }) {
  const numbers = new PackedNumbers(events);
  const tracks = numbers.list(() => new Track(numbers));
  const first = tracks.reduce((least, { starts }) => Math.min(least, starts[0]), 1e99);
  const to = tracks.reduce((most, { ends }) => Math.max(most, ends[ends.length - 1]), 0);
  const whole = { from: Math.max(first, keptFrom), to };
  return whole.from < to ? { tracks, whole, hasDropped: keptFrom > 0 } : null;
}
