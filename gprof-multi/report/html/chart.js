// The stacks of one thread in the order of time, once a stretch is short enough.

import { FIRST_WAITING } from "./activity.js";
import { byId } from "./dom.js";
import { describeFunction, lookOfFunction } from "./flame-look.js";
import { formatMoment } from "./format.js";
import { ROW_HEIGHT } from "./frame-paint.js";
import { FrameWindow } from "./frame-window.js";
import { threadName } from "./scope.js";
import { parseStretch, selectFunction } from "./state.js";

/** @import { Stretch, Track } from "./events.js" */
/** @import { Place } from "./frame-paint.js" */
/** @import { Viewport } from "./frame-window.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Store } from "./store.js" */

/** @typedef {Place & Stretch & { fn: number, isInlined: boolean }} Call */

/** With more samples than this, they would be narrower than a pixel. */
const MOST_SAMPLES_CHARTED = 1500;

const MOST_ROWS_SKIPPED = 200;

/** On the wall clock, a shorter gap in seconds comes of a sample that was late. */
const LEAST_PAUSE = 0.02;

export class StackChart {
  /**
   * @param {Profile} profile
   * @param {Store} store
   * @param {Track[]} tracks
   */
  constructor(profile, store, tracks) {
    this.profile = profile;
    this.store = store;
    this.tracks = tracks;
    /** @type {{ track: Track, stretch: Stretch } | null} */
    this.shown = null;
    /** @type {FrameWindow<Call>} */
    this.window = new FrameWindow("chart", this);
    store.watch(["time", "scope", "stacks"], () => this.update());
    store.onChange(["selected", "matches", "theme"],
      () => this.shown && this.window.draw());
  }

  update() {
    const { choices, state: { scope, stacks } } = this.store;
    const { processes, threads } = this.profile.run;
    const stretch = parseStretch(this.profile, choices.time ?? "");
    const track = stretch && this.busiest(
      this.tracks.filter(({ thread }) => !scope || scope.threads.has(thread)), stretch);
    const [first, end] = track ? track.within(stretch) : [0, 0];
    const isClose = end > first && end - first <= MOST_SAMPLES_CHARTED;
    this.shown = track && isClose ? { track, stretch } : null;
    byId("chart").hidden = !this.shown;
    if (track && isClose) {
      byId("chart-thread").textContent = threadName(processes, threads[track.thread]);
      this.window.setRows(track.weights.subarray(first, end).reduce(
        (most, weight) => Math.max(most, stacks.depths[stacks.nodeOfWeight[weight]]), 0));
      this.skipSharedRows(track, stretch);
      this.window.draw();
    }
  }

  /**
   * Scroll to the last frames that most of the stretch lies in.  Those above them
   * say nothing of the order in time.
   * @param {Track} track
   * @param {Stretch} stretch
   */
  skipSharedRows(track, stretch) {
    const { element, rows } = this.window;
    const height = Math.min(rows, MOST_ROWS_SKIPPED) * ROW_HEIGHT;
    const lowest = this.callsIn(track, stretch, { width: 1, height, top: 0 })
      .reduce((most, { y, width }) => (width > 0.9 ? Math.max(most, y) : most), 0);
    element.scrollTop = lowest - ROW_HEIGHT;
  }

  /**
   * The track with the most samples that are not of waiting.
   * @param {Track[]} tracks
   * @param {Stretch} stretch
   */
  busiest(tracks, stretch) {
    const { weights } = this.profile;
    const counts = tracks.map((track) => {
      const [first, end] = track.within(stretch);
      return end - first > MOST_SAMPLES_CHARTED * 4 ? end - first
        : Number(end > first) + track.weights.subarray(first, end).filter(
          (weight) => weights[weight].activity < FIRST_WAITING).length;
    });
    return tracks[counts.indexOf(counts.reduce((a, b) => Math.max(a, b), 0))];
  }

  /** @param {Viewport} viewport */
  paint(viewport) {
    const { shown } = this;
    const calls = shown ? this.callsIn(shown.track, shown.stretch, viewport) : [];
    for (const call of calls) {
      this.window.painter.paintFrame(call, lookOfFunction(
        this.profile.functions[call.fn], call.isInlined, this.store.state));
    }
    return calls;
  }

  /**
   * A frame goes on for as long as the samples have it and all its callers.
   * @param {Track} track
   * @param {Stretch} stretch
   * @param {Viewport} viewport
   */
  callsIn(track, stretch, { width, height, top }) {
    const { functions, parents, nodeOfWeight, sites, siteOf } = this.store.state.stacks;
    const [first, end] = track.within(stretch);
    const leastPause = this.profile.run.quality?.clock === "wall" ? LEAST_PAUSE : 0;
    /** @type {Call[]} */
    const calls = [];
    /** @type {Call[]} */
    const open = [];
    for (let event = first; event < end; event++) {
      // A gap of less than a sample is the timer's jitter, and no pause.
      const jitter = Math.max(track.ends[event] - track.starts[event], leastPause);
      if (open[0] && track.starts[event] - open[0].to >= jitter) {
        open.length = 0;
      }
      const from = open[0]?.to ?? Math.max(track.starts[event], stretch.from);
      const to = Math.min(track.ends[event], stretch.to);
      if (to <= from) {
        continue;
      }
      const path = [];
      const last = nodeOfWeight[track.weights[event]];
      for (let node = last; node > 0; node = parents[node]) {
        path.push(node);
      }
      const rows = path.reverse().slice(0, Math.ceil((top + height) / ROW_HEIGHT));
      rows.forEach((node, row) => {
        if (open[row]?.fn !== functions[node]) {
          const { fn, isInlined } = sites[siteOf[node]];
          open.length = row;
          const y = row * ROW_HEIGHT - top;
          open.push({ fn, isInlined, from, to, x: 0, y, width: 0 });
          calls.push(open[row]);
        }
        open[row].to = to;
      });
      open.length = rows.length;
    }
    const scale = width / (stretch.to - stretch.from);
    return calls.filter(({ y }) => y > -ROW_HEIGHT).map((call) => ({
      ...call,
      x: (call.from - stretch.from) * scale,
      width: (call.to - call.from) * scale,
    }));
  }

  /** @param {Call} call */
  describe({ fn, isInlined, from, to }) {
    return [
      ...describeFunction(this.profile.functions[fn], isInlined),
      `${(1000 * (to - from)).toFixed(1)} ms, from ${formatMoment(from, 1e-4)} s`,
    ];
  }

  /** @param {Call} call */
  choose({ fn }) {
    selectFunction(this.store, this.profile.functions[fn]);
  }
}
