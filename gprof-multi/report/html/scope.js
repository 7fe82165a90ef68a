// The choice of a rank, a process or threads.

import { byId, make } from "./dom.js";
import { formatCountOf, formatSeconds } from "./format.js";

/** @import { Process, Profile, Thread } from "./profile.js" */
/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Scope
 * @property {string} key Stands for it in the address.
 * @property {string} group The title of its part of the menu.
 * @property {string} text
 * @property {Set<number>} threads
 */

/**
 * @param {Profile} profile
 * @returns {Scope[]}
 */
export function scopesOf({ run: { processes, threads, briefCommands }, hasAllStacks }) {
  if (!hasAllStacks || threads.length < 2) {
    return [];
  }
  /** @type {(group: string, keyOf: (thread: Thread, index: number) => string,
   *   textOf: (thread: Thread, count: number) => string) => Scope[]} */
  const scopes = (group, keyOf, textOf) => {
    /** @type {Map<string, Scope>} */
    const found = new Map();
    for (const [index, thread] of threads.entries()) {
      const key = keyOf(thread, index);
      const scope = found.get(key) ?? { key, group, text: "", threads: new Set() };
      found.set(key, scope);
      scope.text = textOf(thread, scope.threads.add(index).size);
    }
    return found.size > 1 ? [...found.values()].filter(({ key }) => key) : [];
  };
  /** @param {Thread} thread */
  const rankOf = ({ process }) => processes[process].rank;
  const byName = scopes("Threads by name", ({ name }) => `name-${name}`,
    ({ name }, count) => `${name} (${formatCountOf(count, "thread")})`);
  return [
    ...scopes("Ranks",
      (thread) => (rankOf(thread) === null ? "" : `rank-${rankOf(thread)}`),
      (thread) => `rank ${rankOf(thread)}`),
    ...scopes("Processes", ({ process }) => `process-${process}`,
      ({ process }) => `${processName(processes[process])}, ${briefCommands[process]}`),
    ...byName.length < threads.length ? byName : [],
    ...scopes("Threads", (_, index) => `thread-${index}`,
      (thread) => threadName(processes, thread)),
  ];
}

/**
 * @param {Process[]} processes
 * @param {Thread} thread
 */
export function threadName(processes, { name, tid, process }) {
  const within = processes.length > 1 ? ` of ${processName(processes[process])}` : "";
  return `${name} (${tid ? `thread ${tid}` : "several threads"}${within})`;
}

/** @param {Process} process */
function processName({ pid, rank }) {
  return rank === null ? `process ${pid}` : `rank ${rank}, process ${pid}`;
}

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function offerScopes(profile, store) {
  const { scopes } = store.state;
  if (scopes.length === 0) {
    return;
  }
  const menu = /** @type {HTMLSelectElement} */ (byId("scope"));
  menu.hidden = false;
  menu.addEventListener("change", () => store.go({ threads: menu.value }));
  store.watch(["time"], () => menu.replaceChildren(...scopeOptions(profile, store)));
  store.watch(["time", "scope"], () => {
    menu.value = store.state.scope?.key ?? "";
  });
}

/**
 * @param {Profile} profile
 * @param {Store} store
 */
function* scopeOptions(profile, { state: { scopes, figures, stretch } }) {
  const byThread = new Float64Array(profile.run.threads.length);
  profile.weights.forEach(({ thread }, at) => {
    byThread[thread] += figures.weightsOfAll[at];
  });
  /** @param {Iterable<number>} threads */
  const timeOf = (threads) => [...threads].reduce((sum, at) => sum + byThread[at], 0);
  /** @type {(value: string, text: string, seconds: number) => HTMLElement} */
  const option = (value, text, seconds) => make(
    "option", { value }, `${text}: ${formatSeconds(seconds)} s`);

  yield option("", stretch ? "All threads" : "Whole run", timeOf(byThread.keys()));
  for (const label of new Set(scopes.map(({ group }) => group))) {
    const group = make("optgroup", { label });
    scopes.filter((scope) => scope.group === label)
      .map((scope) => ({ ...scope, seconds: timeOf(scope.threads) }))
      .sort((a, b) => b.seconds - a.seconds)
      .forEach(({ key, text, seconds }) => group.append(option(key, text, seconds)));
    yield group;
  }
}
