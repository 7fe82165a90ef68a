// The callers and the callees of the selected function, and in a diff how the
// time and the calls changed for each.

import {
  callsColumn, callsGrowth, inclusiveTitle, labelColumn, secondsGrowth, timeColumn,
} from "./cells.js";
import { isTimed } from "./changes.js";
import { neighboursOf, neighboursOnArcs } from "./figures.js";
import { formatSeconds } from "./format.js";
import { remembering, selectFunction } from "./state.js";
import { Table } from "./table.js";

/** @import { Neighbour } from "./figures.js" */
/** @import { ArcData, DiffData, Profile, ProfileFunction } from "./profile.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

/** @typedef {Neighbour & { before?: Neighbour, callsCompare?: boolean }} NeighbourRow */

const TITLES = { caller: "Callers", callee: "Callees" };

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab}
 */
export function neighbourTab(profile, store) {
  const { diff, run } = profile;
  const firstOrder = run.seconds > 0 ? inclusiveTitle(profile, "Time") : "Calls";
  const lists = /** @type {const} */ (["caller", "callee"]).map((side) => ({
    side,
    /** @type {Table<NeighbourRow>} */
    table: new Table(side, store, ({ fn }) => selectFunction(store, fn), firstOrder),
  }));
  const show = () => {
    const { selected, figures } = store.state;
    for (const { side, table } of selected ? lists : []) {
      const fn = /** @type {ProfileFunction} */ (selected);
      const name = labelColumn(TITLES[side], (/** @type {Neighbour} */ row) => row.fn);
      if (diff && figures.isWholeRun) {
        const rows = changedNeighbours(profile, diff, fn, side);
        table.show([name, ...changedNeighbourColumns(diff, rows)], rows);
        continue;
      }
      /** @type {Column<NeighbourRow>[]} */
      const columns = [
        timeColumn(inclusiveTitle(profile, "Time"), "Seconds spent under these calls",
          (row) => row.seconds, figures.seconds),
        callsColumn((row) => (side === "caller" ? fn : row.fn)),
      ];
      const isShown = [figures.seconds > 0, figures.isWholeRun && profile.hasCalls];
      table.show([name, ...columns.filter((_, at) => isShown[at])],
        neighboursOf(profile, figures, fn, side));
    }
  };
  return { name: "calls", title: "Calls", keys: ["selected", "figures"], show };
}

const comparedArcs = remembering((/** @type {Profile} */ { arcs, functions }) => arcs.map(
  ([caller, callee, calls, seconds]) => /** @type {ArcData} */ (
    [functions[caller].comparedAs, functions[callee].comparedAs, calls, seconds])));

/**
 * The largest change first.
 * @param {Profile} profile
 * @param {DiffData} diff
 * @param {ProfileFunction} selected
 * @param {"caller" | "callee"} side
 */
function changedNeighbours(profile, diff, selected, side) {
  const fn = profile.functions[selected.comparedAs];
  /** @type {Map<ProfileFunction, NeighbourRow>} */
  const rows = new Map(neighboursOnArcs(profile, comparedArcs(profile), fn, side)
    .map((row) => [row.fn, row]));
  for (const before of neighboursOnArcs(profile, diff.arcs, fn, side)) {
    const after = rows.get(before.fn) ?? { fn: before.fn, seconds: 0, calls: null };
    rows.set(before.fn, { ...after, before });
  }
  const countedAlike = new Set(diff.countedAlike);
  for (const row of rows.values()) {
    row.callsCompare = (row.calls ?? row.before?.calls ?? null) !== null
      && countedAlike.has((side === "caller" ? fn : row.fn).index);
  }
  return [...rows.values()].sort((a, b) => Math.abs(grownBy(b)) - Math.abs(grownBy(a)));
}

/** @param {NeighbourRow} row */
function grownBy({ seconds, before }) {
  return seconds - (before?.seconds ?? 0);
}

/**
 * @param {DiffData} diff
 * @param {NeighbourRow[]} rows
 */
function changedNeighbourColumns(diff, rows) {
  /** @type {Column<NeighbourRow>[]} */
  const columns = [];
  /**
   * @param {string} title
   * @param {(row: NeighbourRow) => number} key
   * @returns {Column<NeighbourRow>}
   */
  const seconds = (title, key) => (
    { title, kind: "number", key, cell: (row) => formatSeconds(key(row)) });
  if (isTimed(diff.whole)) {
    columns.push(
      seconds("Before", ({ before }) => before?.seconds ?? 0),
      seconds("After", (row) => row.seconds),
      { ...seconds("Change", grownBy), cell: (row) => secondsGrowth(grownBy(row)) });
  }
  if (rows.some((row) => row.callsCompare)) {
    /** @param {NeighbourRow} row */
    const more = ({ calls, before }) => BigInt(calls ?? 0) - BigInt(before?.calls ?? 0);
    columns.push({
      title: "Calls, change",
      kind: "number",
      key: (row) => (row.callsCompare ? Number(more(row)) : 0),
      cell: (row) => (row.callsCompare ? callsGrowth(more(row)) : ""),
    });
  }
  return columns;
}
