// Finds the parts of a page again after an edit, which may have added, removed or changed some.

/**
 * What a part is known by. Each is the hash of a text.
 * @typedef {object} Traits
 * @property {number} title Its summary, its labels, or else the name of its element.
 * @property {number} text All that it says below that.
 * @property {number} section The heading above it.
 * @property {number} around The texts of the parts before and after it.
 */

/** @type {(keyof Traits)[][]} What has to be equal, from the surest sign to the weakest. */
const SIGNS = [
  ["title", "text", "section", "around"],
  ["title", "text", "section"],
  ["title", "text"],
  ["title", "section", "around"],
  ["text", "section"],
  ["title", "section"],
  ["around"],
];

/**
 * For each part of the new page, the same part of the old one, if it was there.
 * @template {Traits} Old
 * @param {Old[]} before
 * @param {Traits[]} after
 * @returns {(Old | undefined)[]}
 */
export function pair(before, after) {
  /** @type {(Old | undefined)[]} */
  const pairs = after.map(() => undefined);
  const left = new Set(before);
  for (const sign of SIGNS) {
    const key = (/** @type {Traits} */ part) => sign.map((trait) => part[trait]).join();
    /** @type {Map<string, Old[]>} */
    const waiting = new Map();
    for (const part of [...left].reverse()) {
      if (!waiting.get(key(part))?.push(part)) waiting.set(key(part), [part]);
    }
    after.forEach((part, index) => {
      const old = (pairs[index] ??= waiting.get(key(part))?.pop());
      if (old) left.delete(old);
    });
  }
  return pairs;
}

/**
 * FNV-1a.
 * @param {string} text
 * @returns {number}
 */
export function hash(text) {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}
