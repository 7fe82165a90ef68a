// How the time of an MPI job is spread over its ranks.

import { labelColumn, timeColumn } from "./cells.js";
import { byId, span } from "./dom.js";
import { formatCount, formatCountOf, formatSeconds } from "./format.js";
import { selectFunction } from "./state.js";
import { Table } from "./table.js";

/** @import { Profile, ProfileFunction } from "./profile.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

/**
 * These types are those of the member "ranks" of the JSON report.
 * @typedef {{ min: number, mean: number, max: number, max_rank: number }} Spread
 * @typedef {"self_seconds" | "total_seconds" | "calls"} Figure
 * @typedef {{ rank: number, host: string, seconds: number, mpi_seconds: number }} Rank
 * @typedef {object} Ranks
 * @property {Rank[]} list
 * @property {number | null} slowest Null if no rank has any time.
 * @property {Record<Figure, Spread | null>[]} functions
 */

/** @typedef {{ fn: ProfileFunction, spread: Spread }} SpreadRow */

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab | null}
 */
export function spreadTab({ ranks, listedFunctions }, store) {
  if (!ranks) {
    return null;
  }
  const menu = /** @type {HTMLSelectElement} */ (byId("spread-figure"));
  menu.addEventListener("change", () => store.go({ figure: menu.value }));
  /** @type {Table<SpreadRow>} */
  const table = new Table(
    "spread", store, ({ fn }) => selectFunction(store, fn), "Maximum");
  const show = () => {
    menu.value = store.choices.figure ?? "";
    menu.value ||= ranks.slowest === null ? "calls" : "self_seconds";
    const figure = /** @type {Figure} */ (menu.value);
    const { matches } = store.state;
    table.show(
      spreadColumns(figure === "calls" ? formatMeanCalls : formatSeconds),
      listedFunctions.flatMap((fn) => {
        const spread = ranks.functions[fn.index][figure];
        return spread && (!matches || matches[fn.index]) ? [{ fn, spread }] : [];
      }));
    return "All ranks, for the whole run";
  };
  const mark = () => table.mark(({ fn }) => fn === store.state.selected);
  return { name: "spread", title: "Over ranks", keys: ["matches", "figure"], show, mark };
}

/** @param {number} calls */
function formatMeanCalls(calls) {
  const [whole, tenths] = calls.toFixed(1).split(".");
  return formatCount(whole) + (Number.isInteger(calls) ? "" : `.${tenths}`);
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab | null}
 */
export function rankTab({ ranks }, store) {
  if (!ranks) {
    return null;
  }
  const { list, slowest } = ranks;
  /** @param {Rank} rank */
  const keyOf = ({ rank }) => `rank-${rank}`;
  /** @type {Table<Rank>} */
  const table = new Table(
    "rank", store, (rank) => store.toggle("threads", keyOf(rank)), "Outside MPI");
  table.show(rankColumns(ranks), list);
  const show = () => {
    table.mark((rank) => keyOf(rank) === store.state.scope?.key);
    return formatCountOf(list.length, "rank")
      + (slowest === null ? "" : `; the slowest is rank ${slowest}`)
      + (store.state.stretch ? ", for the whole run" : "");
  };
  return { name: "rank", title: "Ranks", keys: ["scope", "stretch"], show };
}

/** @param {Ranks} ranks */
function rankColumns({ list, slowest }) {
  const longest = list.reduce((most, rank) => Math.max(most, rank.seconds), 0);
  /** @type {Column<Rank>[]} */
  const columns = [{
    title: "Rank",
    kind: "name",
    key: ({ rank }) => rank,
    cell: ({ rank, host }) => span(
      "", `${rank} `, span("muted", host), " ",
      ...rank === slowest ? [span("tag", "slowest")] : []),
  }];
  if (longest > 0) {
    columns.push(
      timeColumn(
        "Outside MPI", "Seconds of work, and their share of the longest rank's time",
        (rank) => Math.max(rank.seconds - rank.mpi_seconds, 0), longest),
      timeColumn(
        "In MPI", "Seconds under calls to MPI, where a rank waits for others",
        (rank) => rank.mpi_seconds, longest));
  }
  return columns;
}

/**
 * @param {(figure: number) => string} format
 * @returns {Column<SpreadRow>[]}
 */
function spreadColumns(format) {
  /**
   * @param {string} title
   * @param {keyof Spread} part
   * @returns {Column<SpreadRow>}
   */
  const column = (title, part, toText = format) => ({
    title,
    kind: "number",
    key: ({ spread }) => spread[part],
    cell: ({ spread }) => toText(spread[part]),
  });
  return [
    labelColumn("Function", ({ fn }) => fn),
    column("Minimum", "min"),
    column("Mean", "mean"),
    column("Maximum", "max"),
    column("At rank", "max_rank", String),
  ];
}
