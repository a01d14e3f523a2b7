// From a query to results. Nothing here touches the page.

import { openIndex } from "./files.js";
import { understand } from "./query.js";
import { rank } from "./rank.js";
import { singular, split } from "./words.js";

/**
 * @typedef {string[]} Marked Text in pieces, of which every second one is a match.
 * @typedef {{ href: string, heading: Marked, excerpt: Marked }} Section
 * @typedef {{ path: string[], cluster?: string, sections: Section[] }} Result
 * @typedef {{ start: number, end: number, need: number }} Hit
 */

const EXCERPT = 180;

/** @param {URL} folder The `search/` folder. */
export async function openEngine(folder) {
  const index = await openIndex(folder);

  /**
   * @param {string} query
   * @param {string} cluster
   * @param {number} count Of pages.
   */
  async function search(query, cluster, count) {
    const needs = await understand(index, query.slice(0, 2000));
    const { ranked, total, lacking } = rank(index, needs, cluster);
    const hits = finder(needs, index.stopWords);
    const telling = finder(
      needs.filter(({ isFrame }) => !isFrame),
      index.stopWords,
    );
    /** @type {Result[]} */
    const results = [];
    // A spec's facts lead to other pages' rows, so two results can share a page or a link.
    const [pages, links] = [new Set(), new Set()];
    while (pages.size < count && ranked.length) {
      const next = ranked.splice(0, count - pages.size);
      const texts = await Promise.all(next.map(({ page, best }) => index.text(page, best[0])));
      for (const [n, { title, trail, passages }] of texts.entries()) {
        const sections = [];
        for (const passage of next[n].best) {
          const { url, anchor, heading = "", text = "" } = passages.get(passage) ?? {};
          const link = new URL(`../${url}${anchor ? `#${encodeURIComponent(anchor)}` : ""}`, folder);
          if (url == null || links.has(link.href) || sections.length === 3) continue;
          links.add(link.href);
          // The page marks these words, which are spelt as it spells them.
          const words = mark(`${heading}\n${text}`, telling).filter((_, k) => k % 2);
          const distinct = [...new Set(words.map((word) => word.toLowerCase()))].slice(0, 12);
          for (const word of words.length ? distinct : [""]) link.searchParams.append("h", word);
          const { href } = link;
          pages.add(url);
          // A heading that another follows at once borrows the text below that.
          const shown = excerpt(text || (passages.get(passage + 1)?.text ?? ""), hits);
          sections.push({ href, heading: mark(heading, hits), excerpt: mark(shown, hits) });
        }
        results.push({
          path: [...trail.split(" › "), title],
          cluster: index.clusterOf[next[n].page]?.[1],
          sections,
        });
      }
    }
    return {
      results,
      total,
      hasWords: needs.length > 0,
      lacking: [...new Set(lacking.map(({ start, end }) => query.slice(start, end)))].slice(0, 5),
      hasMore: ranked.length > 0,
      corrections: needs.flatMap((need) => need.correction ?? []),
    };
  }
  return { clusters: index.clusters, search };
}

/**
 * @param {import("./query.js").Need[]} needs
 * @param {string[]} stopWords
 * @returns {(text: string) => Hit[]} Where a text meets the needs, in order.
 */
const finder = (needs, stopWords) => (text) => {
  const tokens = split(text).filter((token) => !stopWords.includes(token.text));
  const terms = tokens.map((token) => singular(token.text));
  return tokens
    .flatMap(({ start }, at) =>
      needs.flatMap(({ variants }, need) => {
        const found = variants.find((variant) =>
          variant.terms.every((term, n) => terms[at + n] === term),
        );
        return found ? { start, end: tokens[at + found.terms.length - 1].end, need } : [];
      }),
    )
    .sort((a, b) => a.start - b.start || b.end - a.end);
};

/**
 * The stretch that meets the most needs.
 * @param {string} text
 * @param {(text: string) => Hit[]} hits
 */
function excerpt(text, hits) {
  const all = hits(text.slice(0, 9000));
  let [at, most] = [0, 0];
  for (const { start } of all) {
    const near = all.filter((hit) => hit.start >= start && hit.end < start + EXCERPT - 60);
    const { size } = new Set(near.map((hit) => hit.need));
    if (size > most) [at, most] = [start, size];
  }
  const space = text.indexOf(" ", at - 40) + 1;
  const start = at < 60 ? 0 : space && space < at ? space : at;
  const cut = text.slice(start, start + EXCERPT);
  return (start ? "… " : "") + (cut.length < EXCERPT ? cut : `${cut.replace(/ \S{0,20}$/, "")} …`);
}

/**
 * @param {string} text
 * @param {(text: string) => Hit[]} hits
 */
function mark(text, hits) {
  const pieces = [];
  let done = 0;
  for (const { start, end } of hits(text)) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), text.slice(start, end));
    done = end;
  }
  return [...pieces, text.slice(done)];
}
