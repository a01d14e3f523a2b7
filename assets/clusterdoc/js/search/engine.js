// From a query to results. Nothing here touches the page.

import { openIndex } from "./files.js";
import { understand } from "./query.js";
import { rank } from "./rank.js";
import { singular, split } from "./words.js";

/**
 * @typedef {string[]} Marked Text in pieces, of which every second one is a match.
 * @typedef {{ href: string, heading: Marked, excerpt: Marked }} Section
 * @typedef {{ title: string, trail: string, cluster?: string, sections: Section[] }} Result
 */

const EXCERPT = 180;

/** @param {URL} folder The `search/` folder. */
export async function openEngine(folder) {
  const index = await openIndex(folder);
  /** @param {string} query @param {{ cluster?: string, pages?: number }} options */
  async function search(query, { cluster, pages = 10 } = {}) {
    const needs = await understand(index, query.slice(0, 2000));
    const { ranked, total } = rank(index, needs, cluster);
    const terms = new Map(needs.flatMap(({ variants }, n) => variants.flatMap((v) => v.terms.map((term) => [term, n]))));
    /** @type {Result[]} */
    const results = await Promise.all(ranked.slice(0, pages).map(async ({ page, passages: found }) => {
      const [first = { passage: 0, met: 0, score: 0 }] = found;
      const { title, trail, passages } = await index.text(page, first.passage);
      /** @type {Section[]} */
      const sections = [];
      for (const { passage, met, score } of [first, ...found]) {
        const { url, anchor, heading = "", text = "" } = passages.get(passage) ?? {};
        const href = new URL(`../${url}${anchor ? `#${encodeURIComponent(anchor)}` : ""}`, folder).href;
        if (anchor == null || met < first.met * 0.9 || score < first.score * 0.6) continue;
        if (sections.length === 3 || sections.some((section) => section.href === href)) continue;
        // A heading that another follows at once borrows the text below that.
        const body = text || (passages.get(passage + 1)?.text ?? "");
        sections.push({ href, heading: mark(heading, terms), excerpt: mark(excerpt(body, terms), terms) });
      }
      return { title, trail, cluster: index.clusterOf[page]?.[1], sections };
    }));
    // A spec's facts lead to rows that their pages may have given already.
    const seen = new Set();
    for (const result of results) result.sections = result.sections.filter(({ href }) => !seen.has(href) && seen.add(href));
    return { results, total, hasMore: ranked.length > pages, corrections: needs.flatMap(({ correction }) => correction ?? []) };
  }
  return { clusters: index.clusters, search };
}

/** @param {string} text @param {Map<string, number>} terms The need that each meets. */
function hits(text, terms) {
  return split(text)
    .map(({ text, start, end }) => ({ start, end, need: terms.get(singular(text)) ?? -1 }))
    .filter(({ need }) => need >= 0)
    .sort((a, b) => a.start - b.start || b.end - a.end);
}

/** The stretch that meets the most needs. @param {string} text @param {Map<string, number>} terms */
function excerpt(text, terms) {
  const all = hits(text, terms);
  let [at, most] = [0, 0];
  for (const { start } of all) {
    const { size } = new Set(all.filter((hit) => hit.start >= start && hit.end < start + EXCERPT - 60).map((hit) => hit.need));
    if (size > most) [at, most] = [start, size];
  }
  const space = text.indexOf(" ", at - 40) + 1;
  const start = at < 60 ? 0 : space && space < at ? space : at;
  const cut = text.slice(start, start + EXCERPT);
  return (start ? "… " : "") + (cut.length < EXCERPT ? cut : `${cut.replace(/ \S{0,20}$/, "")} …`);
}

/** @param {string} text @param {Map<string, number>} terms */
function mark(text, terms) {
  const pieces = [];
  let done = 0;
  for (const { start, end } of hits(text, terms)) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), text.slice(start, end));
    done = end;
  }
  return [...pieces, text.slice(done)];
}
