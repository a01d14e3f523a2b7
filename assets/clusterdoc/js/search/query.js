// Turns a query into needs: one for each word, with all the terms that would meet it.

import { emptyPosting, HEADING } from "./files.js";
import { singular, split, stem } from "./words.js";

/**
 * @typedef {import("./files.js").Index} Index
 * @typedef {import("./files.js").Postings} Postings
 * @typedef {import("./words.js").Token} Token
 * @typedef {{ terms: string[], weight: number, postings: Postings }} Variant Weight 1 is as typed.
 * @typedef {Token & { term: string, weight: number, heat: number, variants: Variant[],
 *   correction?: string }} Need
 */

const MOST_WORDS = 32;
/** Words that frame a question. */
const FRAME = new Set(
  `how what why when where which who not no get use using many much more need want should would
  could did am still some any about into up please`.split(/\s+/),
);

/** @param {Index} index @param {string} query */
export async function understand(index, query) {
  const hosts = await findHosts(index, query);
  const all = split(query).filter(({ start }) => !hosts.some((host) => start >= host.start && start < host.end));
  const tokens = all.filter(({ text }) => !index.stopWords.includes(text)).slice(0, MOST_WORDS);
  const typed = await Promise.all(tokens.map((token) => need(index, token, [singular(token.text)])));
  // `MaxWallTime` stands for its pieces where the site does not have it whole.
  const needs = typed.filter((one) => {
    const [word, piece] = typed.filter(({ role, start }) => role !== "whole" && start === one.start);
    const inPieces = piece && !word.heat;
    return one.role === "whole" || (one.role === "piece") === Boolean(inPieces);
  });
  const words = needs.filter(({ role }) => role !== "whole");
  const isShort = words.length <= 8;
  /** The needs that a run of words covers. @param {Need[]} run */
  const within = (run) =>
    needs.filter((one) => (one.role === "whole" ? one.start >= run[0].start && one.end <= run[run.length - 1].end && !/^[-$]/.test(one.text) : run.includes(one)));

  await Promise.all([
    ...needs.filter(({ role }) => role === "whole").map(async (whole) => {
      const parts = words.filter(({ start, end }) => start >= whole.start && end <= whole.end);
      for (const part of parts) part.weight /= parts.length;
      if (!whole.heat && whole.end === query.length) await complete(index, whole);
      if (parts.length < 2) return;
      await offer(index, parts, [whole.term], 1);
      await offer(index, [whole], parts.map(({ term }) => term), 0.1, 0.8);
    }),
    ...words.slice(1).map((word, n) => offer(index, within([words[n], word]), [singular(words[n].text + word.text)], 0.9)),
    ...synonyms(index, all, words).map(({ run, terms }) => offer(index, within(run), terms, 0.45, isShort ? 0.9 : 0.5)),
  ]);
  await Promise.all(words.map((word) => widen(index, word, isShort, word.end === query.length)));
  for (const word of words) word.weight *= FRAME.has(word.text) ? 0.25 : topicality(word);
  const named = hosts.map((host) => need(index, host, [host.text.replace(/[-_]/g, ""), ...host.lists]));
  return [...needs, ...(await Promise.all(named))];
}

/** @param {Index} index @param {Token} token @param {string[]} terms @returns {Promise<Need>} */
async function need(index, token, terms) {
  const lists = await Promise.all(terms.map(index.postings));
  const variants = lists.map((postings, n) => ({ terms: [terms[n]], weight: 1, postings }));
  return { ...token, term: terms[0], weight: 1, heat: heat(lists[0]), variants };
}

/** How much of the site is about a term. @param {Postings} postings */
function heat(postings) {
  let sum = 0;
  for (const { places, spots } of postings.values()) {
    sum += places & 1 ? 10 : spots.some(({ stress }) => stress === HEADING) ? 3 : 1;
  }
  return sum;
}

/** Less for a word that is rare only because no page is about it, like "laptop". @param {Need} word */
function topicality({ variants }) {
  const named = variants.reduce((sum, { weight, postings }) => sum + weight * (heat(postings) - postings.size), 0);
  return 0.5 + (0.5 * named) / (named + 2);
}

/**
 * Lets a phrase meet needs. It weighs `most` where the site prefers it to what was typed.
 * @param {Index} index @param {Need[]} needs @param {string[]} terms @param {number} least
 */
async function offer(index, needs, terms, least, most = least) {
  const postings = phrase(await Promise.all(terms.map(index.postings)));
  if (!postings.size) return;
  const own = heat(postings);
  const weight = least + ((most - least) * own) / (own + 2 * Math.min(...needs.map((one) => one.heat)));
  for (const { variants } of needs) {
    const known = variants.find((variant) => `${variant.terms}` === `${terms}`);
    if (known) known.weight = Math.max(known.weight, weight);
    else variants.push({ terms, weight, postings });
  }
}

/** Adds other forms, completions and corrections. @param {Index} index @param {Need} word @param {boolean} isShort @param {boolean} isLast */
async function widen(index, word, isShort, isLast) {
  if (!/\p{L}/u.test(word.term)) return;
  const root = stem(word.term);
  for (const term of root.length > 2 ? await index.starting(root, 2) : []) {
    if (stem(term) === root) await offer(index, [word], [term], 0.4, 0.95);
  }
  if (FRAME.has(word.text)) return;
  if (isLast || (isShort && !word.heat)) await complete(index, word);
  const known = word.variants.reduce((sum, { postings }) => sum + heat(postings), 0);
  if (word.text.length < 4 || known > (isShort ? 2 : 0)) return;
  const most = word.text.length < 8 ? 1 : 2;
  const near = (await index.words(word.term.length - most, word.text.length + most))
    .map(({ word: other, common }) => {
      const edits = Math.min(distance(word.text, other, most), distance(word.term, singular(other), most));
      return { other, edits, common, cost: edits - common / 12 + (other[0] === word.text[0] ? 0 : 0.4) };
    })
    .filter(({ edits, common }) => edits && edits <= most && (!known || 2 ** common > 2 * known))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 3);
  const trust = known || !isShort ? 0.5 : 0.95;
  await Promise.all(near.map(({ other, cost }) => offer(index, [word], [singular(other)], trust * 0.4 ** (cost - near[0].cost))));
  if (!known) word.correction = near[0]?.other;
}

/** @param {Index} index @param {Need} need */
async function complete(index, need) {
  for (const term of need.text.length > 1 ? (await index.starting(need.text)).slice(0, 12) : []) {
    await offer(index, [need], [term], 0.1, 0.9);
  }
}

/** The synonyms of each run of words. @param {Index} index @param {Token[]} tokens @param {Need[]} words */
function synonyms(index, tokens, words) {
  const termsOf = (/** @type {Token[]} */ all) => all.filter(({ role }) => role === "word").map(({ text }) => singular(text));
  const query = ` ${termsOf(tokens).join(" ")} `;
  return index.synonyms.flatMap((group) => {
    const members = group.map((text) => split(text)).map((all) => ({
      full: termsOf(all),
      terms: termsOf(all.filter(({ text }) => !index.stopWords.includes(text))),
    }));
    return members.flatMap(({ full, terms }) => {
      const at = words.findIndex((_, n) => terms.every((term, k) => words[n + k]?.term === term));
      if (at < 0 || !terms.length || !query.includes(` ${full.join(" ")} `)) return [];
      // The index cannot tell "log in" from "log".
      const others = members.filter((one) => one.terms !== terms && (one.terms.length > 1 || one.full.length === 1) && one.terms.length);
      return others.map((other) => ({ run: words.slice(at, at + terms.length), terms: other.terms }));
    });
  });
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
