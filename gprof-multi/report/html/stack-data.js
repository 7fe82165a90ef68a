// Decoding the stacks and their weights, which stacks.c describes.

import { PackedNumbers } from "./packed.js";
import { NONE, Nodes, StackTree } from "./stacks.js";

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
  const sites = runs.map((run) => decodeSites(new PackedNumbers(run.sites)));
  const nodes = new Nodes(
    sites.flat(), runs.reduce((sum, { nodeCount }) => sum + nodeCount, 1));
  /** @type {Weight[]} */
  let weights = [];
  let firstSite = 0;
  for (const [at, run] of runs.entries()) {
    weights = weights.concat(
      decodeWeights(new PackedNumbers(run.weights), nodes.size, at > 0));
    decodeNodes(run, firstSite, sites[at].length, nodes);
    firstSite += sites[at].length;
  }
  const nodeOfWeight = new Int32Array(weights.map(({ node }) => node));
  return { stacks: new StackTree(nodes, nodeOfWeight), weights };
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
 * @param {number} firstSite The number that its first site gets.
 * @param {number} siteCount
 * @param {Nodes} nodes
 */
function decodeNodes(run, firstSite, siteCount, nodes) {
  const numbers = new PackedNumbers(run.nodes);
  /** @type {number[][]} The sites seen under each site, and last under the root. */
  const seenUnder = new Array(siteCount + 1).fill([]);
  let above = siteCount;
  for (let count = run.nodeCount; count > 0; count--) {
    const code = numbers.next();
    if (code & 1) {
      for (let up = numbers.next(); up > 0; up--) {
        nodes.leave();
      }
      above = nodes.open === 0 ? siteCount : nodes.siteOf[nodes.open] - firstSite;
    }
    const { length } = seenUnder[above];
    // Most lists keep one item, and `push` would make room for many.
    if (length === 0) {
      seenUnder[above] = [numbers.next()];
    } else if (code >> 1 === length) {
      seenUnder[above].push(numbers.next());
    }
    above = seenUnder[above][code >> 1];
    nodes.enter(firstSite + above);
  }
  nodes.returnTo(0);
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
