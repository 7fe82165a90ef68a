// A table that sorts by any column and whose rows can be chosen by mouse or
// keyboard.  At first the page has only the rows in sight; more enter it in
// batches, as the reader nears either end.  The whole table is one stop for Tab.

import { byId, make, onKeys, scrollToShow } from "./dom.js";
import { formatCount } from "./format.js";

/** @import { Content } from "./dom.js" */
/** @import { Store } from "./store.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind Its class in the style.  "name" and "text" sort
 *   upwards at first, all others downwards.
 * @property {string} [hint]
 * @property {(row: Row) => number | string} [key] Without it, it cannot be sorted by.
 * @property {(row: Row) => Content} cell
 */

const BATCH = 60;
const PAGE = 10;
const LEAST_ROW_HEIGHT = 18;
const CROWDED_COLUMNS = 6;

/** @template Row */
export class Table {
  /**
   * @param {string} name The page has an element NAME-table that scrolls.
   * @param {Store} store Its choice sort-NAME is a title after "+" or "-".
   * @param {(row: Row) => void} choose
   * @param {string} sortTitle The column to sort by at first.  While there is
   *   none of this title, rows keep their order.
   */
  constructor(name, store, choose, sortTitle) {
    const home = byId(`${name}-table`);
    this.home = home;
    this.store = store;
    this.choose = choose;
    this.sortChoice = `sort-${name}`;
    this.firstOrder = `-${sortTitle}`;
    /** @type {Column<Row>[]} */
    this.columns = [];
    /** @type {Row[]} */
    this.unsorted = [];
    /** @type {Row[]} */
    this.rows = [];
    /** @type {(row: Row) => boolean} */
    this.isCurrent = () => false;
    this.whenEmpty = "";
    /** The first of `rows` that is in the page. */
    this.first = 0;
    /** How many rows fill the table's window. */
    this.room = PAGE;
    /** Asking the browser would make it lay out the whole page. */
    this.isScrolled = false;
    this.head = make("tr", {});
    this.body = make("tbody", {});
    this.foot = make("p", { class: "table-foot" });
    const label = { "aria-label": home.dataset.label ?? "" };
    home.tabIndex = -1;
    home.append(
      make("table", label, make("thead", {}, this.head), this.body), this.foot);
    this.listen();
  }

  listen() {
    const { home } = this;
    this.store.onChange([this.sortChoice], () => this.refill());
    home.addEventListener("scroll", () => {
      this.isScrolled = home.scrollTop > 0;
      this.fillWindow();
    });
    new ResizeObserver(() => this.fillWindow()).observe(home);
    onKeys(home, {
      ArrowUp: () => this.moveFocus(-1),
      ArrowDown: () => this.moveFocus(1),
      PageUp: () => this.moveFocus(-PAGE),
      PageDown: () => this.moveFocus(PAGE),
      Home: () => this.goHome(),
      Enter: () => this.focusedLine()?.click(),
      " ": () => this.focusedLine()?.click(),
      s: () => this.sortByNext(1),
      S: () => this.sortByNext(0),
    });
  }

  fillWindow() {
    const { scrollTop, clientHeight, scrollHeight } = this.home;
    if (clientHeight === 0) {
      return;
    }
    this.room = Math.ceil(clientHeight / LEAST_ROW_HEIGHT);
    const nearsEnd = scrollTop > 0 && scrollTop + 2 * clientHeight > scrollHeight;
    if (this.first > 0 && scrollTop < clientHeight) {
      const first = Math.max(this.first - BATCH, 0);
      this.body.prepend(...this.rows.slice(first, this.first).map((it) => this.line(it)));
      this.first = first;
      this.home.scrollTop = scrollTop + this.home.scrollHeight - scrollHeight;
    }
    this.extend(nearsEnd ? this.end + BATCH : this.first + this.room);
  }

  /** The first of `rows` after those in the page. */
  get end() {
    return this.first + this.body.rows.length;
  }

  /** @param {number} first The row with which the page's rows start anew. */
  startAt(first) {
    this.first = first;
    this.body.replaceChildren();
    this.extend(first + this.room);
  }

  goHome() {
    this.startAt(0);
    this.moveFocus(0);
  }

  /**
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   */
  show(columns, rows, whenEmpty = "None") {
    this.columns = columns;
    this.unsorted = rows;
    this.whenEmpty = whenEmpty;
    this.home.classList.toggle("crowded", columns.length >= CROWDED_COLUMNS);
    this.head.replaceChildren(...columns.map((column) => this.heading(column)));
    this.refill();
  }

