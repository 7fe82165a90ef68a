// The selected function: its name, its place and its figures.

import { activityLine } from "./activity.js";
import {
  callsCell, callsGrowth, inclusiveTitle, objectName, secondsGrowth,
} from "./cells.js";
import { callsOf, changeInCalls, tagOf } from "./changes.js";
import { byId, fact, onKeys, span } from "./dom.js";
import { weightsHolding } from "./figures.js";
import { formatSeconds, formatShare } from "./format.js";

/** @import { Change } from "./changes.js" */
/** @import { Figures } from "./figures.js" */
/** @import { Profile, ProfileFunction } from "./profile.js" */
/** @import { Store } from "./store.js" */

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function showDetail(profile, store) {
  byId("detail-copy").addEventListener("click", copyWholeName);
  onKeys(document.body, { c: copyWholeName });
  store.watch(["selected", "focused"], () => {
    const { selected, focused } = store.state;
    byId("detail-focus").setAttribute("aria-pressed", String(selected === focused));
  });
  store.watch(["selected", "figures"], () => {
    const { selected: fn, figures } = store.state;
    byId("detail-body").hidden = byId("detail-copy").hidden = !fn;
    byId("detail-name").textContent = fn?.name ?? "No function is selected";
    if (!fn) {
      return;
    }
    const change = figures.isWholeRun
      ? profile.diff?.functionChanges.find(({ index }) => index === fn.index) : undefined;
    const tags = [fn.isInlined ? "inlined" : "", change ? tagOf(change) : ""];
    byId("detail-whole").textContent = fn.wholeName;
    byId("detail-whole").hidden = fn.wholeName === fn.name;
    byId("detail-place").replaceChildren(
      objectName(fn.object), span("muted", fn.place),
      ...tags.filter(Boolean).map((tag) => span("tag", tag)));
    byId("detail-facts").replaceChildren(
      ...change ? changedFacts(profile, change) : functionFacts(profile, figures, fn));
    const { stacks, weights } = figures;
    byId("detail-activity").replaceChildren(...profile.hasAllStacks ? [activityLine(
      profile, weightsHolding(stacks, weights, fn.index))] : []);
  });
}

/** The clipboard's own interface is missing from a page that came by plain HTTP. */
function copyWholeName() {
  const whole = byId("detail-whole");
  getSelection()?.selectAllChildren(whole.hidden ? byId("detail-name") : whole);
  document.execCommand("copy");
}

/**
 * @param {Profile} profile
 * @param {Figures} figures
 * @param {ProfileFunction} fn
 */
function functionFacts(profile, figures, fn) {
  /** @type {(title: string, times: Float64Array) => HTMLElement} */
  const time = (title, times) => fact(
    title, `${formatSeconds(times[fn.index])} s `,
    span("muted", formatShare(times[fn.index], figures.seconds)));
  const hasCalls = figures.isWholeRun && profile.hasCalls;
  return fn.index === profile.outside ? [] : [
    ...figures.seconds > 0 ? [
      time("Self", figures.functionSelf),
      time(inclusiveTitle(profile, "Total"), figures.functionTotal),
    ] : [],
    ...hasCalls ? [fact("Calls", callsCell(fn.calls, fn.isAtSymbol))] : [],
  ];
}

/**
 * @param {Profile} profile
 * @param {Change} change
 */
function changedFacts(profile, change) {
  const { before, after } = change;
  /** @type {(title: string, old: number | null, now: number | null) => HTMLElement[]} */
  const time = (title, old, now) => (old === null || now === null ? [] : [fact(
    title, `${formatSeconds(old)} \u2192 ${formatSeconds(now)} s `,
    secondsGrowth(now - old))]);
  return [
    ...time("Self", before.self, after.self),
    ...time(inclusiveTitle(profile, "Total"), before.total, after.total),
    ...(before.calls ?? after.calls) === null ? [] : [fact(
      "Calls", callsOf(before), " \u2192 ", callsOf(after), " ",
      changeInCalls(change) ? callsGrowth(changeInCalls(change)) : "")],
  ];
}
