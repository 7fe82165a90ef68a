// Time by object, as a bar that is the key to the colours, and as a table.

import { objectName, timeColumn } from "./cells.js";
import { byId, make, span } from "./dom.js";
import { formatShare } from "./format.js";
import { Table } from "./table.js";

/** @import { Figures } from "./figures.js" */
/** @import { Profile, ProfileObject } from "./profile.js" */
/** @import { Store } from "./store.js" */
/** @import { Column } from "./table.js" */
/** @import { Tab } from "./tabs.js" */

const LEAST_SHARE_LABELLED = 0.04;

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Tab}
 */
export function objectTab(profile, store) {
  /** @type {Table<ProfileObject>} */
  const table = new Table(
    "object", store, (object) => chooseObject(store, object), "Self");
  const called = new Set(profile.listedFunctions.map((fn) => fn.object));
  const show = () => {
    const { figures } = store.state;
    table.show(objectColumns(profile, figures), profile.objects.filter((object) => (
      figures.isWholeRun ? called.has(object) : figures.objectTotal[object.index] > 0)));
    table.mark((object) => object === store.state.chosenObject);
  };
  return { name: "object", title: "Objects", keys: ["figures", "chosenObject"], show };
}

/**
 * Go to the table `table` with only the functions of `object`, or let go of it.
 * @param {Store} store
 * @param {ProfileObject} object
 */
export function chooseObject(store, object, table = "function") {
  store.go(store.state.chosenObject === object
    ? { object: "" } : { object: object.key, table });
}

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function showObjectBar({ objects }, store) {
  store.watch(["figures", "chosenObject"], () => {
    const { figures: { objectSelf, seconds }, chosenObject } = store.state;
    const timed = objects.filter(({ index }) => objectSelf[index] > 0)
      .sort((a, b) => objectSelf[b.index] - objectSelf[a.index]);
    byId("object-bar").replaceChildren(...timed.map((object) => {
      const share = objectSelf[object.index] / seconds;
      const text = `${object.label} ${formatShare(share, 1)}`;
      const segment = make("span", {
        title: text,
        class: chosenObject && chosenObject !== object ? "faded" : "",
        style: `flex: ${share}; background: var(${object.colour})`,
      }, share < LEAST_SHARE_LABELLED ? "" : text);
      segment.addEventListener("click", () => chooseObject(store, object));
      return segment;
    }));
  });
}

/** @param {ProfileObject} object */
function objectWithFile(object) {
  const cell = objectName(object);
  if (object.realName) {
    cell.append(span("muted", ` (${object.realName})`));
  }
  return cell;
}

/** @param {ProfileObject} object */
function countingOf(object) {
  if (object.isPseudo) {
    return "";
  }
  if (object.isInstrumented) {
    return "counted";
  }
  return object.hasLibcalls ? "at symbols" : "not counted";
}

/**
 * @param {Profile} profile
 * @param {Figures} figures
 * @returns {Column<ProfileObject>[]}
 */
function objectColumns(profile, { objectSelf, objectTotal, seconds }) {
  /** @type {Column<ProfileObject>[]} */
  const columns = [
    { title: "Object", kind: "name", key: ({ label }) => label, cell: objectWithFile },
  ];
  if (seconds > 0) {
    columns.push(timeColumn(
      "Self", "Seconds in the object's own code",
      ({ index }) => objectSelf[index], seconds));
  }
  if (seconds > 0 && !profile.run.isClassic) {
    columns.push(timeColumn(
      "Total", "Seconds with the object anywhere on the stack",
      ({ index }) => objectTotal[index], seconds));
  }
  if (profile.hasCalls) {
    columns.push({
      title: "Calls",
      hint: "Counted where the object is instrumented, or named in GMON_LIBCALLS",
      kind: "text",
      key: countingOf,
      cell: (object) => span(object.isInstrumented ? "" : "absent", countingOf(object)),
    });
  }
  return columns;
}
