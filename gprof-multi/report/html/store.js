// What the reader has chosen.  The views share this and nothing else.
//
// The choices are the parameters in the address, after "#".  So a reload or a
// copied address gives the same view, and Back undoes a step.

/** @import { State } from "./state.js" */

/**
 * An empty or missing parameter means the default.  See state.js for the names.
 * @typedef {Record<string, string | undefined>} Choices
 */

export class Store {
  /** @param {(choices: Choices) => State} derive */
  constructor(derive) {
    this.derive = derive;
    this.choices = readAddress();
    this.state = derive(this.choices);
    /** @type {{ keys: string[], react: () => void }[]} */
    this.listeners = [];
    /** The kind of the last step, if more of that kind are part of it. */
    this.openStep = "";
    addEventListener("popstate", () => {
      this.openStep = "";
      this.adopt(readAddress());
    });
  }

  /**
   * Take a step.
   * @param {Choices} changes
   * @param {string} kind Steps of one kind in a row, like the letters of a
   *   search, are undone together.
   */
  go(changes, kind = "") {
    const choices = { ...this.choices, draft: "", ...changes };
    const address = addressOf(choices);
    if (address !== addressOf(readAddress())) {
      const write = kind && kind === this.openStep ? "replaceState" : "pushState";
      history[write](null, "", address);
      this.openStep = kind;
    }
    this.adopt(choices);
  }

  /**
   * Set a parameter, or clear it if it has that value already.
   * @param {string} name
   * @param {string} value
   */
  toggle(name, value) {
    this.go({ [name]: this.choices[name] === value ? "" : value });
  }

  /**
   * Show a stretch of time that is still being dragged, and is no step yet.
   * @param {string} draft
   */
  preview(draft) {
    this.adopt({ ...this.choices, draft });
  }

  /** @param {Choices} choices */
  adopt(choices) {
    /** @type {Record<string, unknown>} */
    const before = { ...this.choices, ...this.state };
    this.choices = choices;
    this.state = this.derive(choices);
    /** @type {Record<string, unknown>} */
    const after = { ...this.choices, ...this.state };
    this.announce(...Object.keys({ ...before, ...after }).filter(
      (key) => (before[key] || "") !== (after[key] || "")));
  }

  /** @param {string[]} changed */
  announce(...changed) {
    for (const { keys, react } of this.listeners) {
      if (keys.some((key) => changed.includes(key))) {
        react();
      }
    }
  }

  /**
   * @param {string[]} keys Of the choices or of the state.
   * @param {() => void} react
   */
  onChange(keys, react) {
    this.listeners.push({ keys, react });
  }

  /**
   * Like `onChange`, and react once now.
   * @param {string[]} keys
   * @param {() => void} react
   */
  watch(keys, react) {
    this.onChange(keys, react);
    react();
  }
}

/** @returns {Choices} */
function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Choices} choices */
function addressOf(choices) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(choices)) {
    if (value) {
      parameters.set(name, value);
    }
  }
  parameters.sort();
  return `#${parameters}`;
}
