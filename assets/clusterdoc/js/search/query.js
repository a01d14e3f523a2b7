// Turns a query into needs: one for each word, with all the terms that would meet it.

import { emptyPosting } from "./files.js";
import { singular, split, stem } from "./words.js";

/**
 * @typedef {import("./files.js").Index} Index
 * @typedef {import("./files.js").Postings} Postings
 * @typedef {{ terms: string[], weight: number, postings: Postings }} Variant Weight 1 is as typed.
 * @typedef {{ typed: string, term: string, weight: number, isWord: boolean, isOpen: boolean,
 *   variants: Variant[], correction?: string }} Need `isOpen`: it may be half typed.
 */

const MOST_WORDS = 32;
/** Words that frame a question. */
const FRAME = /^(how|what|why|when|where|which|who|not|no|get|use|using|many|much|more|need|want|should|would|could|did|am|still|some|any|about|into|up|please)$/;

/** @param {Index} index @param {string} query */
export async function understand(index, query) {
  const hosts = await findHosts(index, query);
  const tokens = split(query).filter(
    ({ text, start }) => !index.stopWords.includes(text) && !hosts.some((host) => start >= host.start && start < host.end),
  );
  /** @param {import("./words.js").Token} token @param {number} weight @returns {Need} */
  const need = ({ text, role, end }, weight) => ({
    typed: text, term: singular(text), weight, isWord: role === "word", isOpen: end === query.length, variants: [],
  });
  /** @param {Need[]} needs @param {string[]} terms @param {number} weight */
  const offer = async (needs, terms, weight) => {
    const postings = phrase(await Promise.all(terms.map(index.postings)));
    for (const { variants } of postings.size ? needs : []) {
      if (!variants.some((known) => `${known.terms}` === `${terms}`)) variants.push({ terms, weight, postings });
    }
    return postings.size;
  };

  /** @type {Need[]} */
  const needs = [];
  const kept = tokens.slice(0, MOST_WORDS);
  const counts = await Promise.all(kept.map(async ({ text }) => (await index.postings(singular(text))).size));
  const pieces = (/** @type {number} */ start) => kept.filter((t) => t.role === "piece" && t.start === start);
  const made = [];
  for (const [n, token] of kept.entries()) {
    if (token.role === "piece") continue;
    // `MaxWallTime` stands for its pieces where the site does not have it whole.
    const parts = token.role === "word" && !counts[n] && pieces(token.start).length ? pieces(token.start) : [token];
    const inside = made.filter(({ start }) => token.role === "whole" && start >= token.start).map((m) => m.need);
    for (const part of parts) {
      const added = { ...need(part, FRAME.test(part.text) ? 0.25 : 1), isWord: token.role === "word" };
      await offer([added], [added.term], 1);
      if (!added.isWord && !counts[n] && added.isOpen) await complete(index, added, offer);
      if (!added.isWord && !added.variants.length) continue;
      needs.push(added);
      made.push({ start: part.start, need: added });
      for (const word of inside) word.weight /= inside.length;
      if (inside.length > 1) await offer(inside, [added.term], 1);
    }
  }

  for (const host of hosts) {
    needs.push({ ...need(host, 1), isWord: false });
    for (const term of [host.text.replace(/[-_]/g, ""), ...host.lists]) await offer(needs.slice(-1), [term], 1);
  }

  const words = needs.filter((word) => word.isWord);
  const isShort = words.length <= 8;
  await Promise.all([
    ...words.slice(1).map((word, n) => offer([words[n], word], [singular(words[n].typed + word.typed)], 0.9)),
    ...synonyms(index, words).map(({ of, terms }) => offer(of, terms, isShort ? 0.6 : 0.3)),
  ]);
  await Promise.all(words.map((word) => widen(index, word, isShort, offer)));
  return needs;
}

/** @typedef {(needs: Need[], terms: string[], weight: number) => Promise<number>} Offer */

/** On how many pages a need is met as typed. @param {Need} need */
const exactPages = (need) => need.variants.find(({ weight }) => weight === 1)?.postings.size ?? 0;

