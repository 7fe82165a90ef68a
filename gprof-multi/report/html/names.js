// Showing a name where there is little room: the function's own name stays,
// and its namespaces and classes give way.

import { make, span } from "./dom.js";

/** @import { Content } from "./dom.js" */

/**
 * Where the function's own name starts: after the last "::" outside brackets.
 * @param {string} name
 */
function startOfOwnName(name) {
  let start = 0;
  let depth = 0;
  for (const { 0: token, index = 0 } of name.matchAll(/::|\boperator\b|[<({>)}]/g)) {
    if (token === "operator" && depth === 0) {
      break;
    }
    depth += Number("<({".includes(token)) - Number(">)}".includes(token));
    start = token === "::" && depth === 0 ? index + 2 : start;
  }
  return start;
}

/**
 * @param {string} name
 * @param {number} letters
 */
export function fitName(name, letters) {
  if (name.length <= letters) {
    return name;
  }
  const own = name.slice(startOfOwnName(name));
  if (own.length < letters - 3) {
    return `\u2026${name.slice(1 - letters)}`;
  }
  return own.length <= letters ? own : `${own.slice(0, letters - 1)}\u2026`;
}

/**
 * A name for a cell of a table, which the style cuts in the same way.
 * @param {{ name: string, wholeName: string, isInlined: boolean }} fn
 * @param {Content[]} before
 * @param {Content[]} after
 */
export function nameCell({ name, wholeName, isInlined }, before = [], after = []) {
  const start = startOfOwnName(name);
  return make(
    "code", { class: isInlined ? "cut inlined" : "cut", title: wholeName },
    ...before,
    ...start > 0 ? [span("scopes", name.slice(0, start - 2))] : [],
    span("own", name.slice(Math.max(start - 2, 0))),
    ...after);
}
