// A window that scrolls over rows of frames, with a tip for the one under the
// mouse.  The canvas is only as large as the window.

import { byId, showTip } from "./dom.js";
import { Painter, ROW_HEIGHT } from "./frame-paint.js";

/** @import { Content } from "./dom.js" */
/** @import { Place } from "./frame-paint.js" */

/**
 * @typedef {object} Viewport In pixels.
 * @property {number} width
 * @property {number} height
 * @property {number} top How far it is scrolled.
 */

/**
 * @template {Place} Box
 * @typedef {object} Scene
 * @property {(viewport: Viewport) => Box[]} paint
 * @property {(box: Box) => Content[]} describe
 * @property {(box: Box) => void} choose
 */

/** @template {Place} Box */
export class FrameWindow {
  /**
   * @param {string} name The page has NAME-window, NAME-extent and NAME-canvas.
   * @param {Scene<Box>} scene
   */
  constructor(name, scene) {
    this.element = byId(`${name}-window`);
    this.extent = byId(`${name}-extent`);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(`${name}-canvas`));
    this.painter = new Painter(this.canvas);
    this.scene = scene;
    this.rows = 0;
    /** @type {Box[]} */
    this.boxes = [];
    /** @type {Box | undefined} */
    this.hovered = undefined;
    /** @type {Content[]} */
    this.tip = [];
    this.drawnFor = "";
    new ResizeObserver(() => this.drawIfMoved()).observe(this.element);
    this.element.addEventListener("scroll", () => this.drawIfMoved());
    this.canvas.addEventListener("mousemove", (event) => this.hover(event));
    this.canvas.addEventListener("mouseleave", () => showTip([]));
    this.canvas.addEventListener("click", (event) => {
      const box = this.boxAt(event);
      // The first click of a double click has changed what is under the mouse.
      if (box && event.detail < 2) {
        scene.choose(box);
      }
    });
  }

  /** @param {number} rows */
  setRows(rows) {
    this.rows = rows;
    this.extent.style.height = `${rows * ROW_HEIGHT}px`;
  }

  /** @returns {Viewport} */
  get viewport() {
    const { clientWidth, clientHeight, scrollTop } = this.element;
    const height = Math.min(clientHeight, this.rows * ROW_HEIGHT);
    return { width: clientWidth, height, top: Math.round(scrollTop) };
  }

  drawIfMoved() {
    if (JSON.stringify(this.viewport) !== this.drawnFor) {
      this.draw();
    }
  }

  draw() {
    const { viewport } = this;
    this.drawnFor = JSON.stringify(viewport);
    showTip([]);
    this.painter.clear(viewport);
    this.boxes = this.scene.paint(viewport);
  }

  /** @param {MouseEvent} event */
  boxAt({ offsetX: x, offsetY: y }) {
    return this.boxes.find((box) => x >= box.x && x < box.x + box.width
      && y >= box.y && y < box.y + ROW_HEIGHT);
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const box = this.boxAt(event);
    this.canvas.style.cursor = box ? "pointer" : "";
    if (box) {
      this.showTipOf(box, event.offsetX);
    } else {
      showTip([]);
    }
  }

  /** @param {Box} box */
  showTipOf(box, x = box.x) {
    if (box !== this.hovered) {
      this.hovered = box;
      this.tip = this.scene.describe(box);
    }
    const { left, top } = this.canvas.getBoundingClientRect();
    showTip(this.tip, left + x, top + box.y + ROW_HEIGHT);
  }
}
