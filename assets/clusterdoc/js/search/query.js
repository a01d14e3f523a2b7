// Turns a query into needs: one for each word and name, with all the terms that would meet it.

import { emptyPosting, HEADING } from "./files.js";
import { singular, split, stem } from "./words.js";

/**
 * @import { Index, Postings } from "./files.js"
 * @import { Token } from "./words.js"
 * @typedef {{ terms: string[], weight: number, postings: Postings }} Variant Weight 1 is as typed.
 * @typedef {Token & { term: string, weight: number, heat: number, variants: Variant[],
 *   isFrame: boolean, correction?: string }} Need
 */

const MOST_TOKENS = 48;
/** Words that only frame a question. */
const FRAME = new Set(
  `how what why when where which who not no get use using many much more need want should would
  could did am still some any about into up please`.split(/\s+/),
);

/**
 * @param {Index} index
 * @param {string} query
 */
export async function understand(index, query) {
  const hosts = /[a-z][-_]?\d/i.test(query)
    ? await (await import("./hosts.js")).findHosts(index, query)
    : [];
  const all = split(query).filter((one) => !hosts.some(({ token }) => covers(token, one)));
  const tokens = all.filter(({ text }) => !index.stopWords.includes(text)).slice(0, MOST_TOKENS);
  const typed = await Promise.all(
    tokens.map((token) => need(index, token, [singular(token.text)])),
  );
  // `MaxWallTime` stands for its pieces where the site does not have it whole.
  const needs = typed.filter((one) => {
    const [word, piece] = typed.filter(
      ({ role, start }) => role !== "whole" && start === one.start,
    );
    return one.role === "whole" || (one.role === "piece") === Boolean(piece && !word.heat);
  });
  const words = needs.filter(({ role }) => role !== "whole");
  const names = needs.filter(({ role }) => role === "whole");
  // A long query is a pasted message, whose words are meant as they stand.
  const isShort = words.length <= 8;
  const withNames = (/** @type {Need[]} */ run) => [
    ...run,
    ...names.filter(
      ({ text, start, end }) =>
        !/^[-$%]/.test(text) && start >= run[0].start && end <= run[run.length - 1].end,
    ),
  ];

  await Promise.all([
    ...names.map(async (name) => {
      const parts = words.filter((word) => covers(name, word));
      for (const part of parts) part.weight /= parts.length;
      if (!name.heat && name.end === query.length) await complete(index, name);
      if (parts.length < 2) return;
      await offer(index, parts, [name.term], 1);
      await offer(
        index,
        [name],
        parts.map(({ term }) => term),
        0.1,
        0.8,
      );
    }),
    ...words
      .slice(1)
      .map((word, n) =>
        offer(index, withNames([words[n], word]), [singular(words[n].text + word.text)], 0.9),
      ),
    ...synonyms(index, all, words).map(({ run, terms }) =>
      offer(index, withNames(run), terms, 0.45, isShort ? 0.9 : 0.5),
    ),
  ]);
  await Promise.all(words.map((word) => widen(index, word, isShort, word.end === query.length)));
  for (const word of words) word.weight *= word.isFrame ? 0.25 : topicality(word);
  return needs.concat(
    await Promise.all(hosts.map(({ token, terms }) => need(index, token, terms))),
  );
}

/**
 * @param {Token} outer
 * @param {Token} inner
 */
const covers = (outer, inner) => outer.start <= inner.start && inner.start < outer.end;

/**
 * @param {Index} index
 * @param {Token} token
 * @param {string[]} terms
 * @returns {Promise<Need>}
 */
async function need(index, token, terms) {
  const lists = await Promise.all(terms.map((term) => index.postings(term)));
  const variants = lists.map((postings, n) => ({ terms: [terms[n]], weight: 1, postings }));
  const isFrame = FRAME.has(token.text);
  return { ...token, term: terms[0], weight: 1, heat: heat(lists[0]), variants, isFrame };
}

/**
 * How much of the site is about a term.
 * @param {Postings} postings
 */
function heat(postings) {
  let sum = 0;
  for (const { places, spots } of postings.values()) {
    sum += places & 1 ? 10 : spots.some(({ stress }) => stress === HEADING) ? 3 : 1;
  }
  return sum;
}

/**
 * Less for a word that is rare only because no page is about it, like "laptop".
 * @param {Need} word
 */
function topicality({ variants }) {
  const named = variants.reduce(
    (sum, { weight, postings }) => sum + weight * (heat(postings) - postings.size),
    0,
  );
  return 0.5 + (0.5 * named) / (named + 2);
}