/** Adds a word's other forms, completions and corrections. @param {Index} index @param {Need} word @param {boolean} isShort @param {Offer} offer */
async function widen(index, word, isShort, offer) {
  const pages = exactPages(word);
  if (!/\p{L}/u.test(word.term) || word.weight === 0.25) return;
  const root = stem(word.term);
  for (const term of root.length > 2 ? await index.starting(root, 2) : []) {
    if (stem(term) === root) await offer([word], [term], pages ? 0.5 : 0.9);
  }
  if (word.isOpen || (isShort && !pages)) await complete(index, word, offer);
  const known = word.variants.reduce((sum, { postings }) => sum + postings.size, 0);
  const isTitle = word.variants.some(({ postings }) => [...postings.values()].some(({ places }) => places));
  if (word.typed.length < 4 || known > (isShort ? 2 : 0) || isTitle) return;
  const most = word.typed.length < 8 ? 1 : 2;
  const near = (await index.words(word.term.length - most, word.typed.length + most))
    .map(({ word: other, common }) => {
      const edits = Math.min(distance(word.typed, other, most), distance(word.term, singular(other), most));
      return { other, edits, common, cost: edits - common / 12 + (other[0] === word.typed[0] ? 0 : 0.4) };
    })
    .filter(({ edits, common }) => edits && edits <= most && (!known || 2 ** common > 2 * known))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 3);
  for (const { other, cost } of near) {
    await offer([word], [singular(other)], (known || !isShort ? 0.5 : 0.95) * 0.4 ** (cost - near[0].cost));
  }
  if (!known) word.correction = near[0]?.other;
}

/** @param {Index} index @param {Need} need @param {Offer} offer */
async function complete(index, need, offer) {
  const pages = exactPages(need);
  if (need.typed.length < (pages ? 3 : 2)) return;
  for (const term of (await index.starting(need.typed)).slice(0, 12)) {
    await offer([need], [term], 0.1 + 0.8 / (1 + pages / 2));
  }
}

/** The names in a query that host lists hold, as `n[001-120]` holds `n042`. @param {Index} index @param {string} query */
async function findHosts(index, query) {
  const names = [...query.toLowerCase().matchAll(/\b([a-z][-_a-z]*)\d[-\w]*(?:\.[-\w.]+)?/g)].slice(0, 4);
  const found = await Promise.all(names.map(async ({ 0: whole, 1: letters, index: start }) => {
    const [text] = whole.split(".");
    const lists = (await index.starting(`[${letters}`)).filter((list) => holds(list.slice(1), text));
    return { text, role: /** @type {const} */ ("whole"), start, end: start + whole.length, lists };
  }));
  return found.filter(({ lists }) => lists.length);
}

/** @param {string} list @param {string} name */
function holds(list, name) {
  const digits = name.match(`^${list.replace(/\[.*?\]/g, "(\\d{1,18})")}$`);
  return digits && list.match(/(?<=\[).*?(?=\])/g)?.every((ranges, n) => ranges.split(",").some((range) => {
    const [[low, high = low], number] = [range.split("-"), digits[n + 1]];
    return +low <= +number && +number <= +high && `${+number}`.padStart(low.length, "0") === number;
  }));
}

/** The synonyms of each run of words. @param {Index} index @param {Need[]} words */
function synonyms(index, words) {
  const termsOf = (/** @type {string} */ text) =>
    split(text).filter((t) => t.role === "word" && !index.stopWords.includes(t.text)).map((t) => singular(t.text));
  return index.synonyms.flatMap((group) => {
    const members = group.map(termsOf).filter((terms) => terms.length);
    return members.flatMap((member) => {
      const at = words.findIndex((_, n) => member.every((term, k) => words[n + k]?.term === term));
      const others = at < 0 ? [] : members.filter((terms) => terms !== member);
      return others.map((terms) => ({ of: words.slice(at, at + member.length), terms }));
    });
  });
}

/** Where the terms follow each other. @param {Postings[]} lists */
function phrase([first, ...rest]) {
  if (!rest.length) return first;
  /** @type {Postings} */
  const found = new Map();
  for (const [page, posting] of first) {
    const others = rest.map((list) => list.get(page) ?? emptyPosting());
    const follows = (/** @type {number} */ passage, /** @type {number} */ at) =>
      others.every(({ spots }, n) => spots.find((s) => s.passage === passage)?.positions.includes(at + n + 1));
    const spots = posting.spots
      .map((spot) => ({ ...spot, positions: spot.positions.filter((at) => follows(spot.passage, at)) }))
      .filter(({ positions }) => positions.length)
      .map((spot) => ({ ...spot, stress: spot.positions[0] > spot.words ? Math.min(spot.stress, 1) : spot.stress }));
    const places = others.reduce((all, other) => all & other.places, posting.places);
    const links = Math.min(posting.links, ...others.map((other) => other.links));
    if (spots.length) found.set(page, { ...posting, places, links, spots });
  }
  return found;
}

/** Edits from `a` to `b`, with a swap as one; any number above `most` means too many. @param {string} a @param {string} b @param {number} most @returns {number} */
function distance(a, b, most) {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  [a, b] = [a.slice(same), b.slice(same)];
  if (!a || !b) return a.length + b.length;
  if (!most) return 9;
  const edits = [[1, 1], [1, 0], [0, 1], ...(a[0] === b[1] && a[1] === b[0] ? [[2, 2]] : [])];
  return 1 + Math.min(...edits.map(([x, y]) => distance(a.slice(x), b.slice(y), most - 1)));
}
