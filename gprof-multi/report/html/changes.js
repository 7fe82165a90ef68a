// What changed since an older profile.

import {
  callsCell, callsGrowth, labelCell, labelColumn, objectName, secondsGrowth,
} from "./cells.js";
import { span } from "./dom.js";
import { formatSeconds } from "./format.js";
import { chooseObject } from "./objects.js";
import { selectFunction } from "./state.js";
import { Table } from "./table.js";

/** @import { Profile } from "./profile.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

/**
 * @typedef {object} Side What one of the two profiles says.
 * @property {boolean} isPresent
 * @property {string | null} calls
 * @property {boolean} isAtSymbol
 * @property {number | null} self Null if time was not measured.
 * @property {number | null} total Null for a row of functions that have no names.
 */

/**
 * @typedef {object} Change
 * @property {number} index Of the function or of the object.
 * @property {Side} before
 * @property {Side} after
 * @property {boolean} callsCompare Both sides counted calls, in the same way.
 */

const SIDES = /** @type {const} */ (["before", "after"]);
const ONLY_WHOLE_RUNS = "Only whole runs are compared.  Undo the filters above.";

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab | null}
 */
export function changeTab({ diff, functions }, store) {
  if (!diff) {
    return null;
  }
  const changes = diff.functionChanges;
  /** @type {Table<Change>} */
  const table = new Table(
    "change", store, ({ index }) => selectFunction(store, functions[index]), "");
  /** @type {Column<Change>[]} */
  const columns = [
    {
      ...labelColumn("Function", ({ index }) => functions[index]),
      cell: (change) => labelCell(functions[change.index], tagOf(change)),
    },
    ...isTimed(diff.whole) ? timeColumns(changes) : [],
    ...callColumns(changes),
  ];
  const show = () => {
    const { matches, figures: { isWholeRun } } = store.state;
    table.show(
      columns, changes.filter(({ index }) => isWholeRun && (!matches || matches[index])),
      isWholeRun ? "None" : ONLY_WHOLE_RUNS);
    return "Seconds and calls, largest change first";
  };
  const mark = () => table.mark(
    ({ index }) => index === store.state.selected?.comparedAs);
  return { name: "change", title: "Changes", keys: ["matches", "figures"], show, mark };
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab | null}
 */
export function objectChangeTab({ diff, objects }, store) {
  if (!diff) {
    return null;
  }
  const changes = diff.objectChanges;
  /** @type {Table<Change>} */
  const table = new Table(
    "object-change", store, ({ index }) => chooseObject(store, objects[index], ""), "");
  /** @type {Column<Change>[]} */
  const columns = [
    {
      title: "Object",
      kind: "name",
      key: ({ index }) => objects[index].label,
      cell: (change) => span(
        "", ...tagOf(change) ? [span("tag", tagOf(change))] : [],
        objectName(objects[change.index])),
    },
    ...isTimed(diff.whole) ? timeColumns(changes) : [],
    ...callColumns(changes).slice(-1),
  ];
  const show = () => {
    const { chosenObject, figures: { isWholeRun } } = store.state;
    table.show(columns, isWholeRun ? changes : [], isWholeRun ? "None" : ONLY_WHOLE_RUNS);
    table.mark(({ index }) => index === chosenObject?.index);
  };
  const keys = ["chosenObject", "figures"];
  return { name: "object-change", title: "Changes by object", keys, show };
}

/** @param {Change} change */
export function tagOf({ before, after }) {
  if (before.isPresent === after.isPresent) {
    return "";
  }
  return after.isPresent ? "new" : "gone";
}

/** @param {Change} whole */
export function isTimed({ before, after }) {
  return before.self !== null && after.self !== null;
}

/** @param {Side} side */
function secondsOf({ self }) {
  return self === null ? "" : formatSeconds(self);
}

/** @param {Change} change */
export function changeInCalls({ before, after, callsCompare }) {
  return callsCompare ? BigInt(after.calls ?? 0) - BigInt(before.calls ?? 0) : 0n;
}

/** @param {Side} side */
export function callsOf(side) {
  return callsCell(side.calls, side.isAtSymbol);
}

/**
 * @param {string} title
 * @param {"self" | "total"} time
 * @param {Change[]} changes All rows, for the scale of the bars.
 * @returns {Column<Change>}
 */
function growthColumn(title, time, changes) {
  /** @param {Change} change */
  const amountOf = ({ before, after }) => (after[time] ?? NaN) - (before[time] ?? NaN);
  const largest = changes.reduce(
    (most, change) => Math.max(most, Math.abs(amountOf(change)) || 0), 1e-9);
  return {
    title: `${title}, change`,
    kind: "time",
    key: (change) => amountOf(change) || 0,
    cell: (change) => {
      const amount = amountOf(change);
      if (Number.isNaN(amount)) {
        return "";
      }
      const cell = secondsGrowth(amount);
      cell.classList.add("bar");
      cell.style.setProperty("--share", `${100 * Math.abs(amount) / largest}%`);
      return cell;
    },
  };
}

/**
 * @param {Change[]} changes
 * @returns {Column<Change>[]}
 */
function timeColumns(changes) {
  return [
    ...SIDES.map((side) => /** @type {Column<Change>} */ ({
      title: `Self ${side}`,
      kind: "number",
      key: (change) => change[side].self ?? 0,
      cell: (change) => secondsOf(change[side]),
    })),
    growthColumn("Self", "self", changes),
    growthColumn("Total", "total", changes),
  ];
}

/**
 * @param {Change[]} changes
 * @returns {Column<Change>[]} The change comes last; none if nothing was counted.
 */
function callColumns(changes) {
  if (changes.every(({ before, after }) => (before.calls ?? after.calls) === null)) {
    return [];
  }
  return [
    ...SIDES.map((side) => /** @type {Column<Change>} */ ({
      title: `Calls ${side}`,
      kind: "number",
      key: (change) => Number(change[side].calls ?? -1),
      cell: (change) => callsOf(change[side]),
    })),
    {
      title: "Calls, change",
      kind: "number",
      key: (change) => Number(changeInCalls(change)),
      cell: (change) => (change.callsCompare ? callsGrowth(changeInCalls(change)) : ""),
    },
  ];
}
