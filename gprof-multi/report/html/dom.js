// Making and finding elements.  A string given as content always becomes a
// text node, so that no name or path is ever parsed as markup.

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Content[]} contents
 */
export function make(tag, attributes, ...contents) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...contents);
  return element;
}

/**
 * @param {string} className
 * @param {Content[]} contents
 */
export function span(className, ...contents) {
  return make("span", { class: className }, ...contents);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) {
    throw new Error(`the page has no element "${id}"`);
  }
  return element;
}

/**
 * Run the action that `actions` has for a key pressed within `target`.
 * @param {HTMLElement} target
 * @param {Record<string, () => void>} actions
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    // A menu takes letters as the start of an item, and no item starts with "/".
    const isTyping = event.target instanceof HTMLInputElement
      || (event.target instanceof HTMLSelectElement && event.key !== "/");
    const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
    if (action && !isBrowsers && !(isTyping && event.key.length === 1)) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  });
}

/**
 * A titled figure, for a list of the class "facts".
 * @param {string} title
 * @param {Content[]} value
 */
export function fact(title, ...value) {
  return make("div", {}, make("dt", {}, title), make("dd", {}, ...value));
}

/**
 * Scroll `element`, and not the page around it, no further than is needed.
 * @param {HTMLElement} element
 * @param {number} top Within all of its content, like `bottom`.
 * @param {number} bottom
 */
export function scrollToShow(element, top, bottom) {
  const least = bottom - element.clientHeight;
  element.scrollTop = Math.min(Math.max(element.scrollTop, least), top);
}

/**
 * Show the page's one tip below a point of the window.  No contents hide it.
 * @param {Content[]} contents
 */
export function showTip(contents, x = 0, y = 0) {
  const tip = byId("flame-tip");
  tip.replaceChildren(...contents);
  if (contents.length > 0) {
    const { clientWidth, clientHeight } = document.documentElement;
    const { offsetWidth: width, offsetHeight: height } = tip;
    const left = Math.max(Math.min(x + 12, clientWidth - width - 4), 0);
    const top = y + 6 + height > clientHeight ? y - 24 - height : y + 6;
    tip.style.translate = `${left}px ${top}px`;
  }
}
