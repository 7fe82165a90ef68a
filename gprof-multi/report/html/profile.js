// The profile, decoded from the JSON that html.c writes into the page.  Long
// lists come as tuples to keep the file small, and refer to each other by
// index.  Times are in seconds.  Calls are null where they were not counted.

import { byId } from "./dom.js";
import { decodeTimeline } from "./events.js";
import { decodeStacks } from "./stack-data.js";
import { NONE } from "./stacks.js";

/** @import { Change } from "./changes.js" */
/** @import { TimelineData } from "./events.js" */
/** @import { Code } from "./listing.js" */
/** @import { Ranks } from "./ranks.js" */
/** @import { StackData } from "./stack-data.js" */

/**
 * This type and the next two are those of the JSON report.
 * @typedef {object} Quality
 * @property {"cpu" | "wall"} clock
 * @property {number} hz_asked
 * @property {number | null} hz_reached
 * @property {number} lost_samples
 * @property {number | null} whole_stacks From 0 to 1.
 * @property {number} runs
 */

/**
 * @typedef {object} Process
 * @property {string} command
 * @property {string} host
 * @property {number} pid
 * @property {number | null} rank
 */

/**
 * @typedef {object} Thread
 * @property {number} process
 * @property {number | null} tid Null for several threads of this name.
 * @property {string} name
 */

/**
 * @typedef {object} Run What was run, and how it was recorded.
 * @property {boolean} isClassic
 * @property {number} seconds
 * @property {number} samples
 * @property {Quality | null} quality Null for a classic profile.
 * @property {string} sources What took the samples.
 * @property {string | null} started The date and the time of day.
 * @property {{ topic: string, text: string, isWarning: boolean }[]} remarks Those
 *   lines of the text report's head that say more than a figure.
 * @property {Process[]} processes
 * @property {string[]} briefCommands Those of the processes, cut for a menu.
 * @property {Thread[]} threads
 */

/**
 * @typedef {object} ObjectData
 * @property {string} label
 * @property {string} path
 * @property {string} realName Of the file that ran, if a link gave it another.
 * @property {boolean} isPseudo It holds rows such as <profiler>.
 * @property {boolean} isNamed It has no file, like [kernel].
 * @property {boolean} isFound
 * @property {boolean} isInstrumented
 * @property {boolean} hasLibcalls
 * @property {number} self
 * @property {number} total
 */

/**
 * @typedef {[label: string, wholeLabel: string | null, place: string,
 *   calls: string | null, isAtSymbol: boolean, isInlined: boolean, object: number,
 *   self: number, total: number]} FunctionData
 * @typedef {[caller: number, callee: number, calls: string | null,
 *   seconds: number]} ArcData
 */

/**
 * @typedef {object} DiffData Its objects and functions are those that the new
 *   profile lacks, and are numbered on from the new one's.
 * @property {Run} run The old one.
 * @property {ObjectData[]} objects
 * @property {FunctionData[]} functions
 * @property {ArcData[]} arcs The old ones.
 * @property {StackData} stacks The old ones.
 * @property {[fn: number, sum: number][]} unnamed The new functions that cannot
 *   be matched, each with the row in which they are summed.
 * @property {number[]} countedAlike The functions whose calls can be compared.
 * @property {Change} whole
 * @property {Change[]} objectChanges
 * @property {Change[]} functionChanges
 */

/**
 * @typedef {object} Data
 * @property {string} generator
 * @property {Run} run
 * @property {number | null} outside The function that stands for all that
 *   --object left out.  It has no figures of its own.
 * @property {ObjectData[]} objects
 * @property {FunctionData[]} functions
 * @property {ArcData[]} arcs
 * @property {ArcData[]} realArcs The counted calls, by the function that the
 *   calling code was inlined into.  Empty if nothing is inlined.
 * @property {StackData} stacks
 * @property {Code} code
 * @property {TimelineData} [timeline]
 * @property {Ranks} [ranks]
 * @property {DiffData} [diff]
 */

/**
 * @typedef {ObjectData & { index: number, key: string, colour: string }} ProfileObject
 */
