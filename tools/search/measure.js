// Scores a built site's search in Chromium, as a reader gets it on the search page.
//
//   node tools/search/measure.js BUILT_DIR [QUERIES.jsonl] [--min-mrr 0.85] [--max-bytes 60000]
//       [--uncovered SITE]
//
// A query scores 1/rank of its first relevant page among the first ten pages. Bytes are gzipped,
// and count all that is fetched from turning to the search box to the results for "job array".
// `--uncovered` adds the queries of uncovered*.jsonl that the site has no answer to.

import fs from "node:fs";
import { parseArgs } from "node:util";

import { host, launch, open } from "../../tests/browser/harness.js";

/** @typedef {{ query: string, kind: string, relevant: string[] }} Query */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "min-mrr": { type: "string" },
    "max-bytes": { type: "string" },
    uncovered: { type: "string" },
  },
});
const [folder, queryFile] = positionals;
if (!folder) throw new Error("usage: measure.js BUILT_DIR [QUERIES.jsonl]");

const site = await host(folder);
const browser = await launch();
const COMPLETE = '#search-results[aria-busy="false"]';

async function bytesForFirstResults() {
  const page = await open(browser, site.url);
  // What the page itself fetches late is no cost of search.
  await page.waitForLoadState("networkidle");
  const before = site.requests.length;
  await page.fill("form[role=search] input", "job array");
  await page.waitForSelector(`${COMPLETE} a.search-result`);
  await page.close();
  /** @type {Record<string, number>} */
  const parts = {};
  for (const { path, bytes } of site.requests.slice(before)) {
    const part =
      path.match(/\/search\/(terms|text|words|index)\b[^/]*(\/|json$)/)?.[1] ?? "script and style";
    parts[part] = (parts[part] ?? 0) + bytes;
  }
  return parts;
}

/** @param {Query[]} queries */
async function ranks(queries) {
  const page = await open(browser, `${site.url}search/`);
  const found = [];
  for (const { query, kind, relevant } of queries) {
    await page.fill("#search-page input", query);
    await page.waitForSelector(COMPLETE, { state: "attached" });
    const links = await page.$$eval("a.search-result", (all) =>
      all.map((link) => /** @type {HTMLAnchorElement} */ (link).href),
    );
    const pages = [...new Set(links.map((link) => link.slice(site.url.length).split(/[?#]/)[0]))];
    const rank = pages.slice(0, 10).findIndex((url) => relevant.includes(decodeURI(url))) + 1;
    const isDoubted = !links.length || Boolean(await page.textContent(".search-notice"));
    if (relevant.length && rank !== 1) console.log(`rank ${rank || "-"}: ${query} (first: ${pages[0]})`);
    found.push({ kind, rank, isDoubted });
  }
  return found;
}

/**
 * @param {string} name
 * @param {{ rank: number }[]} found
 */
function report(name, found) {
  const mrr = found.reduce((sum, { rank }) => sum + (rank && 1 / rank), 0) / found.length;
  const first = found.filter(({ rank }) => rank === 1).length / found.length;
  const figures = `MRR@10 ${mrr.toFixed(3)}  hit@1 ${first.toFixed(3)}`;
  console.log(`${name.padEnd(12)}${`${found.length}`.padStart(3)}  ${figures}`);
  return mrr;
}

/**
 * @param {string} name
 * @param {{ isDoubted: boolean }[]} found
 */
function reportNotices(name, found) {
  const doubted = found.filter(({ isDoubted }) => isDoubted).length;
  console.log(`${name}: ${doubted} of ${found.length} say "only in part" or "no results"`);
}

/** @param {string | URL} file */
function records(file) {
  const lines = fs.readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

try {
  if (queryFile) {
    const found = await ranks(records(queryFile));
    for (const kind of new Set(found.map((one) => one.kind))) {
      report(
        kind,
        found.filter((one) => one.kind === kind),
      );
    }
    if (report("all", found) < Number(values["min-mrr"] ?? 0)) process.exitCode = 1;
    reportNotices("covered", found);
  }
  for (const set of values.uncovered ? ["uncovered", "uncovered-more"] : []) {
    const all = records(new URL(`${set}.jsonl`, import.meta.url));
    const own = all.filter(({ sites }) => sites.includes(values.uncovered));
    const found = await ranks(own.map(({ query }) => ({ query, kind: "", relevant: [] })));
    reportNotices(set, found);
  }
  const parts = await bytesForFirstResults();
  const bytes = Object.values(parts).reduce((sum, part) => sum + part, 0);
  console.log(`"job array": ${bytes} bytes gzipped`, parts);
  if (bytes > Number(values["max-bytes"] ?? Infinity)) process.exitCode = 1;
} finally {
  await browser.close();
  await site.close();
}
