// Drawing frames on a canvas, in the style's colours.

import { fitName } from "./names.js";

export const ROW_HEIGHT = 18;

/** @typedef {{ x: number, y: number, width: number }} Place */

/**
 * @typedef {object} Look
 * @property {string} label
 * @property {string} name Stands in where the label has no room.
 * @property {string} colour The name of a variable in the style.
 * @property {boolean} isInlined
 * @property {boolean} isFaded
 * @property {boolean} isOutlined
 */

const TEXT_MARGIN = 4;
const FADED_FILL = 0.22;
const INLINED_MARK = 6;

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.style = getComputedStyle(canvas);
    /** @type {Map<string, string>} */
    this.colours = new Map();
    this.font = "";
    this.letterWidth = 1;
  }

  /** @param {{ width: number, height: number }} size */
  clear({ width, height }) {
    const { canvas, pen } = this;
    this.font ||= `${this.style.fontSize} ${this.style.fontFamily}`;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.height = `${height}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = this.font;
    pen.textBaseline = "middle";
    this.letterWidth = pen.measureText("m").width;
    this.colours.clear();
  }

  /**
   * @param {Place} place
   * @param {Look} look
   */
  paintFrame(place, look) {
    const { pen } = this;
    this.fill(place, look.colour, look.isFaded ? FADED_FILL : 1);
    if (look.isInlined) {
      this.cutCorner(place);
    }
    const room = place.width - 2 * TEXT_MARGIN;
    const letters = Math.floor(room / this.letterWidth);
    if (letters >= 3) {
      const text = look.label.length <= letters
        ? look.label : fitName(look.name, letters);
      pen.font = look.isInlined ? `italic ${this.font}` : this.font;
      pen.fillStyle = this.colour(look.isFaded ? "--muted" : "--frame-text");
      pen.fillText(text, place.x + TEXT_MARGIN, place.y + ROW_HEIGHT / 2, room);
    }
    if (look.isOutlined) {
      this.outline(place, "--text", 1);
    }
  }

  /** @param {Place} place */
  cutCorner({ x, y, width }) {
    const { pen } = this;
    const left = Math.round(x);
    pen.fillStyle = this.colour("--card");
    pen.beginPath();
    pen.moveTo(left, y);
    pen.lineTo(left + Math.min(INLINED_MARK, width), y);
    pen.lineTo(left, y + INLINED_MARK);
    pen.fill();
  }

  /**
   * @param {Place} place
   * @param {string} colour
   */
  fill({ x, y, width }, colour, opacity = 1, height = ROW_HEIGHT - 1) {
    const left = Math.round(x);
    const gap = width > 3 ? 1 : 0;
    this.pen.globalAlpha = opacity;
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(left, y, Math.round(x + width) - left - gap, height);
    this.pen.globalAlpha = 1;
  }

  /**
   * @param {Place} place
   * @param {string} colour
   * @param {number} thickness
   */
  outline({ x, y, width }, colour, thickness) {
    const left = Math.round(x);
    this.pen.strokeStyle = this.colour(colour);
    this.pen.lineWidth = thickness;
    this.pen.strokeRect(
      left + thickness / 2, y + thickness / 2,
      Math.max(Math.round(x + width) - left - 1 - thickness, 0),
      ROW_HEIGHT - 1 - thickness);
  }

  /** @param {string} variable */
  colour(variable) {
    const value = this.colours.get(variable)
      ?? this.style.getPropertyValue(variable);
    this.colours.set(variable, value);
    return value;
  }
}