  /** @param {(row: Row) => boolean} isCurrent Which rows to mark as chosen. */
  mark(isCurrent) {
    this.isCurrent = isCurrent;
    for (const line of this.body.rows) {
      const row = this.rows[this.first + line.sectionRowIndex];
      line.setAttribute("aria-current", String(isCurrent(row)));
    }
  }

  /**
   * Scroll to a row, with some rows on either side of it.
   * @param {number} index
   */
  reveal(index, rowsAround = 0) {
    if (index > this.end + BATCH) {
      this.startAt(index - BATCH);
    }
    this.extend(index + this.room);
    const line = this.body.rows[index - this.first];
    if (line && this.home.clientHeight > 0) {
      const { offsetTop: top, offsetHeight: height } = line;
      const around = rowsAround * height;
      scrollToShow(
        this.home, top - this.head.offsetHeight - around, top + height + around);
      this.isScrolled = true;
      this.moveStop(line);
    }
  }

  /** @param {Column<Row>} column */
  heading(column) {
    const attributes = { title: column.hint ?? "", tabindex: "-1" };
    const button = make("button", attributes, column.title);
    button.addEventListener("click", () => this.sortBy(column));
    return make(
      "th", { scope: "col", class: column.kind }, column.key ? button : column.title);
  }

  get order() {
    const order = this.store.choices[this.sortChoice] || this.firstOrder;
    return { title: order.slice(1), isAscending: order.startsWith("+") };
  }

  /** @param {Column<Row>} column */
  sortBy({ title, kind }) {
    const { order } = this;
    const isAscending = order.title === title
      ? !order.isAscending : ["name", "text"].includes(kind);
    this.store.go({ [this.sortChoice]: (isAscending ? "+" : "-") + title });
  }

  /** @param {number} step 0 reverses the order. */
  sortByNext(step) {
    const columns = this.columns.filter(({ key }) => key);
    const at = columns.findIndex(({ title }) => title === this.order.title);
    const column = columns[(at + step) % columns.length];
    if (column) {
      this.sortBy(column);
    }
  }

  refill() {
    const { title: sortTitle, isAscending } = this.order;
    const order = isAscending ? "ascending" : "descending";
    this.rows = this.unsorted;
    for (const [index, { title, key }] of this.columns.entries()) {
      const isSorted = title === sortTitle;
      this.head.cells[index].setAttribute("aria-sort", isSorted ? order : "none");
      if (isSorted && key) {
        this.rows = sortedBy(this.rows, key, isAscending);
      }
    }
    const hadFocus = this.focusedLine() ?? document.activeElement === this.foot;
    this.startAt(0);
    this.foot.tabIndex = this.rows.length > 0 ? -1 : 0;
    if (this.isScrolled) {
      this.home.scrollTop = 0;
    }
    if (hadFocus) {
      this.moveFocus(0);
    }
  }

  /** @param {number} end The page is to have the rows before this one. */
  extend(end) {
    for (const row of this.rows.slice(this.end, end)) {
      this.body.append(this.line(row));
    }
    const rest = this.rows.length - this.end;
    const more = rest > 0 ? `${formatCount(rest)} more below` : "";
    this.foot.textContent = this.rows.length > 0 ? more : this.whenEmpty;
  }

  /** @param {Row} row */
  line(row) {
    const line = make(
      "tr",
      { "aria-current": String(this.isCurrent(row)) },
      ...this.columns.map(
        (column) => make("td", { class: column.kind }, column.cell(row))));
    line.tabIndex = this.body.firstChild ? -1 : 0;
    line.addEventListener("click", () => this.choose(row));
    line.addEventListener("focus", () => this.moveStop(line));
    return line;
  }

  /** @param {HTMLElement} line Becomes the table's stop for Tab. */
  moveStop(line) {
    this.body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    line.tabIndex = 0;
  }

  focusedLine() {
    const line = document.activeElement;
    return line instanceof HTMLTableRowElement && this.body.contains(line)
      ? line : null;
  }

  /** @param {number} step */
  moveFocus(step) {
    const { first } = this;
    const wanted = first + (this.focusedLine()?.sectionRowIndex ?? 0) + step;
    const index = Math.max(Math.min(wanted, this.rows.length - 1), first);
    this.extend(index + 1);
    (this.body.rows[index - first] ?? this.foot).focus();
  }
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number | string} keyOf
 * @param {boolean} isAscending
 */
function sortedBy(rows, keyOf, isAscending) {
  const sign = isAscending ? 1 : -1;
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)))
    .map(({ row }) => row);
}
