// The source and the instructions of the selected function, with the time that
// the selection spent in and under each.

import { timeCell } from "./cells.js";
import { make, span } from "./dom.js";
import { countUpTo } from "./events.js";
import { PackedNumbers } from "./packed.js";
import { NONE } from "./stacks.js";
import { Table } from "./table.js";

/** @import { Profile, ProfileFunction } from "./profile.js" */
/** @import { Site, StackTree } from "./stacks.js" */
/** @import { State } from "./state.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

/**
 * @typedef {[address: number, text: string, file: number, line: number, size: number]}
 *   Instruction Its line is 0 if it is not known.
 * @typedef {object} Listing
 * @property {string} texts A line for each instruction.
 * @property {string} numbers For each: how far it lies after the one before, its
 *   size, its line and, unless that is 0, its file.
 * @typedef {object} Code What code.c has put into the page.
 * @property {boolean} isOmitted
 * @property {{ path: string, trouble: string | null, lines: Record<number, string> }[]}
 *   files Of each, only the lines of functions that have time.
 * @property {Record<number, [file: number, first: number, last: number][]>} sources
 *   By function.
 * @property {Record<number, Listing | string>} instructions By function; a
 *   string says why there are none.
 */

/**
 * @typedef {object} CodeRow
 * @property {string} place
 * @property {string} text
 * @property {string} [kind] "remark" for a row that is not of the code itself.
 * @property {number} [total]
 * @property {number} [self]
 */

const OMITTED = "The page was made with --no-source.";
const NOT_DISASSEMBLED = "The page has the instructions only of the hottest functions. "
  + "See others with --disassemble.";

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab[]}
 */
export function listingTabs(profile, store) {
  const tabs = [
    { name: "source", title: "Source", place: "Line", list: sourceRows },
    { name: "code", title: "Instructions", place: "Address", list: instructionRows },
  ];
  return profile.weights.length === 0 ? [] : tabs.map(({ name, title, place, list }) => {
    /** @type {Table<CodeRow>} */
    const table = new Table(name, store, () => {}, "");
    const show = () => {
      const { selected, figures } = store.state;
      const { rows, note } = selected
        ? list(profile, store.state, selected) : { rows: [], note: "" };
      const most = rows.reduce((best, row) => Math.max(best, row.total ?? 0), 0);
      table.show(codeColumns(place, title, figures.seconds, most), rows, note);
      table.reveal(rows.findIndex(({ total }) => total === most), 4);
      return rows.length > 0 ? note : "";
    };
    return { name, title, keys: ["selected", "figures"], show };
  });
}

/**
 * @param {string} place
 * @param {string} title
 * @param {number} whole
 * @param {number} most The largest total.
 * @returns {Column<CodeRow>[]}
 */
function codeColumns(place, title, whole, most) {
  /** @param {number | undefined} seconds */
  const time = (seconds) => (seconds ? timeCell(seconds, whole) : "");
  return [
    { title: "Total", kind: "time", cell: ({ total }) => time(total) },
    { title: "Self", kind: "time", cell: ({ self }) => time(self) },
    { title: place, kind: "number", cell: (row) => span("muted", row.place) },
    {
      title,
      kind: "code",
      cell: ({ text, kind = "", total = 0 }) => {
        const style = `--heat: ${total && 0.1 + 0.5 * total / most}`;
        return make("code", { class: kind, style }, text);
      },
    },
  ];
}

/**
 * The total and the self time of `fn`, by a key that each of its sites has.
 * @template Key
 * @param {StackTree} stacks
 * @param {Float64Array} weights
 * @param {ProfileFunction} fn
 * @param {(site: Site) => Key} keyOf
 */
function timesBy(stacks, weights, fn, keyOf) {
  /** @type {Map<Key, { number: number, site: Site, total: number, self: number }>} */
  const times = new Map();
  const numbers = Int32Array.from(stacks.sites, (site) => {
    if (site.fn !== fn.index) {
      return NONE;
    }
    const key = keyOf(site);
    const time = times.get(key) ?? { number: times.size, site, total: 0, self: 0 };
    times.set(key, time);
    return time.number;
  });
  const list = [...times.values()];
  const under = stacks.timeUnder(weights);
  stacks.sumOnce(under, list.length, (node) => numbers[stacks.siteOf[node]])
    .forEach((total, number) => Object.assign(list[number], { total }));
  weights.forEach((seconds, at) => {
    const time = list[numbers[stacks.siteOf[stacks.nodeOfWeight[at]]]];
    if (time) {
      time.self += seconds;
    }
  });
  return new Map([...times].filter(([, { total }]) => total > 0));
}

/**
 * @param {Profile} profile
 * @param {State} state
 * @param {ProfileFunction} fn
 */
