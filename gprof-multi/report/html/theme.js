// Light or dark: as the system prefers, until the reader says otherwise.

import { byId } from "./dom.js";

/** @import { Store } from "./store.js" */

/** @param {Store} store */
export function offerThemes(store) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (
    store.choices.theme ? store.choices.theme === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", String(isDark()));
  };
  store.watch(["theme"], apply);
  system.addEventListener("change", () => {
    apply();
    store.announce("theme");
  });
  byId("theme").addEventListener(
    "click", () => store.go({ theme: isDark() ? "light" : "dark" }));
}
