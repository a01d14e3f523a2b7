// Guesses what a mistyped word meant. Loaded only when a query has such a word.

import { singular } from "./words.js";

/**
 * Up to three words of the site that are one or two edits away, likeliest first.
 * @param {import("./files.js").Index} index
 * @param {string} typed
 * @param {number} pages A guess must be on more pages than this.
 */
export async function guesses(index, typed, pages) {
  const term = singular(typed);
  const most = typed.length < 8 ? 1 : 2;
  /** @type {{ word: string, cost: number }[]} */
  const near = [];
  for (const { word, common } of await index.words(term.length - most, typed.length + most)) {
    const edits = Math.min(distance(typed, word, most), distance(term, singular(word), most));
    if (!edits || edits > most || 2 ** common <= pages) continue;
    // Common words are likelier, and so is a right first letter.
    near.push({ word, cost: edits - common / 12 + (word[0] === typed[0] ? 0 : 0.4) });
  }
  near.sort((a, b) => a.cost - b.cost);
  return near.slice(0, 3).map(({ word, cost }) => ({ word, odds: 0.4 ** (cost - near[0].cost) }));
}

/**
 * The edits from `a` to `b`, with a swap as one. Any number above `most` means too many.
 * @param {string} a
 * @param {string} b
 * @param {number} most
 * @returns {number}
 */
function distance(a, b, most) {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  [a, b] = [a.slice(same), b.slice(same)];
  if (!a || !b) return a.length + b.length;
  if (most === 0 || Math.abs(a.length - b.length) > most) return Infinity;
  const after = (/** @type {number} */ x, /** @type {number} */ y) =>
    distance(a.slice(x), b.slice(y), most - 1);
  const swapped = a[0] === b[1] && a[1] === b[0] ? after(2, 2) : Infinity;
  return 1 + Math.min(after(1, 1), after(1, 0), after(0, 1), swapped);
}
