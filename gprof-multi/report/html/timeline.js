// The timeline: a track for each thread.  Dragging over it narrows all views to
// a stretch, which fills the timeline when the button is let go.

import { StackChart } from "./chart.js";
import { byId, make, onKeys } from "./dom.js";
import { formatMoment } from "./format.js";
import { threadName } from "./scope.js";
import { parseStretch } from "./state.js";
import { TrackPainter } from "./tracks.js";

/** @import { Stretch, Track } from "./events.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Store } from "./store.js" */

/** A shorter drag, in pixels, is a click. */
const LEAST_DRAG = 3;
const SHORTEST_STRETCH = 1e-4;
const TICK_SPACING = 110;

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function showTimeline(profile, store) {
  if (profile.timeline) {
    byId("timeline").hidden = false;
    new Timeline(profile, store, profile.timeline).start();
    new StackChart(profile, store, profile.timeline.tracks);
  }
}

class Timeline {
  /**
   * @param {Profile} profile
   * @param {Store} store
   * @param {NonNullable<Profile["timeline"]>} timeline
   */
  constructor(profile, store, { tracks, whole, hasDropped }) {
    this.profile = profile;
    this.store = store;
    this.whole = whole;
    this.painter = new TrackPainter(profile);
    this.list = byId("tracks");
    this.ruler = byId("ruler");
    this.rows = [...tracks].sort((a, b) => b.ends.length - a.ends.length)
      .map((track) => this.rowOf(track));
    byId("timeline-note").textContent = hasDropped
      ? `The ring has dropped what came before ${formatMoment(whole.from, 1e-3)} s; `
      + "the whole run's figures include it."
      : "Drag to narrow all views; at close range the stacks appear.";
  }

  /** @param {Track} track */
  rowOf(track) {
    const { processes, threads } = this.profile.run;
    const { name, tid } = threads[track.thread];
    const title = threadName(processes, threads[track.thread]);
    const label = make("button", { title, tabindex: "-1" }, `${name} ${tid ?? ""}`);
    label.addEventListener(
      "click", () => this.store.toggle("threads", `thread-${track.thread}`));
    const canvas = make("canvas", {});
    const element = this.list.appendChild(make("div", { class: "track" }, label, canvas));
    return { track, canvas, element, isStale: true };
  }

  start() {
    const { store, list } = this;
    store.watch(["time", "scope", "theme"], () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(list);
    list.addEventListener("scroll", () => this.paintVisible());
    byId("timeline-body").addEventListener("pointerdown", (event) => this.drag(event));
    const moves = {
      earlier: () => this.move(-0.5, 1),
      later: () => this.move(0.5, 1),
      wider: () => this.move(0, 2),
      closer: () => this.move(0, 0.5),
    };
    for (const [name, move] of Object.entries(moves)) {
      byId(`timeline-${name}`).addEventListener("click", move);
    }
    onKeys(list, {
      ArrowLeft: moves.earlier,
      ArrowRight: moves.later,
      "-": moves.wider,
      "+": moves.closer,
    });
  }

  /** What fills the timeline's width. */
  get shown() {
    return parseStretch(this.profile, this.store.choices.time ?? "") ?? this.whole;
  }

  redraw() {
    const { scope } = this.store.state;
    for (const row of this.rows) {
      row.isStale = true;
      row.element.hidden = Boolean(scope && !scope.threads.has(row.track.thread));
    }
    this.ruler.replaceChildren(...ticksOver(this.shown, this.ruler.clientWidth));
    this.paintVisible();
  }

  paintVisible() {
    const { scrollTop, clientHeight } = this.list;
    const rows = this.rows.filter(({ isStale, element: { offsetTop, offsetHeight } }) => (
      isStale && offsetHeight > 0 && offsetTop + offsetHeight > scrollTop
      && offsetTop < scrollTop + clientHeight));
    for (const row of rows) {
      row.isStale = false;
      this.painter.paint(row.canvas, row.track, this.shown);
    }
  }

  /**
   * @param {number} shift In widths of the timeline.
   * @param {number} factor For the length.
   */
  move(shift, factor) {
    const { shown: { from, to }, whole } = this;
    const length = Math.max((to - from) * factor, SHORTEST_STRETCH);
    const start = (from + to - length) / 2 + shift * length;
    const least = Math.max(Math.min(start, whole.to - length), whole.from);
    const isWhole = length >= whole.to - whole.from;
    this.store.go({ time: isWhole ? "" : stretchText(least, least + length) }, "moving");
  }

  /** @param {PointerEvent} down */
  drag(down) {
    const { shown: { from, to }, store } = this;
    const { left, width } = this.ruler.getBoundingClientRect();
    if (down.button !== 0 || down.clientX < left || down.clientX > left + width) {
      return;
    }
    const brush = byId("brush");
    const listening = new AbortController();
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [start, end] = [down, event]
        .map(({ clientX }) => Math.min(Math.max(clientX - left, 0), width))
        .sort((a, b) => a - b);
      const [first, last] = [start, end].map((x) => from + (to - from) * x / width);
      const time = end - start < LEAST_DRAG
        ? "" : stretchText(first, Math.max(last, first + SHORTEST_STRETCH));
      brush.hidden = !time || event.type !== "pointermove";
      brush.style.left = `${this.ruler.offsetLeft + start}px`;
      brush.style.width = `${end - start}px`;
      if (event.type === "pointermove") {
        store.preview(time);
      } else {
        listening.abort();
        store.go(time && event.type === "pointerup" ? { time } : {});
      }
    };
    addEventListener("pointermove", follow, { signal: listening.signal });
    addEventListener("pointerup", follow, { signal: listening.signal });
    addEventListener("pointercancel", follow, { signal: listening.signal });
  }
}

/**
 * @param {number} from
 * @param {number} to
 */
function stretchText(from, to) {
  return [from, to].map((it) => formatMoment(it, (to - from) / 1000)).join("-");
}

/**
 * Round moments, each where it lies.
 * @param {Stretch} stretch
 * @param {number} width
 */
function* ticksOver({ from, to }, width) {
  const least = (to - from) * TICK_SPACING / Math.max(width, TICK_SPACING);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
    const style = `left: ${100 * (tick * step - from) / (to - from)}%`;
    yield make("span", { style }, `${formatMoment(tick * step, step)} s`);
  }
}
