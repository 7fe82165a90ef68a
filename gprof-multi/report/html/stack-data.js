// Decoding the stacks and their weights, which stacks.c describes.

import { PackedNumbers } from "./packed.js";
import { NONE, StackTree } from "./stacks.js";

/** @import { Site } from "./stacks.js" */

/** @typedef {{ nodeCount: number, sites: string, nodes: string, weights: string }}
 *   StackData */

/**
 * @typedef {object} Weight What one thread spent in one stack and activity.
 * @property {number} thread NONE in the old profile of a diff.
 * @property {number} node
 * @property {number} activity
 * @property {number} samples
 * @property {number} seconds
 */

/**
 * Make one tree of the stacks of the profile and of the old one, if there is one.
 * @param {StackData[]} runs
 */
export function decodeStacks(runs) {
  const size = runs.reduce((sum, { nodeCount }) => sum + nodeCount, 1);
  const siteOf = new Int32Array(size);
  const parents = new Int32Array(size).fill(NONE, 0, 1);
  /** @type {Site[]} */
  let sites = [];
  /** @type {Weight[]} */
  let weights = [];
  let first = 1;
  for (const run of runs) {
    const own = decodeSites(new PackedNumbers(run.sites));
    decodeNodes(run, first, sites.length, own.length, siteOf, parents);
    sites = sites.concat(own);
    weights = weights.concat(
      decodeWeights(new PackedNumbers(run.weights), first, run !== runs[0]));
    first += run.nodeCount;
  }
  const nodeOfWeight = Int32Array.from(weights, ({ node }) => node);
  return { stacks: new StackTree(sites, siteOf, parents, nodeOfWeight), weights };
}

/** @param {PackedNumbers} numbers */
function decodeSites(numbers) {
  return numbers.list(() => ({
    fn: numbers.next(),
    isInlined: numbers.next() === 1,
    file: numbers.next() - 1,
    line: numbers.next(),
    address: numbers.next(),
  }));
}

/**
 * @param {StackData} run
 * @param {number} first The number that its first node gets.
 * @param {number} firstSite Likewise.
 * @param {number} siteCount
 * @param {Int32Array} siteOf
 * @param {Int32Array} parents
 */
function decodeNodes({ nodes, nodeCount }, first, firstSite, siteCount, siteOf, parents) {
  const numbers = new PackedNumbers(nodes);
  /** @type {number[][]} The sites seen under each site, and last under the root. */
  const seenUnder = Array.from({ length: siteCount + 1 }, () => []);
  let parent = 0;
  for (let node = first; node < first + nodeCount; node++) {
    const code = numbers.next();
    for (let up = code & 1 ? numbers.next() : 0; up > 0; up--) {
      parent = parents[parent];
    }
    const seen = seenUnder[parent === 0 ? siteCount : siteOf[parent] - firstSite];
    if (code >> 1 === seen.length) {
      seen.push(firstSite + numbers.next());
    }
    siteOf[node] = seen[code >> 1];
    parents[node] = parent;
    parent = node;
  }
}

/**
 * @param {PackedNumbers} numbers
 * @param {number} firstNode
 * @param {boolean} isOld
 */
function decodeWeights(numbers, firstNode, isOld) {
  return numbers.list(() => {
    const thread = numbers.next();
    return {
      thread: isOld ? NONE : thread,
      node: firstNode + numbers.next(),
      activity: numbers.next(),
      samples: numbers.next(),
      seconds: numbers.next() / 1e9,
    };
  });
}
