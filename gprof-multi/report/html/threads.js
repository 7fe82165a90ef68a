// The table of threads, with what each was doing.

import { ACTIVITY_COUNT, kindsOfTime, timeOfKind } from "./activity.js";
import { timeCell } from "./cells.js";
import { span } from "./dom.js";
import { sumOf } from "./figures.js";
import { formatSeconds } from "./format.js";
import { threadName } from "./scope.js";
import { Table } from "./table.js";

/** @import { Profile } from "./profile.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

/** @typedef {{ index: number, text: string, byActivity: Float64Array }} ThreadRow */

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab | null}
 */
export function threadTab(profile, store) {
  const { threads, processes } = profile.run;
  if (store.state.scopes.length === 0) {
    return null;
  }
  /** @type {Table<ThreadRow>} */
  const table = new Table(
    "thread", store, ({ index }) => store.toggle("threads", `thread-${index}`), "Time");
  const show = () => {
    const rows = threads.map((thread, index) => ({
      index,
      text: threadName(processes, thread),
      byActivity: new Float64Array(ACTIVITY_COUNT),
    }));
    const { weightsOfAll } = store.state.figures;
    profile.weights.forEach(({ thread, activity }, at) => {
      if (weightsOfAll[at] > 0) {
        rows[thread].byActivity[activity] += weightsOfAll[at];
      }
    });
    table.show(threadColumns(profile), rows.filter((row) => sumOf(row.byActivity) > 0));
    return "Shares are of each thread's own time";
  };
  const mark = () => table.mark(
    ({ index }) => store.state.scope?.threads.has(index) ?? false);
  store.onChange(["scope"], mark);
  return { name: "thread", title: "Threads", keys: ["stretch"], show, mark };
}

/**
 * @param {Profile} profile
 * @returns {Column<ThreadRow>[]}
 */
function threadColumns(profile) {
  return [
    {
      title: "Thread",
      kind: "name",
      key: ({ text }) => text,
      cell: ({ text }) => Object.assign(span("", text), { title: text }),
    },
    {
      title: "Time",
      kind: "number",
      key: ({ byActivity }) => sumOf(byActivity),
      cell: ({ byActivity }) => span("seconds", formatSeconds(sumOf(byActivity))),
    },
    ...kindsOfTime(profile).map((kind) => /** @type {Column<ThreadRow>} */ ({
      title: kind.title,
      hint: kind.hint,
      kind: "time",
      key: ({ byActivity }) => timeOfKind(kind, byActivity),
      cell: ({ byActivity }) => timeCell(timeOfKind(kind, byActivity), sumOf(byActivity)),
    })),
  ];
}
