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

/** Only this many pages have their passages compared. */
const MOST_PAGES = 400;
/** What an occurrence counts for: in code or a link, in prose, stressed, in a heading. */
const STRESS = [0.5, 1, 1.5, 3];
/** What a word earns in a page. */
const PAGE = { text: 1.6, title: 1, address: 0.5, surroundings: 0.2, keywords: 0.3, links: 1 };
/** What it earns in the page's best passage. */
const PASSAGE = { present: 1, text: 0.6, stress: 0.3, heading: 1, row: 1.5, phrase: 1.1 };

/** Rises from 0 towards 1, and is halfway at `half`. @param {number} value @param {number} half */
const saturate = (value, half) => value / (value + half);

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
        match.count += weight * STRESS[spot.stress] * spot.positions.length ** 0.8;
        match.spots.push({ ...spot, weight });
      }
    }
  }
  return pages;
}

/** The best pages, and how many match. @param {Index} index @param {Need[]} needs @param {string} [cluster] */
export function rank(index, needs, cluster) {
  const { lengths } = index;
  const usualLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  const found = needs.map(matches);
  const rarity = needs.map(({ weight }, n) => {
    const pages = [...found[n].values()].reduce((sum, match) => sum + match.weight ** 2, 0);
    return pages && weight * (0.3 + Math.log(1 + (lengths.length - pages + 0.5) / (pages + 0.5))) ** 0.75;
  });
  const total = rarity.reduce((sum, value) => sum + value, 0);
  const pages = [...new Set(found.flatMap((some) => [...some.keys()]))]
    .filter((page) => !cluster || index.clusterOf[page]?.[0] === cluster)
    .map((page) => {
      const parts = needs.map(({ role }, n) => ({ share: rarity[n] / total, isWord: role !== "whole", match: found[n].get(page) }));
      const { score, met } = scorePage(parts, lengths[page] / usualLength);
      const factor = met * (1 + 0.035 * index.links[page]) * (index.boosts.get(page) ?? 1) ** 0.5;
      return { page, parts, score, factor };
    });
  const ranked = pages
    .sort((a, b) => (b.score + 2) * b.factor - (a.score + 2) * a.factor || a.page - b.page)
    .slice(0, MOST_PAGES)
    .map(({ page, parts, score, factor }) => {
      const passages = rankPassages(parts);
      return { page, passages, score: (score + (passages[0]?.score ?? 0)) * factor };
    });
  return { ranked: ranked.sort((a, b) => b.score - a.score || a.page - b.page), total: pages.length };
}

/** @param {Part[]} parts @param {number} length Against the usual. */
function scorePage(parts, length) {
  const inTitle = parts.filter(({ isWord, match }) => isWord && match?.places[0]).length;
  let [score, met] = [0, 0];
  for (const { share, match } of parts) {
    if (!match) continue;
    const { weight, count, links, places: [title, address, around, keywords] } = match;
    const body = weight ** 0.5 * saturate(count, 2.1 + 1.4 * length);
    met += share * weight ** 0.5;
    score += share * (PAGE.text * body + PAGE.title * title * fit(inTitle, match.titleWords) + PAGE.address * address);
    score += share * (PAGE.surroundings * around + PAGE.keywords * keywords + PAGE.links * saturate(links, 2));
  }
  return { score, met };
}

/** A heading that says nothing but the query is worth most. @param {number} matched @param {number} words */
const fit = (matched, words) => 0.4 + 0.6 * Math.min(1, matched / (words || 1));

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
    let [score, met] = [PASSAGE.phrase * closeness(parts, here), 0];
    for (const [n, { share, match }] of parts.entries()) {
      const above = headings[n].filter((spot) => spot.passage < passage && passage < spot.passage + spot.extent);
      const context = Math.max(best(above), match?.places[0] ?? 0, match?.places[2] ?? 0);
      const count = here[n].reduce((sum, s) => sum + s.weight * s.positions.length * Math.min(1, STRESS[s.stress]), 0);
      const heading = Math.max(0, ...named[n].map(({ weight, words, extent }) =>
        weight * (PASSAGE.heading * fit(inHeading, words) + (!extent && inHeading >= words && weight === 1 ? PASSAGE.row : 0))));
      met += share * Math.max(best(here[n]), 0.7 * context);
      score += share * (heading + PASSAGE.text * saturate(count, 1.5) + PASSAGE.stress * best(here[n].filter((s) => s.stress > 1)));
    }
    return { passage, met, score: (score + PASSAGE.present) * met };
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
