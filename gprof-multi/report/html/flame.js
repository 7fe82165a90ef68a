// The flame graph: what the mouse and the keyboard do to it.

import { byId, onKeys, scrollToShow } from "./dom.js";
import { offerFlameControls, showFlameHeading } from "./flame-heading.js";
import { boxOf, paneOf, topOf, visibleBoxes } from "./flame-layout.js";
import { colourOfChange, describeFrame, lookOfFunction } from "./flame-look.js";
import { formatCountOf, formatTime } from "./format.js";
import { ROW_HEIGHT } from "./frame-paint.js";
import { FrameWindow } from "./frame-window.js";
import { widestFrame } from "./frames.js";
import { buildGraph, pathTo } from "./graph.js";
import { focusOn, remembering } from "./state.js";

/** @import { Box } from "./flame-layout.js" */
/** @import { Viewport } from "./frame-window.js" */
/** @import { Frame, Half } from "./frames.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Store } from "./store.js" */

/** In pixels: the mark of a match that is too narrow or too deep to be drawn. */
const LEAST_MARK_WIDTH = 2;
const EDGE_MARK_HEIGHT = 5;

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function showFlameGraph(profile, store) {
  if (profile.weights.some(({ seconds }) => seconds > 0)) {
    byId("flame").hidden = false;
    offerFlameControls(profile, store);
    new FlameGraph(profile, store).start();
  }
}

class FlameGraph {
  /**
   * @param {Profile} profile
   * @param {Store} store
   */
  constructor(profile, store) {
    this.profile = profile;
    this.store = store;
    /** @type {FrameWindow<Box>} */
    this.window = new FrameWindow("flame", this);
    this.graph = buildGraph(profile, store);
    /** Where the keyboard is. */
    this.cursor = this.graph.panes[0].zoom;
    this.matchedTimes = remembering(matchedTimesOf);
  }

  start() {
    const { store } = this;
    const { element, canvas } = this.window;
    const shape = ["figures", "stacks", "focused", "inverted", "widths", "down", "up"];
    store.onChange(shape, () => this.rebuild());
    store.onChange(["matches"], () => this.revealMatch());
    store.watch([...shape, "matches"],
      () => showFlameHeading(this.profile, store, this.graph));
    store.onChange([...shape, "selected", "matches", "theme"], () => this.draw());
    this.arrange(true);
    element.addEventListener("focus", () => this.draw());
    element.addEventListener("blur", () => this.draw());
    canvas.addEventListener("dblclick", () => store.go(focusOn(store.state.selected)));
    onKeys(element, {
      ArrowUp: () => this.moveTo(this.frameBeside(-1)),
      ArrowDown: () => this.moveTo(this.frameBeside(1)),
      ArrowLeft: () => this.moveTo(this.cursor.sibling(-1)),
      ArrowRight: () => this.moveTo(this.cursor.sibling(1)),
      Enter: () => this.zoomTo(this.cursor, true),
    });
  }

  rebuild() {
    const { graph, cursor } = this;
    const before = graph.panes[0].zoom.half;
    this.graph = buildGraph(this.profile, this.store);
    const { half } = this.graph.panes[0].zoom;
    const pane = this.graph.panes.find(
      ({ zoom }) => zoom.half.choice === cursor.half.choice);
    const isOther = half.focus !== before.focus || half.choice !== before.choice;
    this.cursor = (isOther || !pane ? this.graph.panes[0] : pane).zoom;
    // The rows stay where they are on the screen, though those above may be fewer.
    const top = this.window.element.scrollTop
      + (this.graph.rootRow - graph.rootRow) * ROW_HEIGHT;
    this.arrange(isOther, top);
  }

  /**
   * Scroll so that the zoomed frame is in sight, with some of what lies beyond it.
   * @param {boolean} isFresh
   */
  arrange(isFresh, top = 0) {
    const { element } = this.window;
    const { graph, cursor } = this;
    this.window.setRows(graph.rows);
    const height = element.clientHeight;
    const y = topOf(graph, cursor);
    const onward = paneOf(graph, cursor).direction * height / 2;
    const middle = graph.panes.length > 1 ? y - (height - ROW_HEIGHT) / 2 : 0;
    element.scrollTop = isFresh ? Math.round(middle / ROW_HEIGHT) * ROW_HEIGHT : top;
    scrollToShow(element, Math.min(y, y + onward), Math.max(y + ROW_HEIGHT, y + onward));
  }

  /**
   * @param {Frame} frame
   * @param {boolean} selects
   */
  zoomTo(frame, selects) {
    const fn = selects ? this.profile.functions[frame.fn] : undefined;
    this.cursor = frame;
    this.store.go({
      ...frame.parent ? {} : { down: "", up: "" },
      [frame.half.choice]: pathTo(frame),
      ...fn ? { function: fn.key } : {},
    });
  }

  /** @param {Box} box */
  choose({ frame, merged }) {
    // The widest of the merged frames gets its room once their parent has all of it.
    const isAtZoom = frame.parent === paneOf(this.graph, frame).zoom;
    this.zoomTo(merged && !isAtZoom ? frame.parent ?? frame : frame, true);
  }

