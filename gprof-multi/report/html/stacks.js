// The tree of sampled stacks, and sums over it.  It lives in typed arrays and
// nothing here recurses, for it may have millions of nodes and any depth.
//
// Nodes are numbered depth first, so that those under a node follow it without
// a gap.  Node 0 is the root, and stands for no frame.  Siblings may be of one
// function, since a node is a place in the code; the views merge them.

export const NONE = -1;

/**
 * @typedef {object} Site A place in the code that some stack holds.
 * @property {number} fn
 * @property {boolean} isInlined The frame above it is at the same address.
 * @property {number} file NONE if it is not known.
 * @property {number} line 0 if it is not known.
 * @property {number} address
 */

export class StackTree {
  /**
   * @param {Site[]} sites
   * @param {Int32Array} siteOf By node.
   * @param {Int32Array} parents
   * @param {Int32Array} nodeOfWeight Where the stack of each weight ends.
   */
  constructor(sites, siteOf, parents, nodeOfWeight) {
    this.size = parents.length;
    this.sites = sites;
    this.siteOf = siteOf;
    this.parents = parents;
    this.nodeOfWeight = nodeOfWeight;
    this.functions = lookUp(Int32Array.from(sites, ({ fn }) => fn), siteOf);
    this.functions[0] = NONE;
    /** The first node that is not under each. */
    this.ends = endsOfSubtrees(parents);
  }

  /** The same stacks, in which an inlined frame's time is its caller's. */
  withoutInlined() {
    const siteOf = new Int32Array(this.size);
    const parents = new Int32Array(this.size).fill(NONE);
    const moved = new Int32Array(this.size);
    let size = 1;
    for (let node = 1; node < this.size; node++) {
      moved[node] = moved[this.parents[node]];
      if (!this.sites[this.siteOf[node]].isInlined) {
        siteOf[size] = this.siteOf[node];
        parents[size] = moved[node];
        moved[node] = size++;
      }
    }
    return new StackTree(
      this.sites, siteOf.slice(0, size), parents.slice(0, size),
      lookUp(moved, this.nodeOfWeight));
  }

  /**
   * The same stacks with other functions in them.
   * @param {(fn: number) => number} replace
   */
  withFunctions(replace) {
    const sites = this.sites.map((site) => ({ ...site, fn: replace(site.fn) }));
    return new StackTree(sites, this.siteOf, this.parents, this.nodeOfWeight);
  }

  /**
   * The time of the stack that ends at each node.
   * @param {Float64Array} weights In seconds.
   */
  ownTime(weights) {
    const own = new Float64Array(this.size);
    for (let weight = 0; weight < weights.length; weight++) {
      own[this.nodeOfWeight[weight]] += weights[weight];
    }
    return own;
  }

  /**
   * The time at and under each node.
   * @param {Float64Array} weights
   * @param {number} cut A function whose time is not passed to its callers.
   */
  timeUnder(weights, cut = NONE) {
    const { parents, functions } = this;
    const under = this.ownTime(weights);
    for (let node = this.size - 1; node > 0; node--) {
      if (functions[node] !== cut) {
        under[parents[node]] += under[node];
      }
    }
    return under;
  }

  /**
   * For each key, the time of the stacks that hold it.  A stack counts once,
   * however many of its frames have the key.
   * @param {Float64Array} under From `timeUnder`.
   * @param {number} keyCount
   * @param {(node: number) => number} keyOf May give NONE.
   */
  sumOnce(under, keyCount, keyOf) {
    const sums = new Float64Array(keyCount);
    const countedUpTo = new Int32Array(keyCount);
    for (let node = 1; node < this.size; node++) {
      if (under[node] === 0) {
        node = this.ends[node] - 1;
        continue;
      }
      const key = keyOf(node);
      if (key !== NONE && node >= countedUpTo[key]) {
        sums[key] += under[node];
        countedUpTo[key] = this.ends[node];
      }
    }
    return sums;
  }

  /**
   * The nodes of chosen functions that have no such node above them.
   * @param {Uint8Array} isChosen By function.
   */
  outermost(isChosen) {
    const { functions, ends, size } = this;
    const found = [];
    for (let node = 1; node < size; node++) {
      if (isChosen[functions[node]] === 1) {
        found.push(node);
        node = ends[node] - 1;
      }
    }
    return found;
  }

  /**
   * By node, whether it is at or under one of `nodes`.
   * @param {number[]} nodes
   */
  markUnder(nodes) {
    const marks = new Uint8Array(this.size);
    for (const node of nodes) {
      marks.fill(1, node, this.ends[node]);
    }
    return marks;
  }

  /**
   * `weights`, with 0 for each stack whose last node is not marked.
   * @param {Float64Array} weights
   * @param {Uint8Array} marks
   */
  keepMarked(weights, marks) {
    return weights.map((seconds, weight) => seconds * marks[this.nodeOfWeight[weight]]);
  }

  /** How many frames the stack that ends at each node has. */
  get depths() {
    if (!this.knownDepths) {
      this.knownDepths = new Int32Array(this.size);
      for (let node = 1; node < this.size; node++) {
        this.knownDepths[node] = this.knownDepths[this.parents[node]] + 1;
      }
    }
    return this.knownDepths;
  }
}

/**
 * @param {Int32Array} values
 * @param {Int32Array} indexes
 */
function lookUp(values, indexes) {
  const found = new Int32Array(indexes.length);
  for (let at = 0; at < indexes.length; at++) {
    found[at] = values[indexes[at]];
  }
  return found;
}

/** @param {Int32Array} parents */
function endsOfSubtrees(parents) {
  const ends = new Int32Array(parents.length);
  for (let node = parents.length - 1; node > 0; node--) {
    ends[node] ||= node + 1;
    ends[parents[node]] ||= ends[node];
  }
  ends[0] = parents.length;
  return ends;
}
