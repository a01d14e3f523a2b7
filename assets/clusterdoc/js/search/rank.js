// Orders pages, and the passages in each, by how well they meet a query's needs.

import { HEADING } from "./files.js";

/**
 * @import { Index } from "./files.js"
 * @import { Need } from "./query.js"
 * @typedef {import("./files.js").Spot & { weight: number }} Spot
 * @typedef {{ weight: number, count: number, places: number[], titleWords: number, links: number,
 *   spots: Spot[] }} Match A need in a page. `places`: title, address, surroundings, keywords.
 * @typedef {{ share: number, isWord: boolean, match?: Match }} Part
 */

/** Only this many pages have their passages compared. */
const MOST_PAGES = 200;
/** The share of a query that the first result may lack, and still be taken for an answer. */
const MAY_LACK = 0.25;
/** What an occurrence counts for: in code or a link, in prose, stressed, in a heading. */
const STRESS = [0.5, 1, 1.5, 3];
/** What a word earns in a page. */
const PAGE = {
  text: 1.6,
  title: 1,
  address: 0.5,
  surroundings: 0.2,
  keywords: 0.3,
  links: 1,
  popularity: 0.035,
};
/** What it earns in the page's best passage. */
const PASSAGE = { present: 1, text: 0.6, stress: 0.3, heading: 1, row: 1.5, phrase: 1.1 };

/**
 * Rises from 0 towards 1, and is halfway at `half`.
 * @param {number} value
 * @param {number} half
 */
const saturate = (value, half) => value / (value + half);

/** @param {Need} need */
function matches({ variants }) {
  /** @type {Map<number, Match>} */
  const pages = new Map();
  for (const { weight, postings } of variants) {
    for (const [page, { places, titleWords, links, spots }] of postings) {
      const match = pages.get(page) ?? {
        weight,
        count: 0,
        places: [0, 0, 0, 0],
        titleWords,
        links: 0,
        spots: [],
      };
      pages.set(page, match);
      if (places & 1 && weight > match.places[0]) match.titleWords = titleWords;
      for (let bit = 0; places >> bit; bit++) {
        if ((places >> bit) & 1) match.places[bit] = Math.max(match.places[bit], weight);
      }
      match.weight = Math.max(match.weight, weight);
      match.links += weight * links;
      for (const { passage, stress, words, extent, positions } of spots) {
        match.count += weight * STRESS[stress] * positions.length ** 0.8;
        match.spots.push({ passage, stress, words, extent, positions, weight });
      }
    }
  }
  return pages;
}

/**
 * BM25's inverse frequency, flattened so that one rare word cannot outweigh all the others.
 * @param {number} pages
 * @param {number} all
 */
function rarity(pages, all) {
  return pages && (0.3 + Math.log((all + 1) / (pages + 0.5))) ** 0.75;
}

/**
 * The best pages, and how many match.
 * @param {Index} index
 * @param {Need[]} needs
 * @param {string} [cluster]
 */
export function rank(index, needs, cluster) {
  const { lengths } = index;
  const usualLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  const found = needs.map(matches);
  const worth = needs.map(({ weight }, n) => {
    const pages = [...found[n].values()].reduce((sum, match) => sum + match.weight ** 2, 0);
    return weight * rarity(pages, lengths.length);
  });
  const total = worth.reduce((sum, value) => sum + value, 0);
  const pages = [...new Set(found.flatMap((some) => [...some.keys()]))]
    .filter((page) => !cluster || index.clusterOf[page]?.[0] === cluster)
    .map((page) => {
      const parts = needs.map(({ role }, n) => ({
        share: worth[n] / total,
        isWord: role !== "whole",
        match: found[n].get(page),
      }));
      const { score, met } = scorePage(parts, lengths[page] / usualLength);
      const factor =
        met * (1 + PAGE.popularity * index.links[page]) * (index.boosts.get(page) ?? 1) ** 0.5;
      return { page, parts, score, factor };
    });
  const rows = namedRows(index, needs, found, cluster);
  // The shortlist takes every page to have a middling passage.
  const ranked = pages
    .sort((a, b) => (b.score + 2) * b.factor - (a.score + 2) * a.factor || a.page - b.page)
    .slice(0, MOST_PAGES)
    .map(({ page, parts, score, factor }) => {
      /** @param {number} passage */
      const mayLead = (passage) =>
        !rows.length || rows.some(([p, n]) => p === page && n === passage);
      const passages = rankPassages(parts, mayLead);
      const [first = { passage: 0, met: 0, score: 0, present: [] }] = passages;
      const rivals = passages.filter(
        (other) => other.met >= first.met * 0.9 && other.score >= first.score * 0.6,
      );
      return {
        page,
        best: [first, ...rivals].map(({ passage }) => passage),
        score: (score + first.score) * factor,
        has: parts.map(({ match }, n) => first.present[n] || match?.places.some(Boolean)),
      };
    });
  ranked.sort((a, b) => b.score - a.score || a.page - b.page);
  // A word that no page has is as rare as can be.
  const weights = needs.map(({ weight }, n) => worth[n] || weight * rarity(1, lengths.length));
  const lacking = ranked.length ? shortfall(needs, weights, ranked[0].has) : [];
  return { ranked, total: pages.length, lacking };
}

/**
 * The words that a result lacks, if they are much of the query.
 * @param {Need[]} needs
 * @param {number[]} weights
 * @param {unknown[]} has
 */
