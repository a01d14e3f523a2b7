// Orders pages, and the passages in each, by how well they meet a query's needs.

import { HEADING } from "./files.js";

/**
 * @typedef {import("./files.js").Index} Index
 * @typedef {import("./query.js").Need} Need
 * @typedef {import("./files.js").Spot & { weight: number }} Spot
 * @typedef {{ weight: number, count: number, places: number[], titleWords: number, links: number,
 *   spots: Spot[] }} Match A need in a page. `places`: title, address, surroundings, keywords.
 * @typedef {{ share: number, isWord: boolean, match?: Match }} Part
 */

export const P = { body: 2, k: 3, b: 0.5, title: 1, address: 0.5, around: 0.2, keys: 0.3, links: 0.7, lk: 2, cover: 1.5, prior: 0.02,
  pcover: 1, ptf: 0.7, head: 1, prec: 0.6, strong: 0.25, phrase: 1.2, row: 1.5, s0: 0.4, s2: 1.5, s3: 3, ctx: 0.7, floor: 0.3 };

/** @param {Need} need */
function matches({ variants }) {
  /** @type {Map<number, Match>} */
  const pages = new Map();
  for (const { weight, postings } of variants) {
    for (const [page, { places, titleWords, links, spots }] of postings) {
      const match = pages.get(page) ?? { weight, count: 0, places: [0, 0, 0, 0], titleWords, links: 0, spots: [] };
      pages.set(page, match);
      if (places & 1 && weight > match.places[0]) match.titleWords = titleWords;
      match.places = match.places.map((best, bit) => Math.max(best, ((places >> bit) & 1) * weight));
      match.weight = Math.max(match.weight, weight);
      match.links += weight * links;
      for (const spot of spots) {
        match.count += weight * [P.s0, 1, P.s2, P.s3][spot.stress] * spot.positions.length ** 0.8;
        match.spots.push({ ...spot, weight });
      }
    }
  }
  return pages;
}

/** Best first. @param {Index} index @param {Need[]} needs */
export function rank(index, needs) {
  const { lengths } = index;
  const usualLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  const found = needs.map(matches);
  const rarity = needs.map(({ weight }, n) => {
    const pages = [...found[n].values()].reduce((sum, match) => sum + match.weight ** 2, 0);
    return pages && weight * (P.floor + Math.log(1 + (lengths.length - pages + 0.5) / (pages + 0.5)));
  });
  const total = rarity.reduce((sum, value) => sum + value, 0);
  const ranked = [...new Set(found.flatMap((pages) => [...pages.keys()]))].map((page) => {
    const parts = needs.map(({ isWord }, n) => ({ share: rarity[n] / total, isWord, match: found[n].get(page) }));
    const passages = rankPassages(parts);
    const score = scorePage(parts, lengths[page] / usualLength, passages[0]?.score ?? 0);
    const standing = (1 + P.prior * index.links[page]) * (index.boosts.get(page) ?? 1) ** 0.5;
    return { page, passages, score: score * standing };
  });
  return ranked.sort((a, b) => b.score - a.score || a.page - b.page);
}

/** @param {Part[]} parts @param {number} length Against the usual. @param {number} score Of the best passage. */
function scorePage(parts, length, score) {
  const inTitle = parts.filter(({ isWord, match }) => isWord && match?.places[0]).length;
  let met = 0;
  for (const { share, match } of parts) {
    if (!match) continue;
    const { weight, count, links, places: [title, address, around, keywords] } = match;
    const body = (weight ** 0.5 * count) / (count + P.k * (1 - P.b + P.b * length));
    met += share * weight ** 0.5;
    score += share * (P.body * body + P.title * title * fit(inTitle, match.titleWords) + P.address * address);
    score += share * (P.around * around + P.keys * keywords + (P.links * links) / (links + P.lk));
  }
  return score * met ** P.cover;
}

/** A heading that says nothing but the query is worth most. @param {number} matched @param {number} words */
const fit = (matched, words) => 1 - P.prec + P.prec * Math.min(1, matched / (words || 1));

/** @param {Part[]} parts */
function rankPassages(parts) {
  /** @type {Map<number, Spot[][]>} */
  const passages = new Map();
  for (const [n, { match }] of parts.entries()) {
    for (const spot of match?.spots ?? []) {
      const here = passages.get(spot.passage) ?? parts.map(() => []);
      passages.set(spot.passage, here);
      here[n].push(spot);
    }
  }
  const headings = parts.map(({ match }) => match?.spots.filter(({ extent }) => extent > 1) ?? []);
  const scored = [...passages].map(([passage, here]) => {
    const named = here.map((spots) => spots.filter(({ stress }) => stress === HEADING));
    const inHeading = parts.filter(({ isWord }, n) => isWord && named[n].length).length;
    let [score, met] = [P.phrase * closeness(parts, here), 0];
    for (const [n, { share, match }] of parts.entries()) {
      const above = headings[n].filter((spot) => spot.passage < passage && passage < spot.passage + spot.extent);
      const context = Math.max(best(above), match?.places[0] ?? 0, match?.places[2] ?? 0);
      const count = here[n].reduce((sum, s) => sum + s.weight * s.positions.length * (s.stress ? 1 : P.s0), 0);
      const heading = Math.max(0, ...named[n].map(({ weight, words, extent }) =>
        weight * (P.head * fit(inHeading, words) + (!extent && inHeading >= words && weight === 1 ? P.row : 0))));
      met += share * Math.max(best(here[n]), P.ctx * context);
      score += share * (heading + (P.ptf * count) / (count + 1.5) + P.strong * best(here[n].filter((s) => s.stress > 1)));
    }
    return { passage, met, score: (score + P.pcover) * met };
  });
  return scored.sort((a, b) => b.score - a.score || a.passage - b.passage);
}

/** @param {Spot[]} spots */
const best = (spots) => Math.max(0, ...spots.map(({ weight }) => weight));

/** From 0 to 1: how nearly the query's words follow each other in a passage. @param {Part[]} parts @param {Spot[][]} here */
function closeness(parts, here) {
  const words = [...parts.keys()].filter((n) => parts[n].isWord && parts[n].share);
  let [sum, most] = [0, 0];
  for (const [k, n] of words.slice(1).entries()) {
    const share = parts[words[k]].share + parts[n].share;
    let nearest = 0;
    for (const a of here[words[k]]) {
      for (const b of here[n]) {
        for (const gap of a.positions.flatMap((from) => b.positions.map((to) => to - from))) {
          // The pieces of one word share a position, but so does a word that the query repeats.
          const near = gap === 0 ? Number(a.positions !== b.positions) + 0.01 : gap > 0 ? 1 / gap : 0.7 / -gap;
          nearest = Math.max(nearest, Math.min(near, 1) * (a.weight * b.weight) ** 0.5);
        }
      }
    }
    [sum, most] = [sum + share * nearest, most + share];
  }
  return most && sum / most;
}
