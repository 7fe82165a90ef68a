// The frames of a flame graph.  A frame's children are worked out when they
// are first wanted: the whole inverted tree would have a frame for each level
// of each stack, of which a screen shows a few thousand.
//
// A flame graph is made of one or two halves.  One half leads from its root to
// callees, and the other to callers.  The root of both is either all stacks, or
// the focus: a function whose frames are merged.

import { NONE } from "./stacks.js";

/** @import { StackTree } from "./stacks.js" */

export class Frame {
  /**
   * @param {Half} half
   * @param {number} fn The function's index; NONE for the root of all stacks.
   * @param {Frame | null} parent
   */
  constructor(half, fn, parent) {
    this.half = half;
    this.fn = fn;
    this.parent = parent;
    /** @type {number} */
    this.row = parent ? parent.row + 1 : 0;
    /** Whether its function is inlined in all of its stacks. */
    this.isInlined = fn !== NONE;
    this.seconds = 0;
    /** In a diff, the time that it has in the other profile. */
    this.otherSeconds = 0;
    /** The seconds that lie to its left. */
    this.start = 0;
    /** @type {number[]} The nodes whose time it has. */
    this.origins = [];
    /** @type {number[]} Among callers, the node of the next row for each origin. */
    this.above = [];
    /** @type {Frame[] | null} */
    this.knownChildren = null;
  }

  /**
   * @param {number} origin
   * @param {number} node The one on the origin's stack that this frame shows.
   */
  add(origin, node = origin) {
    const { timeAt, otherTimeAt, stacks } = this.half;
    const seconds = timeAt(origin);
    const other = otherTimeAt ? otherTimeAt(origin) : 0;
    if (seconds > 0 || other > 0) {
      this.seconds += seconds;
      this.otherSeconds += other;
      this.origins.push(origin);
      this.above.push(this.fn === NONE ? node : stacks.parents[node]);
      this.isInlined &&= stacks.sites[stacks.siteOf[node]].isInlined;
    }
  }

  /** @returns {Frame[]} The widest first. */
  get children() {
    if (!this.knownChildren) {
      /** @type {Map<number, Frame>} */
      const byFunction = new Map();
      this.half.split(this, (fn) => {
        const child = byFunction.get(fn) ?? new Frame(this.half, fn, this);
        byFunction.set(fn, child);
        return child;
      });
      this.knownChildren = [...byFunction.values()]
        .filter(({ seconds }) => seconds > 0)
        .sort((a, b) => b.seconds - a.seconds || a.fn - b.fn);
      let end = this.start;
      for (const child of this.knownChildren) {
        child.start = end;
        end += child.seconds;
      }
    }
    return this.knownChildren;
  }

  /**
   * @param {number} step
   * @returns {Frame | undefined}
   */
  sibling(step) {
    const all = this.parent?.children;
    return all?.[all.indexOf(this) + step];
  }
}

/** @typedef {CalleeHalf | CallerHalf} Half */

/**
 * @typedef {object} HalfSource
 * @property {StackTree} stacks
 * @property {Float64Array} weights They give the widths.
 * @property {Float64Array | null} otherWeights
 * @property {number} focus A function, or NONE.
 */

/**
 * Under each frame, what it calls.  A stack that holds the focus several times
 * starts at the last of them, so the gap under the root is the self time.
 */
export class CalleeHalf {
  /** @param {HalfSource} source */
  constructor({ stacks, weights, otherWeights, focus }) {
    this.choice = "down";
    this.stacks = stacks;
    this.weights = weights;
    this.focus = focus;
    this.timeAt = stacks.timeFinder(weights, focus);
    this.otherTimeAt = otherWeights && stacks.timeFinder(otherWeights, focus);
    /** @type {Frame} */
    this.root = new Frame(this, focus, null);
    const { functions } = stacks;
    for (let node = functions.indexOf(focus); node >= 0;) {
      this.root.add(node);
      node = focus === NONE ? NONE : functions.indexOf(focus, node + 1);
    }
  }

  /**
   * @param {Frame} frame
   * @param {(fn: number) => Frame} childFor
   */
  split({ origins }, childFor) {
    const { functions, ends } = this.stacks;
    for (const origin of origins) {
      for (let node = origin + 1; node < ends[origin]; node = ends[node]) {
        if (functions[node] !== this.focus) {
          childFor(functions[node]).add(node);
        }
      }
    }
  }

  /**
   * By node, whether the stack that ends there passes through `frame`.
   * @param {Frame} frame
   */
  stacksOf({ origins }) {
    const { functions, parents, size } = this.stacks;
    if (this.focus === NONE) {
      return this.stacks.markUnder(origins);
    }
    const marks = new Uint8Array(size);
    for (const origin of origins) {
      marks[origin] = 1;
    }
    for (let node = 1; node < size; node++) {
      marks[node] |= functions[node] === this.focus ? 0 : marks[parents[node]];
    }
    return marks;
  }