function shortfall(needs, weights, has) {
  // The parts of a name stand for it, but a plain word does not stand for an option.
  const words = needs.flatMap(({ role, text, isFrame }, n) =>
    (role === "whole" ? /^[-$%]/.test(text) : !isFrame) ? n : [],
  );
  const lacking = words.filter((n) => !has[n]);
  const [part, whole] = [lacking, words].map((all) => all.reduce((sum, n) => sum + weights[n], 0));
  return part > MAY_LACK * whole ? lacking.map((n) => needs[n]) : [];
}

/**
 * The rows of limits whose names are in the query. Other rows of those names give way to them.
 * @param {Index} index
 * @param {Need[]} needs
 * @param {Map<number, Match>[]} found
 * @param {string} [cluster]
 */
function namedRows({ rowsOfLimits, clusterOf }, needs, found, cluster) {
  const words = found.filter((_, n) => needs[n].role !== "whole");
  return rowsOfLimits.filter(([page, row]) => {
    /** @param {Spot} spot */
    const names = (spot) => spot.passage === row && spot.stress === HEADING && spot.weight === 1;
    const inName = words.flatMap((pages) => pages.get(page)?.spots.find(names) ?? []);
    return inName.length >= inName[0]?.words && (!cluster || clusterOf[page]?.[0] === cluster);
  });
}

/**
 * @param {Part[]} parts
 * @param {number} length Against the usual.
 */
function scorePage(parts, length) {
  const inTitle = parts.filter(({ isWord, match }) => isWord && match?.places[0]).length;
  let [score, met] = [0, 0];
  for (const { share, match } of parts) {
    if (!match) continue;
    const [title, address, surroundings, keywords] = match.places;
    const trust = match.weight ** 0.5;
    const earned =
      PAGE.text * trust * saturate(match.count, 2.1 + 1.4 * length) +
      PAGE.title * title * fit(inTitle, match.titleWords) +
      PAGE.address * address +
      PAGE.surroundings * surroundings +
      PAGE.keywords * keywords +
      PAGE.links * saturate(match.links, 2);
    met += share * trust;
    score += share * earned;
  }
  return { score, met };
}

/**
 * A heading that says nothing but the query is worth most.
 * @param {number} matched
 * @param {number} words
 */
const fit = (matched, words) => 0.4 + 0.6 * Math.min(1, matched / (words || 1));

/**
 * @param {Part[]} parts
 * @param {(passage: number) => boolean} mayLead Whether a row earns for having the query's name.
 */
function rankPassages(parts, mayLead) {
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
    const inHeading = here.filter(
      (spots, n) => parts[n].isWord && spots.some(({ stress }) => stress === HEADING),
    ).length;
    let [score, met] = [PASSAGE.phrase * closeness(parts, here), 0];
    const present = [];
    for (const [n, { share, match }] of parts.entries()) {
      // A word in the title or in a heading above is nearly as good as one here.
      const above = headings[n].filter(
        (s) => s.passage < passage && passage < s.passage + s.extent,
      );
      const context = Math.max(best(above), match?.places[0] ?? 0, match?.places[2] ?? 0);
      met += share * Math.max(best(here[n]), 0.7 * context);
      score += share * scoreSpots(here[n], inHeading, mayLead(passage));
      present.push(here[n].length + context > 0);
    }
    return { passage, met, present, score: (score + PASSAGE.present) * met };
  });
  return scored.sort((a, b) => b.score - a.score || a.passage - b.passage);
}

/**
 * What one need earns in one passage.
 * @param {Spot[]} spots
 * @param {number} inHeading How many of the query's words are in its heading.
 * @param {boolean} mayLead
 */
function scoreSpots(spots, inHeading, mayLead) {
  let [count, heading] = [0, 0];
  for (const { weight, stress, positions, words, extent } of spots) {
    count += weight * positions.length * Math.min(1, STRESS[stress]);
    if (stress !== HEADING) continue;
    const namesRow = mayLead && !extent && inHeading >= words && weight === 1;
    const earned = PASSAGE.heading * fit(inHeading, words) + (namesRow ? PASSAGE.row : 0);
    heading = Math.max(heading, weight * earned);
  }
  const stressed = best(spots.filter(({ stress }) => stress > 1));
  return heading + PASSAGE.text * saturate(count, 1.5) + PASSAGE.stress * stressed;
}

/** @param {Spot[]} spots */
const best = (spots) => Math.max(0, ...spots.map(({ weight }) => weight));

/**
 * From 0 to 1: how nearly the query's words follow each other in a passage.
 * @param {Part[]} parts
 * @param {Spot[][]} here
 */
function closeness(parts, here) {
  const words = [...parts.keys()].filter((n) => parts[n].isWord && parts[n].share);
  let [sum, most] = [0, 0];
  for (const [k, n] of words.slice(1).entries()) {
    const share = parts[words[k]].share + parts[n].share;
    const pairs = here[words[k]].flatMap((a) => here[n].map((b) => nearness(a, b)));
    const nearest = Math.max(0, ...pairs);
    [sum, most] = [sum + share * nearest, most + share];
  }
  return most && sum / most;
}

/**
 * @param {Spot} a
 * @param {Spot} b
 */
function nearness(a, b) {
  // The pieces of one word share a position, but so does a word that the query repeats.
  const together = Number(a.positions !== b.positions);
  let nearest = 0;
  for (const from of a.positions) {
    for (const to of b.positions) {
      const gap = to - from;
      nearest = Math.max(nearest, gap === 0 ? together : gap > 0 ? 1 / gap : 0.7 / -gap);
    }
  }
  return nearest * (a.weight * b.weight) ** 0.5;
}