/**
 * Lets a phrase meet needs. It weighs `most` where the site prefers it to what was typed.
 * @param {Index} index
 * @param {Need[]} needs
 * @param {string[]} terms
 * @param {number} least
 */
async function offer(index, needs, terms, least, most = least) {
  const postings = phrase(await Promise.all(terms.map((term) => index.postings(term))));
  if (!postings.size) return;
  const [own, typed] = [heat(postings), Math.min(...needs.map((one) => one.heat))];
  const weight = least + ((most - least) * own) / (own + 2 * typed);
  for (const { variants } of needs) {
    const known = variants.find((variant) => `${variant.terms}` === `${terms}`);
    if (known) known.weight = Math.max(known.weight, weight);
    else variants.push({ terms, weight, postings });
  }
}

/**
 * Adds other forms, completions and corrections.
 * @param {Index} index
 * @param {Need} word
 * @param {boolean} isShort
 * @param {boolean} isLast
 */
async function widen(index, word, isShort, isLast) {
  if (!/\p{L}/u.test(word.term)) return;
  const root = stem(word.term);
  for (const term of root.length > 2 ? await index.starting(root, 2) : []) {
    if (stem(term) === root) await offer(index, [word], [term], 0.4, 0.95);
  }
  if (word.isFrame) return;
  if (isLast || (isShort && !word.heat)) await complete(index, word);
  // The site may have the same slip once or twice.
  const known = word.variants.reduce((sum, { postings }) => sum + heat(postings), 0);
  if (word.text.length < 4 || known > (isShort ? 2 : 0)) return;
  const near = await (await import("./spelling.js")).guesses(index, word.text, 2 * known);
  const trust = known || !isShort ? 0.5 : 0.95;
  await Promise.all(
    near.map((guess) => offer(index, [word], [singular(guess.word)], trust * guess.odds)),
  );
  if (!known && isShort) word.correction = near[0]?.word;
}

/**
 * @param {Index} index
 * @param {Need} need
 */
async function complete(index, need) {
  const terms = /^[-$%]?.$/.test(need.text) ? [] : await index.starting(need.text);
  for (const term of terms.slice(0, 12)) await offer(index, [need], [term], 0.1, 0.9);
}

/**
 * The synonyms of each run of words.
 * @param {Index} index
 * @param {Token[]} tokens
 * @param {Need[]} words
 */
function synonyms(index, tokens, words) {
  const termsOf = (/** @type {Token[]} */ all) =>
    all.filter(({ role }) => role === "word").map(({ text }) => singular(text));
  const query = ` ${termsOf(tokens).join(" ")} `;
  return index.synonyms.flatMap((group) => {
    const members = group.map(split).map((all) => ({
      full: termsOf(all).join(" "),
      terms: termsOf(all.filter(({ text }) => !index.stopWords.includes(text))),
    }));
    // The index cannot tell "log in" from "log".
    const findable = members.filter(({ full, terms }) => terms.length > 1 || full === terms[0]);
    return members.flatMap(({ full, terms }) => {
      if (!terms.length || !query.includes(` ${full} `)) return [];
      const at = words.findIndex((_, n) => terms.every((term, k) => words[n + k]?.term === term));
      const others = findable.filter((other) => at >= 0 && other.full !== full);
      return others.map((other) => ({
        run: words.slice(at, at + terms.length),
        terms: other.terms,
      }));
    });
  });
}

/**
 * Where the terms follow each other.
 * @param {Postings[]} lists
 */
function phrase([first, ...rest]) {
  if (!rest.length) return first;
  /** @type {Postings} */
  const found = new Map();
  for (const [page, posting] of first) {
    const others = rest.map((list) => list.get(page) ?? emptyPosting());
    const spots = posting.spots.flatMap((spot) => {
      const next = others.map(({ spots }) => spots.find(({ passage }) => passage === spot.passage));
      const positions = spot.positions.filter((at) =>
        next.every((other, n) => other?.positions.includes(at + n + 1)),
      );
      const stress = positions[0] > spot.words ? Math.min(spot.stress, 1) : spot.stress;
      return positions.length ? { ...spot, positions, stress } : [];
    });
    const places = others.reduce((all, other) => all & other.places, posting.places);
    const links = Math.min(posting.links, ...others.map((other) => other.links));
    if (spots.length) found.set(page, { ...posting, places, links, spots });
  }
  return found;
}
