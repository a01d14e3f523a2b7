// Reads the files that src/search.rs describes. Each is fetched once, when it is first needed.

/**
 * A term in a passage. `extent` counts the passages under its heading, and is 0 in a row's name.
 * @typedef {{ passage: number, stress: number, words: number, extent: number, positions: number[] }} Spot
 * @typedef {{ places: number, titleWords: number, links: number, spots: Spot[] }} Posting
 * @typedef {Map<number, Posting>} Postings By page.
 * @typedef {Awaited<ReturnType<typeof openIndex>>} Index
 * @typedef {{ version: string, shards: string[], chunks: string, wordLengths: number[],
 *   lengths: string, links: string, boosts: [number, number][], clusters: [string, string][],
 *   clusterOf: string, stopWords: string[], synonyms: string[][] }} Manifest
 */

export const HEADING = 3;

function numbers(text = "") {
  const all = [];
  for (let at = 0, high = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 63) all.push(high * 64 + code - 63);
    high = code < 63 ? high * 30 + code - 33 : 0;
  }
  return all;
}

/** @returns {Posting} */
export const emptyPosting = () => ({ places: 0, titleWords: 0, links: 0, spots: [] });

function decode(line = "") {
  /** @type {Postings} */
  const postings = new Map();
  const [data, links] = line.split("\t").map(numbers);
  for (let at = 0, page = 0; at < data.length; ) {
    const flags = data[at++];
    const field = flags & 1 ? data[at++] : 0;
    const spots = [];
    for (let head = flags >> 1, passage = 0; head & 1; ) {
      head = data[at++];
      const stress = (head >> 1) & 3;
      const [words, extent] = stress === HEADING ? [data[at++], data[at++]] : [0, 0];
      const positions = [];
      for (let step = 1, position = 0; step & 1; ) positions.push((position += (step = data[at++]) >> 1));
      spots.push({ passage: (passage += head >> 3), stress, words, extent, positions });
    }
    postings.set((page += flags >> 2), { places: field & 15, titleWords: field >> 4, links: 0, spots });
  }
  for (let at = 0, page = 0; at < links?.length; at += 2) {
    page += links[at];
    postings.set(page, { ...(postings.get(page) ?? emptyPosting()), links: links[at + 1] });
  }
  return postings;
}

/** @param {URL} folder The `search/` folder. */
export async function openIndex(folder) {
  /** @param {string} path @param {RequestCache} [cache] */
  const read = async (path, cache) => {
    const response = await fetch(new URL(path, folder), { cache });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.text();
  };
  /** @type {Manifest} */
  const manifest = JSON.parse(await read("index.json", "no-cache"));
  /** @type {Map<string, Promise<string[]>>} */
  const fetched = new Map();
  /** @param {string} name */
  const lines = (name) => {
    const file = fetched.get(name) ?? read(`${name}.txt?v=${manifest.version}`).then((text) => text.split("\n"));
    fetched.set(name, file);
    return file;
  };
  /** @param {string} term */
  const shardOf = (term) => manifest.shards.findLastIndex((start) => start <= term);
  /** @param {string} prefix @param {number} first @param {number} last */
  const scan = async (prefix, first, last) => {
    const shards = [];
    for (let shard = Math.max(first, 0); shard <= last; shard++) shards.push(lines(`terms/${shard}`));
    return (await Promise.all(shards)).flat().filter((line) => line.startsWith(prefix));
  };
  /** @type {number[][]} */
  const chunks = [];
  for (let steps = numbers(manifest.chunks), at = 0, page = 0; at < steps.length; at += 2) {
    chunks.push([(page += steps[at]), steps[at + 1]]);
  }
  return {
    ...manifest,
    lengths: numbers(manifest.lengths).map((logarithm) => 2 ** (logarithm / 2)),
    links: numbers(manifest.links),
    boosts: new Map(manifest.boosts),
    clusterOf: numbers(manifest.clusterOf).map((number) => manifest.clusters[number - 1]),

    /** @param {string} term */
    async postings(term) {
      const [line] = await scan(`${term}\t`, shardOf(term), shardOf(term));
      return decode(line?.slice(term.length + 1));
    },

    /** The terms that start so, commonest first. @param {string} prefix */
    async starting(prefix, mostFiles = 3) {
      const first = shardOf(prefix);
      const found = await scan(prefix, first, Math.min(shardOf(`${prefix}\uffff`), first + mostFiles - 1));
      return found.sort((a, b) => b.length - a.length).map((line) => line.split("\t", 1)[0]);
    },

    /** Words, each with the logarithm of its pages. @param {number} shortest @param {number} longest */
    async words(shortest, longest) {
      const lengths = manifest.wordLengths.filter((n) => n >= shortest && n <= longest);
      const found = (await Promise.all(lengths.map((n) => lines(`words/${n}`)))).flat().filter(Boolean);
      return found.map((line) => ({ word: line.slice(0, -1), common: numbers(line.at(-1))[0] }));
    },

    /** A page's title, and those of its passages that share a file with this one. @param {number} page @param {number} passage */
    async text(page, passage) {
      const [firstPage, first] = chunks.findLast(([p, n]) => p < page || (p === page && n <= passage)) ?? [];
      const block = (await lines(`text/${firstPage}-${first}`)).join("\n").split("\n\n")[page - firstPage];
      const [[url, title, trail], ...rest] = block.split("\n").map((line) => line.split("\t"));
      const offset = page === firstPage ? first : 0;
      const passages = new Map(rest.map(([anchor, heading, text, on = url], n) => [offset + n, { anchor, heading, text, url: on }]));
      return { title, trail, passages };
    },
  };
}