/** @typedef {ReturnType<typeof decodeFunction>} ProfileFunction */
/** @typedef {ReturnType<typeof readProfile>} Profile */

/** As many as the style has variables --object-N. */
export const OBJECT_COLOURS = 12;

/**
 * @param {{ calls: string | null }} a
 * @param {{ calls: string | null }} b
 * @returns {number}
 */
export function mostCallsFirst(a, b) {
  return Number(b.calls) - Number(a.calls);
}

export function readProfile() {
  /** @type {Data} */
  const data = JSON.parse(byId("profile").textContent ?? "");
  const { diff, run } = data;
  const objects = colourObjects(data.objects.concat(diff?.objects ?? []));
  const functions = data.functions.concat(diff?.functions ?? []).map(
    (tuple, index) => decodeFunction(tuple, index, objects));
  // What only the old run has may share its label with something of the new one.
  for (const old of [
    ...objects.slice(data.objects.length), ...functions.slice(data.functions.length),
  ]) {
    old.key += " (diff)";
  }
  for (const [fn, sum] of diff?.unnamed ?? []) {
    functions[fn].comparedAs = sum;
  }
  const { stacks, weights } = decodeStacks([data.stacks, ...diff ? [diff.stacks] : []]);
  /** @param {(thread: number) => boolean} isWanted */
  const secondsOf = (isWanted) => new Float64Array(
    weights.map(({ thread, seconds }) => (isWanted(thread) ? seconds : 0)));
  return {
    ...data,
    objects,
    functions,
    stacks,
    weights,
    newWeights: secondsOf((thread) => thread !== NONE),
    oldWeights: secondsOf((thread) => thread === NONE),
    timeline: data.timeline ? decodeTimeline(data.timeline) : null,
    // Tables keep this order among rows that are equal in the sorted column.
    listedFunctions: functions.slice(0, data.functions.length)
      .filter(({ index }) => index !== data.outside)
      .sort((a, b) => b.total - a.total || mostCallsFirst(a, b)),
    hasCalls: functions.some((fn) => fn.calls !== null),
    /** Those of which some stack has an inlined copy. */
    inlinedFunctions: new Set(
      stacks.sites.filter(({ isInlined }) => isInlined).map(({ fn }) => fn)),
    /** Whether every figure can be worked out from the stacks. */
    hasAllStacks: !run.isClassic && data.outside === null,
  };
}

/**
 * The objects that are most to be seen get the colours; the rest are grey.
 * @param {ObjectData[]} list
 * @returns {ProfileObject[]}
 */
function colourObjects(list) {
  const objects = list.map((object, index) => (
    { ...object, index, key: object.label, colour: "--object-other" }));
  const foremost = objects
    .filter((object) => !object.isPseudo)
    .sort((a, b) => b.self + b.total - (a.self + a.total))
    .slice(0, OBJECT_COLOURS);
  for (const [place, object] of foremost.entries()) {
    object.colour = `--object-${place}`;
  }
  return objects;
}

/**
 * @param {FunctionData} tuple
 * @param {number} index
 * @param {ProfileObject[]} objects
 */
function decodeFunction(tuple, index, objects) {
  const [label, whole, place, calls, isAtSymbol, isInlined, owner, self, total] = tuple;
  const object = objects[owner];
  const name = withoutObject(label, object);
  return {
    index, name, label, place, object, calls, isAtSymbol, self, total,
    /** Stands for it in the address. */
    key: label,
    /** It has no code but copies that were inlined. */
    isInlined,
    wholeName: whole === null ? name : withoutObject(whole, object),
    /** The function whose row in a diff has this one's figures. */
    comparedAs: index,
  };
}

/**
 * A label is NAME or NAME@OBJECT, and then more if others share that much.
 * @param {string} label
 * @param {ProfileObject} object
 */
function withoutObject(label, object) {
  const suffix = `@${object.label}`;
  const at = label.lastIndexOf(suffix);
  return at > 0 ? label.slice(0, at) + label.slice(at + suffix.length) : label;
}
