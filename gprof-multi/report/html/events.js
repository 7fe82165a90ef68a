// The samples of a timeline, by thread and in the order of time.

import { PackedNumbers } from "./packed.js";

/**
 * @typedef {object} TimelineData See stacks.h.
 * @property {number} keptFrom No sample after this time was dropped.
 * @property {string} events
 */

/** @typedef {{ from: number, to: number }} Stretch Seconds since the run's start. */

/**
 * A sample stands for the seconds before the moment when it was taken.  Samples
 * can overlap: a thread may have waited for a core amid the CPU time of one.
 */
export class Track {
  /** @param {PackedNumbers} numbers */
  constructor(numbers) {
    this.thread = numbers.next();
    const count = numbers.next();
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.weights = new Int32Array(count);
    /** The most by which a sample starts before the previous one ends. */
    this.overlap = 0;
    let microseconds = 0;
    for (let event = 0; event < count; event++) {
      const step = numbers.next();
      const length = numbers.next();
      microseconds += step;
      this.overlap = Math.max(this.overlap, event && (length - step) / 1e6);
      this.ends[event] = microseconds / 1e6;
      this.starts[event] = (microseconds - length) / 1e6;
      this.weights[event] = numbers.next();
    }
  }

  /**
   * The first sample that reaches into `stretch`, and the one after the last.
   * @param {Stretch} stretch
   */
  within({ from, to }) {
    const first = countUpTo(this.ends, from);
    let end = Math.min(countUpTo(this.ends, to + this.overlap) + 1, this.ends.length);
    while (end > first && this.starts[end - 1] >= to) {
      end--;
    }
    return [first, end];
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
      seconds[weights[event]] += Math.max(
        Math.min(ends[event], stretch.to) - Math.max(starts[event], stretch.from), 0);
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
