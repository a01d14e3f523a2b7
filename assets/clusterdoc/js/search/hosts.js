// Matches host names against the host lists in the index. Loaded only when a query may hold one.

const NAME = /\b(([a-z][-_a-z]*)\d[-\w]*)(?:\.[-\w.]+)?/gi;
const MOST_NAMES = 4;

/**
 * The names in a query that a list holds, as `n[001-120]` holds `n042`, each with its terms.
 * @param {import("./files.js").Index} index
 * @param {string} query
 */
export async function findHosts(index, query) {
  const names = [...query.matchAll(NAME)].slice(0, MOST_NAMES);
  const found = names.map(async ({ 0: withDomain, 1: name, 2: letters, index: start }) => {
    const text = name.toLowerCase();
    const candidates = await index.starting(`[${letters.toLowerCase()}`);
    const lists = candidates.filter((term) => holds(term.slice(1), text));
    /** @type {import("./words.js").Token} */
    const token = { text, role: "whole", start, end: start + withDomain.length };
    return lists.length ? { token, terms: [text.replace(/[-_]/g, ""), ...lists] } : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {string} list
 * @param {string} name
 * @returns {boolean}
 */
function holds(list, name) {
  const [open, close] = [list.indexOf("["), list.indexOf("]")];
  if (open < 0) return list === name;
  const [digits] = name.slice(open).match(/^\d+/) ?? [];
  if (!digits || !name.startsWith(list.slice(0, open))) return false;
  const number = Number(digits);
  const inRange = (/** @type {string} */ range) => {
    const [low, high = low] = range.split("-");
    return (
      Number(low) <= number &&
      number <= Number(high) &&
      `${number}`.padStart(low.length, "0") === digits
    );
  };
  return (
    list
      .slice(open + 1, close)
      .split(",")
      .some(inRange) && holds(list.slice(close + 1), name.slice(open + digits.length))
  );
}