function sourceRows({ code }, { figures }, fn) {
  const times = timesBy(
    figures.stacks, figures.weights, fn, ({ file, line }) => `${file}:${line}`);
  const parts = code.sources[fn.index] ?? [];
  const sampledFiles = [...times.values()].map(({ site }) => site.file);
  const files = [...new Set([...parts.map(([file]) => file), ...sampledFiles])]
    .flatMap((file) => code.files[file] ?? []);
  if (files.length === 0) {
    const cure = hasFile(fn)
      ? " Build it with -g, or install its debug information." : "";
    const note = times.size === 0 ? "The page has the source only of functions with time."
      : `${fn.object.label} has no lines for this function.${cure}`;
    return { rows: [], note };
  }
  /** @type {CodeRow[]} */
  const rows = [];
  for (const [file, first, last] of parts) {
    const { path, lines } = code.files[file];
    if (parts.length > 1 || !fn.place.startsWith(path)) {
      rows.push({ place: "", text: path, kind: "remark" });
    }
    for (let line = first; line <= last; line++) {
      const key = `${file}:${line}`;
      rows.push({ ...times.get(key), place: String(line), text: lines[line] ?? "" });
      times.delete(key);
    }
  }
  const rest = [...times.values()].sort(
    (a, b) => a.site.file - b.site.file || a.site.line - b.site.line);
  for (const { site: { file, line }, total, self } of rest) {
    const text = code.files[file] ? baseName(code.files[file].path) : "(no line)";
    rows.push({ place: String(line || ""), text, kind: "remark", total, self });
  }
  const troubles = files.filter(({ trouble }) => trouble)
    .map(({ path, trouble }) => `${baseName(path)}: ${trouble}.`);
  return { rows, note: code.isOmitted ? OMITTED : troubles.join(" ") };
}

/** @param {ProfileFunction} fn */
function hasFile({ object }) {
  return !object.isNamed && !object.isPseudo;
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * A function that is only inlined has no instructions of its own.  Its rows are
 * those of other functions in which it was sampled.
 * @param {Profile} profile
 * @param {State} state
 * @param {ProfileFunction} fn
 */
function instructionRows(profile, { figures, realStacks }, fn) {
  const { code } = profile;
  if (!hasFile(fn)) {
    return { rows: [], note: `${fn.object.label} has no instructions to show.` };
  }
  const own = code.instructions[fn.index];
  const instructionAt = instructionFinder(profile, fn);
  const times = timesBy(
    fn.isInlined ? figures.stacks : realStacks(), figures.weights, fn,
    ({ address }) => instructionAt(address)?.[0] ?? address);
  /** @type {Map<number, Instruction>} */
  const shown = new Map(instructionsIn(own).map((it) => [it[0], it]));
  for (const [address, { site }] of times) {
    shown.set(address, instructionAt(address) ?? [address, "", site.file, site.line, 1]);
  }
  const list = [...shown.values()].sort((a, b) => a[0] - b[0]);
  const rows = list.flatMap(([address, text, file, line], at) => [
    ...line && line !== list[at - 1]?.[3] ? [lineAmongCode(code, file, line)] : [],
    { ...times.get(address), place: address.toString(16), text },
  ]);
  const lacksText = list.length === 0 || list.some(([, text]) => !text);
  const reason = typeof own === "string" ? `${own}.` : NOT_DISASSEMBLED;
  return { rows, note: code.isOmitted ? OMITTED : lacksText ? reason : "" };
}

/**
 * @param {Listing | string | undefined} listing
 * @returns {Instruction[]}
 */
function instructionsIn(listing) {
  if (typeof listing !== "object") {
    return [];
  }
  const numbers = new PackedNumbers(listing.numbers);
  let address = 0;
  return listing.texts.split("\n").map((text) => {
    address += numbers.next();
    const [size, line] = [numbers.next(), numbers.next()];
    const aligned = text.replace(/^\S+(?= )/, (mnemonic) => mnemonic.padEnd(6));
    return [address, aligned, line ? numbers.next() : NONE, line, size];
  });
}

/**
 * @param {Profile} profile
 * @param {ProfileFunction} fn
 * @returns {(address: number) => Instruction | undefined} The address of a caller
 *   lies inside its call.
 */
function instructionFinder({ code, functions }, fn) {
  const list = Object.entries(code.instructions).flatMap(([index, listing]) => {
    const owner = functions[Number(index)];
    const mayHold = fn.isInlined ? owner.object === fn.object : owner === fn;
    return mayHold ? instructionsIn(listing) : [];
  }).sort((a, b) => a[0] - b[0]);
  const starts = list.map(([start]) => start);
  return (address) => {
    const found = list[countUpTo(starts, address) - 1];
    return found && address - found[0] < found[4] ? found : undefined;
  };
}

/**
 * @param {Code} code
 * @param {number} file
 * @param {number} line
 * @returns {CodeRow}
 */
function lineAmongCode({ files }, file, line) {
  const { path, lines } = files[file];
  const text = `${baseName(path)}:${line}  ${lines[line]?.trim() ?? ""}`;
  return { place: "", text, kind: "remark" };
}
