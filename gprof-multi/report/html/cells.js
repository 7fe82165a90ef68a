// The cells and columns that several tables have in common.

import { make, span } from "./dom.js";
import { formatCount, formatSeconds, formatShare } from "./format.js";
import { nameCell } from "./names.js";

/** @import { Profile, ProfileFunction, ProfileObject } from "./profile.js" */
/** @import { Column } from "./table.js" */

export const SYMBOL_MARK = "*";
export const SYMBOL_NOTE = "Only calls through the dynamic symbol were counted.";

/** @param {{ colour: string }} owner */
export function swatch({ colour }) {
  return make("span", { class: "swatch", style: `color: var(${colour})` });
}

/** @param {ProfileObject} object */
export function objectName(object) {
  return make("span", { title: object.path }, swatch(object), object.label);
}

/**
 * A number that may break between its groups of digits, where the style allows.
 * @param {string} text
 */
function breakable(text) {
  return text.split(/(?<=,)/).flatMap((part) => [make("wbr", {}), part]).slice(1);
}

/**
 * @param {string | null} calls
 * @param {boolean} isAtSymbol
 */
export function callsCell(calls, isAtSymbol) {
  if (calls === null) {
    return span("absent", "not counted");
  }
  const mark = isAtSymbol ? [make("abbr", { title: SYMBOL_NOTE }, SYMBOL_MARK)] : [];
  return span("", ...breakable(formatCount(calls)), ...mark);
}

/**
 * @param {number} seconds
 * @param {number} whole
 */
export function timeCell(seconds, whole) {
  const share = span("share", formatShare(seconds, whole));
  share.style.setProperty("--share", `${whole > 0 ? 100 * seconds / whole : 0}%`);
  const text = formatSeconds(seconds);
  return make("span", { title: `${text} s` }, span("seconds", text), " ", share);
}

/**
 * What the title of a time that includes callees must say of its origin.
 * @param {Profile} profile
 * @param {string} title
 */
export function inclusiveTitle(profile, title) {
  return profile.run.isClassic ? `${title}, estimated` : title;
}

/**
 * @template Row
 * @param {string} title
 * @param {string} hint
 * @param {(row: Row) => number} secondsOf
 * @param {number} whole
 * @returns {Column<Row>}
 */
export function timeColumn(title, hint, secondsOf, whole) {
  const cell = (/** @type {Row} */ row) => timeCell(secondsOf(row), whole);
  return { title, hint, kind: "time", key: secondsOf, cell };
}

/**
 * @template {{ calls: string | null }} Row
 * @param {(row: Row) => ProfileFunction} calleeOf
 * @returns {Column<Row>}
 */
export function callsColumn(calleeOf) {
  return {
    title: "Calls",
    hint: "Exact counts, recursive calls included",
    kind: "number",
    key: (row) => Number(row.calls ?? -1),
    cell: (row) => callsCell(row.calls, calleeOf(row).isAtSymbol),
  };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => ProfileFunction} functionOf
 * @returns {Column<Row>}
 */
export function labelColumn(title, functionOf) {
  return {
    title,
    kind: "name",
    key: (row) => functionOf(row).label,
    cell: (row) => labelCell(functionOf(row)),
  };
}

/**
 * @param {ProfileFunction} fn
 * @param {string} tag
 */
export function labelCell(fn, tag = "") {
  const { name, label, object } = fn;
  return nameCell(
    fn, [swatch(object), ...tag ? [span("tag", tag)] : []],
    label === name ? [] : [span("muted suffix", `@${object.label}`)]);
}

/**
 * @param {number} amount
 * @param {string} size The text of its absolute value.
 */
function growth(amount, size) {
  if (amount === 0) {
    return span("muted", size);
  }
  const [kind, sign] = amount > 0 ? ["grew", "+"] : ["shrank", "\u2212"];
  return span(kind, ...breakable(sign + size));
}

/** @param {number} seconds Less than a nanosecond is an error of rounding. */
export function secondsGrowth(seconds) {
  const amount = Math.abs(seconds) < 1e-9 ? 0 : seconds;
  return growth(amount, formatSeconds(Math.abs(amount)));
}

/** @param {bigint} calls */
export function callsGrowth(calls) {
  return growth(Number(calls), formatCount(String(calls).replace("-", "")));
}
