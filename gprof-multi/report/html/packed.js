// Reading the long lists of whole numbers that packed.c writes as strings.

const RADIX = 31;
const FIRST_LEADING_DIGIT = "=".charCodeAt(0);
const FIRST_FINAL_DIGIT = "]".charCodeAt(0);

export class PackedNumbers {
  /** @param {string} text */
  constructor(text) {
    this.digits = text;
    this.at = 0;
  }

  next() {
    let value = 0;
    let digit = this.digits.charCodeAt(this.at++);
    while (digit < FIRST_FINAL_DIGIT) {
      value = (value + digit - FIRST_LEADING_DIGIT) * RADIX;
      digit = this.digits.charCodeAt(this.at++);
    }
    return value + digit - FIRST_FINAL_DIGIT;
  }

  /**
   * A list that is preceded by its length.
   * @template Item
   * @param {() => Item} readItem
   */
  list(readItem) {
    return Array.from({ length: this.next() }, readItem);
  }
}
