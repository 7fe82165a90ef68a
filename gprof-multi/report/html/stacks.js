// The tree of sampled stacks, and sums over it.  It lives in typed arrays and
// nothing here recurses, for it may have millions of nodes and any depth.
//
// Nodes are numbered depth first, so that those under a node follow it without
// a gap.  Node 0 is the root, and stands for no frame.  Siblings may be of one
// function, since a node is a place in the code; the views merge them.

import { countUpTo } from "./events.js";

export const NONE = -1;

/**
 * @typedef {object} Site A place in the code that some stack holds.
 * @property {number} fn
 * @property {boolean} isInlined The frame above it is at the same address.
 * @property {number} file NONE if it is not known.
 * @property {number} line 0 if it is not known.
 * @property {number} address
 */

/** The nodes of a tree that is being built, depth first. */
export class Nodes {
  /**
   * @param {Site[]} sites
   * @param {number} room For the root too.
   */
  constructor(sites, room) {
    this.sites = sites;
    this.functionOfSite = new Int32Array(sites.map(({ fn }) => fn));
    this.siteOf = new Int32Array(room);
    this.functions = new Int32Array(room).fill(NONE, 0, 1);
    this.parents = new Int32Array(room).fill(NONE, 0, 1);
    this.ends = new Int32Array(room);
    this.depths = new Int32Array(room);
    this.size = 1;
    /** The parent of the next node. */
    this.open = 0;
  }

  /** @param {number} site */
  enter(site) {
    const node = this.size++;
    this.siteOf[node] = site;
    this.functions[node] = this.functionOfSite[site];
    this.parents[node] = this.open;
    this.depths[node] = this.depths[this.open] + 1;
    this.open = node;
  }

  leave() {
    this.ends[this.open] = this.size;
    this.open = this.parents[this.open];
  }

  /** @param {number} node The open one, or one above it. */
  returnTo(node) {
    while (this.open !== node) {
      this.leave();
    }
  }
}

export class StackTree {
  /**
   * @param {Nodes} nodes
   * @param {Int32Array} nodeOfWeight Where the stack of each weight ends.
   */
  constructor(nodes, nodeOfWeight) {
    nodes.returnTo(NONE);
    this.size = nodes.size;
    this.sites = nodes.sites;
    this.siteOf = nodes.siteOf;
    this.functions = nodes.functions.subarray(0, nodes.size);
    this.parents = nodes.parents;
    /** The first node that is not under each. */
    this.ends = nodes.ends;
    /** How many frames the stack that ends at each node has. */
    this.depths = nodes.depths;
    this.nodeOfWeight = nodeOfWeight;
    /** The weights, in the order of their nodes. */
    this.weightOrder = nodeOfWeight.map((_, weight) => weight)
      .sort((a, b) => nodeOfWeight[a] - nodeOfWeight[b]);
  }

  /** The same stacks, in which an inlined frame's time is its caller's. */
  withoutInlined() {
    return this.rebuilt(this.sites, false);
  }

  /**
   * The same stacks with other functions in them.
   * @param {(fn: number) => number} replace
   */
  withFunctions(replace) {
    const sites = this.sites.map((site) => ({ ...site, fn: replace(site.fn) }));
    return this.rebuilt(sites, true);
  }

  /**
   * @param {Site[]} sites
   * @param {boolean} keepsInlined
   */
  rebuilt(sites, keepsInlined) {
    const nodes = new Nodes(sites, this.size);
    const moved = new Int32Array(this.size);
    for (let node = 1; node < this.size; node++) {
      nodes.returnTo(moved[this.parents[node]]);
      if (keepsInlined || !sites[this.siteOf[node]].isInlined) {
        nodes.enter(this.siteOf[node]);
      }
      moved[node] = nodes.open;
    }
    return new StackTree(nodes, this.nodeOfWeight.map((node) => moved[node]));
  }

  /**
   * Like `timeUnder`, for those who want few nodes: it takes time in proportion to
   * the stacks, which are far fewer than the nodes.
   * @param {Float64Array} weights
   * @param {number} cut
   * @returns {(node: number) => number}
   */
  timeFinder(weights, cut = NONE) {
    if (cut !== NONE) {
      const under = this.timeUnder(weights, cut);
      return (node) => under[node];
    }
    const { weightOrder, nodeOfWeight, ends } = this;
    const nodes = weightOrder.map((weight) => nodeOfWeight[weight]);
    // Sums of whole nanoseconds are exact, and so are their differences.
    const sums = new Float64Array(nodes.length + 1);
    weightOrder.forEach((weight, at) => {
      sums[at + 1] = sums[at] + Math.round(weights[weight] * 1e9);
    });
    return (node) => (
      sums[countUpTo(nodes, ends[node] - 1)] - sums[countUpTo(nodes, node - 1)]) / 1e9;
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
   * The same for one function, and faster.
   * @param {number} fn
   */
  outermostOf(fn) {
    const { functions, ends } = this;
    const found = [];
    for (let node = functions.indexOf(fn); node > 0;) {
      found.push(node);
      node = functions.indexOf(fn, ends[node]);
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
}
