// What a tab remembers from one load to the next. A browser may refuse to store it.

/**
 * @param {string} name
 * @returns {any} `null` if nothing is stored.
 */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`clusterdoc-${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`clusterdoc-${name}`, JSON.stringify(value));
  } catch {
    // The page then starts afresh at each load.
  }
}