  /**
   * How many rows the deepest stack through `frame` takes.
   * @param {Frame} frame
   */
  reach({ origins, row }) {
    const { functions, ends, depths, nodeOfWeight } = this.stacks;
    const { timeAt, focus, weights } = this;
    if (focus === NONE) {
      // There are far fewer stacks than nodes.
      const marks = this.stacks.markUnder(origins);
      return 1 + nodeOfWeight.reduce((most, node, at) => (
        weights[at] > 0 && marks[node] ? Math.max(most, depths[node]) : most), row);
    }
    let deepest = 0;
    for (const origin of origins) {
      for (let node = origin + 1; node < ends[origin]; node++) {
        if (timeAt(node) === 0 || functions[node] === focus) {
          node = ends[node] - 1;
        } else if (depths[node] - depths[origin] > deepest) {
          deepest = depths[node] - depths[origin];
        }
      }
    }
    return row + 1 + deepest;
  }

  /**
   * @param {Uint8Array} matches By function.
   * @returns {(frame: Frame) => number} The time in which a frame, or one
   *   beyond it, matches.
   */
  matchedTime(matches) {
    const { functions, ends } = this.stacks;
    const { timeAt, focus } = this;
    return ({ origins }) => {
      let seconds = 0;
      for (const origin of origins) {
        for (let node = origin; node < ends[origin]; node++) {
          const isBeyondReach = node !== origin && functions[node] === focus;
          if (isBeyondReach || matches[functions[node]] === 1) {
            seconds += isBeyondReach ? 0 : timeAt(node);
            node = ends[node] - 1;
          }
        }
      }
      return seconds;
    };
  }
}

/**
 * Beyond each frame, its callers.  The first row has the functions that were
 * running, or the callers of the first frame of the focus in each stack.
 */
export class CallerHalf {
  /**
   * @param {HalfSource} source
   * @param {number[]} outermost The first nodes of the focus.
   */
  constructor({ stacks, weights, otherWeights, focus }, outermost) {
    /** @param {Float64Array} seconds */
    const finderOf = (seconds) => {
      const own = focus === NONE ? stacks.ownTime(seconds) : null;
      return own ? (/** @type {number} */ node) => own[node] : stacks.timeFinder(seconds);
    };
    this.choice = "up";
    this.stacks = stacks;
    this.weights = weights;
    this.focus = focus;
    this.timeAt = finderOf(weights);
    this.otherTimeAt = otherWeights && finderOf(otherWeights);
    /** @type {Frame} */
    this.root = new Frame(this, focus, null);
    for (const node of focus === NONE ? new Set(stacks.nodeOfWeight) : outermost) {
      this.root.add(node);
    }
  }

  /**
   * @param {Frame} frame
   * @param {(fn: number) => Frame} childFor
   */
  split({ origins, above }, childFor) {
    const { functions } = this.stacks;
    above.forEach((node, at) => {
      if (node !== 0) {
        childFor(functions[node]).add(origins[at], node);
      }
    });
  }

  /** @param {Frame} frame */
  stacksOf({ origins }) {
    if (this.focus !== NONE) {
      return this.stacks.markUnder(origins);
    }
    const marks = new Uint8Array(this.stacks.size);
    for (const origin of origins) {
      marks[origin] = 1;
    }
    return marks;
  }

  /** @param {Frame} frame */
  reach({ origins, above, row }) {
    const { depths } = this.stacks;
    return row + 1 + above.reduce((most, node, at) => (
      this.timeAt(origins[at]) > 0 ? Math.max(most, depths[node]) : most), 0);
  }

  /**
   * @param {Uint8Array} matches
   * @returns {(frame: Frame) => number}
   */
  matchedTime(matches) {
    const isUnderMatch = this.stacks.markUnder(this.stacks.outermost(matches));
    return ({ fn, seconds, origins, above }) => (matches[fn] ? seconds : above.reduce(
      (sum, node, at) => sum + isUnderMatch[node] * this.timeAt(origins[at]), 0));
  }
}

/** What a search passes over, so as to keep up with typing. */
const LEAST_SHARE_SOUGHT = 0.005;
const MOST_ROWS_SOUGHT = 300;

/**
 * The widest frame of a wanted function at or under `top`.
 * @param {Frame} top
 * @param {(fn: number) => boolean} isWanted
 */
export function widestFrame(top, isWanted) {
  /** @type {Frame | null} */
  let widest = null;
  let least = top.seconds * LEAST_SHARE_SOUGHT;
  const pending = [top];
  for (const frame of pending) {
    if (frame.seconds > least && isWanted(frame.fn)) {
      widest = frame;
      least = frame.seconds;
    } else if (frame.seconds > least && frame.row < top.row + MOST_ROWS_SOUGHT) {
      pending.push(...frame.children.filter(({ seconds }) => seconds > least));
    }
  }
  return widest;
}
