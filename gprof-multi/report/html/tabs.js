// A part of the page that shows one of several panes.  Only that one is kept
// up to date.

import { byId, make, onKeys } from "./dom.js";

/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Tab
 * @property {string} name The page has an element NAME-pane.
 * @property {string} title
 * @property {string[]} keys Of the choices and the state that it depends on.
 * @property {() => string | void} show May give a note for the heading.
 * @property {() => void} [mark] Shows what is selected.
 */

/**
 * @param {string} choice The page has elements CHOICE-tabs and CHOICE-note.
 * @param {Store} store
 * @param {(Tab | null)[]} offered The first is open at first.
 */
export function offerTabs(choice, store, offered) {
  const tabs = offered.flatMap((tab) => tab ?? []);
  const opened = () => tabs.find(({ name }) => name === store.choices[choice]) ?? tabs[0];
  /** @param {Tab} tab */
  const open = (tab) => store.go({ [choice]: tab === tabs[0] ? "" : tab.name });
  for (const tab of tabs) {
    const attributes = { id: `${tab.name}-tab`, role: "tab", tabindex: "-1" };
    const button = make("button", attributes, tab.title);
    byId(`${choice}-tabs`).append(button);
    const pane = byId(`${tab.name}-pane`);
    button.addEventListener("click", () => open(tab));
    store.watch([choice], () => {
      pane.hidden = opened() !== tab;
      button.setAttribute("aria-selected", String(!pane.hidden));
    });
  }
  for (const tab of tabs) {
    store.watch([choice, ...tab.keys], () => {
      if (opened() === tab) {
        const note = byId(`${choice}-note`);
        note.title = note.textContent = tab.show() ?? "";
      }
    });
    store.watch(
      [choice, ...tab.keys, "selected"], () => opened() === tab && tab.mark?.());
  }
  /** @param {number} step */
  const move = (step) => {
    open(tabs[(tabs.indexOf(opened()) + step + tabs.length) % tabs.length]);
    const stop = byId(`${opened().name}-pane`).querySelector("[tabindex='0']");
    /** @type {HTMLElement | null} */ (stop)?.focus();
  };
  onKeys(
    byId(`${choice}-panel`), { ArrowLeft: () => move(-1), ArrowRight: () => move(1) });
}
