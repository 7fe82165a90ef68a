// The table of functions.

import { KERNEL_TIME } from "./activity.js";
import {
  SYMBOL_MARK, SYMBOL_NOTE, callsColumn, inclusiveTitle, objectName, timeColumn,
} from "./cells.js";
import { sumOf } from "./figures.js";
import { formatCount, formatCountOf, formatSeconds } from "./format.js";
import { nameCell } from "./names.js";
import { remembering, selectFunction } from "./state.js";
import { Table } from "./table.js";

/** @import { Figures } from "./figures.js" */
/** @import { Profile, ProfileFunction } from "./profile.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

/** The kernel gets a column if it has this share of the time. */
const LEAST_KERNEL_SHARE = 0.01;

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab}
 */
export function functionTab(profile, store) {
  /** @type {Table<ProfileFunction>} */
  const table = new Table("function", store, (fn) => selectFunction(store, fn),
    profile.run.seconds > 0 ? "Self" : "Calls");
  const columnsOf = remembering(functionColumns);
  const show = () => {
    const { figures, matches } = store.state;
    const { isWholeRun, functionTotal, nodeTotal } = figures;
    const all = profile.listedFunctions.filter((fn) => functionTotal[fn.index] > 0
      || (isWholeRun && !(nodeTotal && fn.isInlined)));
    const shown = matches ? all.filter(({ index }) => matches[index]) : all;
    table.show(columnsOf(profile, figures), shown);
    return (matches ? `${formatCount(shown.length)} of ` : "")
      + `${formatCountOf(all.length, "function")}. ${noteOnCalls(profile, figures)}`;
  };
  const mark = () => table.mark((fn) => fn === store.state.selected);
  const keys = ["figures", "matches"];
  return { name: "function", title: "Functions", keys, show, mark };
}

/**
 * @param {Profile} profile
 * @param {Figures} figures
 */
function noteOnCalls(profile, figures) {
  if (profile.hasCalls && !figures.isWholeRun) {
    return "Calls are counted for the whole run only.";
  }
  return profile.functions.some((fn) => fn.isAtSymbol)
    ? `${SYMBOL_MARK} ${SYMBOL_NOTE}` : "";
}

/**
 * By function, the part of its self time that was spent in the kernel.
 * @param {Profile} profile
 * @param {Figures} figures
 */
function kernelTimes(profile, { stacks, weights }) {
  const seconds = new Float64Array(profile.functions.length);
  profile.weights.forEach(({ activity }, at) => {
    if (KERNEL_TIME.activities.includes(activity)) {
      seconds[stacks.functions[stacks.nodeOfWeight[at]]] += weights[at];
    }
  });
  return seconds;
}

/**
 * @param {Profile} profile
 * @param {Figures} figures
 */
function functionColumns(profile, figures) {
  /** @type {Column<ProfileFunction>[]} */
  const columns = [
    { title: "Function", kind: "name", key: (fn) => fn.name, cell: (fn) => nameCell(fn) },
    {
      title: "Object",
      kind: "text",
      key: (fn) => fn.object.label,
      cell: (fn) => objectName(fn.object),
    },
  ];
  if (figures.seconds > 0) {
    columns.push(
      timeColumn(
        "Self", "Seconds in the function's own code",
        (fn) => figures.functionSelf[fn.index], figures.seconds),
      timeColumn(
        inclusiveTitle(profile, "Total"),
        "Seconds in the function and in all that it calls",
        (fn) => figures.functionTotal[fn.index], figures.seconds));
  }
  const kernel = kernelTimes(profile, figures);
  if (sumOf(kernel) > LEAST_KERNEL_SHARE * figures.seconds) {
    columns.push({
      title: "Kernel",
      hint: "The seconds of its self time that were spent in the kernel",
      kind: "number",
      key: (fn) => kernel[fn.index],
      cell: (fn) => (kernel[fn.index] > 0 ? formatSeconds(kernel[fn.index]) : ""),
    });
  }
  if (figures.isWholeRun && profile.hasCalls) {
    columns.push(callsColumn((fn) => fn));
  }
  return columns;
}
