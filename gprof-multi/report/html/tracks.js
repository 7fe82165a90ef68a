// Drawing one thread's track of the timeline.  Each column of pixels has a bar
// of the objects that were running, over a band of what the thread was doing.

import { FIRST_WAITING, KINDS_OF_TIME } from "./activity.js";
import { Painter } from "./frame-paint.js";
import { OBJECT_COLOURS } from "./profile.js";

/** @import { Stretch, Track } from "./events.js" */
/** @import { Profile } from "./profile.js" */

const BAR_HEIGHT = 16;
const BAND_HEIGHT = 6;

const TRACK_COLOURS = [
  ...Array.from({ length: OBJECT_COLOURS }, (_, at) => `--object-${at}`),
  "--object-other",
];

/** How much of a colour a thread's waiting leaves in its bar. */
const WAITING_OPACITY = 0.25;

export class TrackPainter {
  /** @param {Profile} profile */
  constructor({ weights, stacks, functions }) {
    /** By weight: the colour of its object, with those of waits after the others. */
    this.bars = Uint8Array.from(weights, ({ node, activity }) => (
      TRACK_COLOURS.indexOf(functions[stacks.functions[node]].object.colour)
      + (activity >= FIRST_WAITING ? TRACK_COLOURS.length : 0)));
    this.bands = Uint8Array.from(weights, ({ activity }) => (
      KINDS_OF_TIME.findIndex(({ activities }) => activities.includes(activity))));
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Track} track
   * @param {Stretch} stretch
   */
  paint(canvas, track, stretch) {
    const painter = new Painter(canvas);
    const width = canvas.clientWidth;
    painter.clear({ width, height: BAR_HEIGHT + 1 + BAND_HEIGHT });
    const bars = coverage(track, stretch, width, this.bars, 2 * TRACK_COLOURS.length);
    const bands = coverage(track, stretch, width, this.bands, KINDS_OF_TIME.length);
    stackColumns(painter, bars, BAR_HEIGHT, BAR_HEIGHT, (at) => ({
      colour: TRACK_COLOURS[at % TRACK_COLOURS.length],
      opacity: at < TRACK_COLOURS.length ? 1 : WAITING_OPACITY,
    }));
    stackColumns(painter, bands, BAR_HEIGHT + 1 + BAND_HEIGHT, BAND_HEIGHT,
      (at) => ({ colour: KINDS_OF_TIME[at].colour, opacity: 1 }));
  }
}

/**
 * For each colour, how much of each column of pixels it covers.
 * @param {Track} track
 * @param {Stretch} stretch
 * @param {number} width
 * @param {Uint8Array} colourOf By weight.
 * @param {number} colours
 */
function coverage(track, stretch, width, colourOf, colours) {
  const { starts, ends, weights } = track;
  const covered = Array.from({ length: colours }, () => new Float32Array(width));
  const scale = width / (stretch.to - stretch.from);
  const [first, end] = track.within(stretch);
  for (let event = first; event < end; event++) {
    const columns = covered[colourOf[weights[event]]];
    const left = Math.max((starts[event] - stretch.from) * scale, 0);
    const right = Math.min((ends[event] - stretch.from) * scale, width);
    for (let x = Math.floor(left); x < right; x++) {
      columns[x] += Math.min(right, x + 1) - Math.max(left, x);
    }
  }
  return covered;
}

/**
 * @param {Painter} painter
 * @param {Float32Array[]} covered
 * @param {number} bottom
 * @param {number} height
 * @param {(at: number) => { colour: string, opacity: number }} lookAt
 */
function stackColumns(painter, covered, bottom, height, lookAt) {
  const { pen } = painter;
  const filled = new Float32Array(covered[0].length);
  covered.forEach((columns, at) => {
    const { colour, opacity } = lookAt(at);
    pen.fillStyle = painter.colour(colour);
    pen.globalAlpha = opacity;
    columns.forEach((share, x) => {
      // A short burst in a long run must still be seen.
      const size = Math.max(share * height, Number(share > 0 && filled[x] === 0));
      if (size > 0 && filled[x] < height) {
        const top = Math.min(filled[x] + size, height);
        pen.fillRect(x, bottom - top, 1, top - filled[x]);
        filled[x] = top;
      }
    });
  });
}