  /**
   * The next frame up or down the screen from the cursor.
   * @param {1 | -1} step
   */
  frameBeside(step) {
    const { graph, cursor } = this;
    const pane = cursor.parent ? paneOf(graph, cursor)
      : graph.panes.find(({ direction }) => direction === step);
    if (pane?.direction !== step) {
      return cursor.parent;
    }
    if (cursor.row >= pane.zoom.row) {
      return (cursor.parent ? cursor : pane.zoom).children[0];
    }
    // Between the root and the zoomed frame, only the way to that is on screen.
    let frame = pane.zoom;
    while (frame.parent && frame.row > cursor.row + 1) {
      frame = frame.parent;
    }
    return frame;
  }

  /** @param {Frame | null | undefined} frame */
  moveTo(frame) {
    if (!frame) {
      return;
    }
    const { zoom } = paneOf(this.graph, frame);
    if (frame.row === this.cursor.row && frame.row <= zoom.row) {
      this.zoomTo(frame, false);
      return;
    }
    this.cursor = frame;
    const top = topOf(this.graph, frame);
    scrollToShow(this.window.element, top, top + ROW_HEIGHT);
    this.draw();
  }

  draw() {
    this.window.draw();
  }

  /** A search does not fade the callers and the callees of what it has found. */
  get matches() {
    const { matches, focused } = this.store.state;
    return focused && matches?.[focused.index] ? null : matches;
  }

  /** @param {Viewport} viewport */
  paint(viewport) {
    const { graph, matches } = this;
    const { painter, element } = this.window;
    const state = { ...this.store.state, matches };
    const boxes = visibleBoxes(graph, viewport);
    for (const box of boxes) {
      const { frame } = box;
      const fn = this.profile.functions[frame.fn];
      const look = lookOfFunction(fn, frame.isInlined, state);
      look.isFaded ||= !matches && frame.row < paneOf(graph, frame).zoom.row;
      look.colour = graph.isCompared ? colourOfChange(graph, frame) : look.colour;
      if (box.merged) {
        painter.fill(box, "--frame-merged");
      } else {
        painter.paintFrame(box, look);
      }
    }
    for (const box of matches ? boxes : []) {
      this.markHiddenMatch(box, viewport);
    }
    const box = boxOf(graph, viewport, this.cursor);
    const isInSight = box.y > -ROW_HEIGHT && box.y < viewport.height;
    if (isInSight && element.matches(":focus-visible")) {
      painter.outline(box, "--focus", 3);
      this.window.showTipOf(box);
    }
    return boxes;
  }

  /** @param {Frame[]} frames */
  timeMatchedIn(frames) {
    const { matches } = this;
    const timeIn = matches && this.matchedTimes(this.graph, matches).get(frames[0].half);
    return timeIn ? frames.reduce((sum, frame) => sum + timeIn(frame), 0) : 0;
  }

  /**
   * @param {Box} box
   * @param {Viewport} viewport
   */
  markHiddenMatch({ frame, merged, isAtEdge, x, y }, viewport) {
    const isHidden = merged || (isAtEdge && !this.matches?.[frame.fn]);
    const seconds = isHidden ? this.timeMatchedIn(merged ?? [frame]) : 0;
    if (seconds === 0) {
      return;
    }
    const { zoom, direction } = paneOf(this.graph, frame);
    const width = Math.max(viewport.width * seconds / zoom.seconds, LEAST_MARK_WIDTH);
    const edge = direction < 0
      ? Math.max(y, 0) : Math.min(y + ROW_HEIGHT - 1, viewport.height) - EDGE_MARK_HEIGHT;
    this.window.painter.fill(
      { x, y: merged ? y : edge, width }, "--match", 1,
      merged ? undefined : EDGE_MARK_HEIGHT);
  }

  /** A match that is scrolled out of sight would look like none. */
  revealMatch() {
    const { matches, graph } = this;
    const { element, viewport } = this.window;
    const frame = matches && widestFrame(graph.panes[0].zoom, (fn) => matches[fn] > 0);
    const y = frame ? boxOf(graph, viewport, frame).y : 0;
    if (y < 0 || y + ROW_HEIGHT > viewport.height) {
      element.scrollTop += y - element.clientHeight / 2;
    }
  }

  /** @param {Box} box */
  describe({ frame, merged }) {
    const { state } = this.store;
    if (!merged) {
      return describeFrame(this.profile, this.graph, frame, state);
    }
    const seconds = this.timeMatchedIn(merged);
    const whole = this.graph.hasOldWidths
      ? this.profile.diff?.run.seconds ?? 0 : state.figures.seconds;
    return [
      `Too narrow to draw: ${formatCountOf(merged.length, "frame")}. Click to zoom in.`,
      seconds > 0 ? `\nMatches in and beyond them: ${formatTime(seconds, whole)}` : "",
    ];
  }
}

/**
 * @param {Graph} graph
 * @param {Uint8Array} matches
 * @returns {Map<Half, (frame: Frame) => number>}
 */
function matchedTimesOf({ panes }, matches) {
  return new Map(panes.map(({ zoom: { half } }) => [half, half.matchedTime(matches)]));
}
