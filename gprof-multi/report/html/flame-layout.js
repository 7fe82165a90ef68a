// Where the frames of a flame graph lie in the window onto it.

import { ROW_HEIGHT } from "./frame-paint.js";

/** @import { Viewport } from "./frame-window.js" */
/** @import { Frame } from "./frames.js" */
/** @import { Graph } from "./graph.js" */

/** Frames narrower than this many pixels merge into one box. */
const NARROWEST = 1.5;

/**
 * @typedef {object} Box In pixels from the window's top left corner.
 * @property {Frame} frame
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {Frame[] | null} merged `frame` and all later siblings, if it
 *   stands for them.
 * @property {boolean} isAtEdge Its children are beyond the window's edge.
 */

/**
 * @param {Graph} graph
 * @param {Frame} frame
 */
export function paneOf({ panes }, frame) {
  return panes.find(({ zoom }) => zoom.half === frame.half) ?? panes[0];
}

/**
 * Counted from the top of the whole graph.
 * @param {Graph} graph
 * @param {Frame} frame
 */
export function topOf(graph, frame) {
  return (graph.rootRow + paneOf(graph, frame).direction * frame.row) * ROW_HEIGHT;
}

/**
 * @param {Graph} graph
 * @param {Viewport} viewport
 * @param {Frame} frame
 * @returns {Box}
 */
export function boxOf(graph, { width, height, top }, frame) {
  const { zoom, direction } = paneOf(graph, frame);
  const y = topOf(graph, frame) - top;
  const isAtEdge = direction > 0 ? y + 1.5 * ROW_HEIGHT > height : y < ROW_HEIGHT / 2;
  const box = { frame, x: 0, y, width, merged: null, isAtEdge };
  if (frame.row > zoom.row) {
    box.x = (frame.start - zoom.start) * width / zoom.seconds;
    box.width = frame.seconds * width / zoom.seconds;
  }
  return box;
}

/**
 * The boxes that can be seen.  Frames beyond the window or too narrow to see
 * are not split, which keeps the work in proportion to the screen.
 * @param {Graph} graph
 * @param {Viewport} viewport
 */
export function visibleBoxes(graph, viewport) {
  /** @type {Box[]} */
  const boxes = [];
  for (const { zoom, direction } of graph.panes) {
    /** @param {Box} box Two halves share one root. */
    const keep = (box) => {
      const isInSight = box.y > -ROW_HEIGHT && box.y < viewport.height;
      if (isInSight && (box.frame.parent || direction > 0)) {
        boxes.push(box);
      }
    };
    for (let frame = zoom.parent; frame; frame = frame.parent) {
      keep(boxOf(graph, viewport, frame));
    }
    const pending = [boxOf(graph, viewport, zoom)];
    for (let box = pending.pop(); box; box = pending.pop()) {
      keep(box);
      const hasRoom = direction > 0 ? box.y + ROW_HEIGHT < viewport.height : box.y > 0;
      if (!box.merged && hasRoom) {
        pending.push(...childBoxes(graph, viewport, box.frame.children));
      }
    }
  }
  return boxes;
}

/**
 * @param {Graph} graph
 * @param {Viewport} viewport
 * @param {Frame[]} children
 */
function childBoxes(graph, viewport, children) {
  const boxes = [];
  for (const [at, child] of children.entries()) {
    const box = boxOf(graph, viewport, child);
    boxes.push(box);
    if (box.width < NARROWEST) {
      const last = boxOf(graph, viewport, children[children.length - 1]);
      box.width = last.x + last.width - box.x;
      box.merged = children.slice(at);
      break;
    }
  }
  return boxes;
}
