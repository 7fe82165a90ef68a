// What was run, the figures of the selection, and how far to trust them.

import { sharesOfTime } from "./activity.js";
import { callsGrowth, secondsGrowth, swatch } from "./cells.js";
import { changeInCalls, isTimed } from "./changes.js";
import { byId, fact, make, span } from "./dom.js";
import {
  formatCount, formatCountOf, formatList, formatSeconds, formatShare,
} from "./format.js";

/** @import { Change } from "./changes.js" */
/** @import { Profile, Quality, Run } from "./profile.js" */
/** @import { State } from "./state.js" */
/** @import { Store } from "./store.js" */

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function showRun(profile, store) {
  const { run, diff } = profile;
  const title = run.processes[0]?.command ?? profile.objects[0]?.label ?? "";
  document.title = `${title} - gprof-multi`;
  byId("command").textContent = title;
  byId("command").title = title;
  byId("generator").textContent = profile.generator;

  const notes = [
    ...diff ? [describeOldRun(diff.run), ...remarksOn(diff.run, true)] : [],
    ...remarksOn(run, false), ...remarksOnPage(profile),
  ];
  /** @param {HTMLElement} note */
  const isWarning = (note) => Number(note.className === "warning");
  byId("trust-notes").append(...notes.sort((a, b) => isWarning(b) - isWarning(a)));

  store.watch(["figures"], () => {
    const { isWholeRun } = store.state.figures;
    byId("trust-notes").classList.toggle("of-whole-run", !isWholeRun);
    byId("trust-facts").replaceChildren(...selectionFacts(profile, store.state),
      ...isWholeRun && run.quality ? samplingFacts(run, run.quality) : []);
    byId("change-facts").replaceChildren(
      ...isWholeRun && diff ? changeFacts(diff.whole) : []);
  });
}

/**
 * @param {Profile} profile
 * @param {State} state
 */
function selectionFacts(profile, { figures, scope, stretch }) {
  const { run, weights } = profile;
  const time = figures.seconds > 0 ? `${formatSeconds(figures.seconds)} s` : "none";
  const samples = scope ? weights.reduce(
    (sum, it) => sum + (scope.threads.has(it.thread) ? it.samples : 0), 0) : run.samples;
  return [
    fact(run.quality?.clock === "wall" ? "Wall time" : "CPU time", time),
    ...profile.hasAllStacks ? sharesOfTime(profile, figures.weights).map((kind) => {
      const item = fact(kind.title, kind.share, span("muted", kind.causes));
      item.firstElementChild?.prepend(swatch(kind));
      return item;
    }) : [],
    ...stretch ? [] : [fact("Samples", formatCount(samples))],
  ];
}

/**
 * @param {Run} run
 * @param {Quality} quality
 */
function samplingFacts({ processes, sources, started }, quality) {
  const { hz_asked: asked, hz_reached: reached, whole_stacks: whole } = quality;
  const lost = quality.lost_samples;
  const [first] = processes;
  const rate = fact("Rate",
    reached === null ? "" : `${formatCount(Math.round(reached))} Hz `,
    span("muted", `${reached === null ? "" : "of "}${formatCount(asked)} Hz asked`));
  return [
    rate,
    fact("Source", span("muted", sources)),
    // Rounded down, as in the text report.
    ...whole === null ? [] : [
      fact("Whole stacks", formatShare(Math.floor(1000 * whole + 1e-9), 1000)),
    ],
    ...lost ? [fact("Samples lost", formatCount(lost))] : [],
    processes.length === 1
      ? fact("Process", `${first.pid} `, span("muted", `on ${first.host}`))
      : fact("Processes", `${formatCount(processes.length)} `,
          span("muted", `from ${formatCountOf(quality.runs, "run")}`)),
    ...started ? [fact("Started", span("muted", started))] : [],
  ];
}

/** @param {Change} whole */
function changeFacts(whole) {
  const { before, after } = whole;
  const [old, now] = [Number(before.self), Number(after.self)];
  return [
    ...isTimed(whole) ? [
      fact("Time", `${formatSeconds(old)} \u2192 ${formatSeconds(now)} s `,
        secondsGrowth(now - old)),
    ] : [],
    ...whole.callsCompare ? [
      fact("Counted calls",
        `${formatCount(before.calls ?? 0)} \u2192 ${formatCount(after.calls ?? 0)} `,
        callsGrowth(changeInCalls(whole))),
    ] : [],
  ];
}

/** @param {Run} run */
function describeOldRun({ processes, quality, seconds, samples, started }) {
  const [first] = processes;
  const parts = [
    first?.command ?? "a classic profile",
    processes.length === 1 ? `process ${first.pid} on ${first.host}` : "",
    processes.length > 1 ? formatCountOf(processes.length, "process", "processes") : "",
    started ? `started ${started}` : "",
    `${formatSeconds(seconds)} s in ${formatCountOf(samples, "sample")}`,
    quality ? `${formatCount(quality.hz_asked)} Hz asked` : "",
  ];
  return make("li", { class: "old-run" }, `Old run: ${parts.filter(Boolean).join("; ")}`);
}

/**
 * Of the old run, only what makes its figures incomplete.
 * @param {Run} run
 * @param {boolean} isOld
 */
function remarksOn({ remarks }, isOld) {
  return remarks.filter(({ isWarning }) => isWarning || !isOld).map(
    ({ topic, text, isWarning }) => make(
      "li", isWarning ? { class: "warning" } : {},
      `${isOld ? "Old run: " : ""}${topic} ${text}`));
}

/**
 * What holds for this page and not for the text report.
 * @param {Profile} profile
 */
function* remarksOnPage({ objects, outside, run: { isClassic, seconds, quality } }) {
  const missing = objects.filter((object) => !object.isFound && !object.isPseudo);
  if (missing.length > 0) {
    yield make("li", { class: "warning" },
      "Not found as they were in the run, and so shown by address: "
      + `${formatList(missing.map(({ label }) => label))}.`);
  }
  if (isClassic) {
    yield make("li", {},
      "A classic profile has no stacks, so there is no flame graph, and totals "
      + "and the times of calls are estimates that share out time by call count.");
  }
  if (seconds === 0 && quality?.hz_asked !== 0) {
    yield make("li", {}, "No time was sampled; record a longer run.");
  }
  if (outside !== null) {
    yield make("li", {}, isClassic
      ? "Narrowed by --object: <outside> stands for all other code."
      : "The flame graph has only the stacks that end in the chosen objects.");
  }
}
