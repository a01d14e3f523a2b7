// Reads the files that src/search.rs describes. Each is fetched once, when it is first needed.

/**
 * A term in a passage. `extent` counts the passages under its heading, and is 0 in a row's name.
 * @typedef {{ passage: number, stress: number, words: number, extent: number, positions: number[] }} Spot
 * @typedef {{ places: number, titleWords: number, links: number, spots: Spot[] }} Posting
 * @typedef {Map<number, Posting>} Postings By page.
 * @typedef {{ version: string, shards: string[], chunks: string, wordLengths: number[],
 *   lengths: string, links: string, boosts: [number, number][], clusters: [string, string][],
 *   clusterOf: string, rowsOfLimits: string, stopWords: string[], synonyms: string[][] }} Manifest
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

/** The format is in src/search/terms.rs and postings.rs. */
function decode(line = "") {
  /** @type {Postings} */
  const postings = new Map();
  const [data, links] = line.split("\t").map(numbers);
  for (let at = 0, page = 0; at < data.length;) {
    const flags = data[at++];
    const field = flags & 1 ? data[at++] : 0;
    const spots = [];
    for (let head = flags >> 1, passage = 0; head & 1;) {
      head = data[at++];
      const stress = (head >> 1) & 3;
      const [words, extent] = stress === HEADING ? [data[at++], data[at++]] : [0, 0];
      const positions = [];
      for (let step = 1, position = 0; step & 1;)
        positions.push((position += (step = data[at++]) >> 1));
      spots.push({ passage: (passage += head >> 3), stress, words, extent, positions });
    }
    postings.set((page += flags >> 2), {
      places: field & 15,
      titleWords: field >> 4,
      links: 0,
      spots,
    });
  }
  for (let at = 0, page = 0; at < links?.length; at += 2) {
    page += links[at];
    const posting = postings.get(page) ?? emptyPosting();
    posting.links = links[at + 1];
    postings.set(page, posting);
  }
  return postings;
}

/**
 * @param {URL} address
 * @param {RequestCache} [cache]
 */
async function read(address, cache) {
  const response = await fetch(address, { cache });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.text();
}

/** @param {URL} folder The `search/` folder. */
export async function openIndex(folder) {
  return new Index(folder, JSON.parse(await read(new URL("index.json", folder), "no-cache")));
}

export class Index {
  /** @type {Map<string, Promise<string[]>>} */
  #files = new Map();
  /** @type {number[][]} The page and passage of the row with each partition's or QoS's limits. */
  rowsOfLimits = [];
  /** @type {number[][]} The first page and passage of each file of text. */
  #chunks = [];
  #folder;
  #manifest;

  /**
   * @param {URL} folder
   * @param {Manifest} manifest
   */
  constructor(folder, manifest) {
    this.#folder = folder;
    this.#manifest = manifest;
    this.stopWords = manifest.stopWords;
    this.synonyms = manifest.synonyms;
    this.clusters = manifest.clusters;
    this.clusterOf = numbers(manifest.clusterOf).map((number) => manifest.clusters[number - 1]);
    this.lengths = numbers(manifest.lengths).map((logarithm) => 2 ** (logarithm / 2));
    this.links = numbers(manifest.links);
    this.boosts = new Map(manifest.boosts);
    for (let all = numbers(manifest.rowsOfLimits); all.length; ) {
      this.rowsOfLimits.push(all.splice(0, 2));
    }
    for (let steps = numbers(manifest.chunks), at = 0, page = 0; at < steps.length; at += 2) {
      this.#chunks.push([(page += steps[at]), steps[at + 1]]);
    }
  }

  /** @param {string} name */
  #lines(name) {
    const address = new URL(`${name}.txt?v=${this.#manifest.version}`, this.#folder);
    // Git may have changed the line ends on the way to the host.
    const lines = this.#files.get(name) ?? read(address).then((text) => text.split(/\r?\n/));
    this.#files.set(name, lines);
    return lines;
  }

  /**
   * @param {string} prefix
   * @param {number} mostFiles
   */
  async #scan(prefix, mostFiles) {
    const [first, last] = [prefix, `${prefix}\uffff`].map((term) =>
      this.#manifest.shards.findLastIndex((start) => start <= term),
    );
    const shards = [];
    for (let shard = Math.max(first, 0); shard <= last && shards.length < mostFiles; shard++) {
      shards.push(this.#lines(`terms/${shard}`));
    }
    return (await Promise.all(shards)).flatMap((lines) =>
      lines.filter((line) => line.startsWith(prefix)),
    );
  }

  /** @param {string} term */
  async postings(term) {
    const [line] = await this.#scan(`${term}\t`, 1);
    return decode(line?.slice(term.length + 1));
  }

  /**
   * The terms that start so, commonest first.
   * @param {string} prefix
   */
  async starting(prefix, mostFiles = 3) {
    const lines = await this.#scan(prefix, mostFiles);
    return lines.sort((a, b) => b.length - a.length).map((line) => line.split("\t", 1)[0]);
  }

  /**
   * Words, each with the logarithm of its pages.
   * @param {number} shortest
   * @param {number} longest
   */
  async words(shortest, longest) {
    const lengths = this.#manifest.wordLengths.filter((n) => n >= shortest && n <= longest);
    const lines = (await Promise.all(lengths.map((n) => this.#lines(`words/${n}`)))).flat();
    return lines
      .filter(Boolean)
      .map((line) => ({ word: line.slice(0, -1), common: numbers(line.at(-1))[0] }));
  }

  /**
   * A page's title, and those of its passages that share a file with this one.
   * @param {number} page
   * @param {number} passage
   */
  async text(page, passage) {
    const [firstPage, first] =
      this.#chunks.findLast(([p, n]) => p < page || (p === page && n <= passage)) ?? [];
    const blocks = (await this.#lines(`text/${firstPage}-${first}`)).join("\n").split("\n\n");
    const [[own, title, trail], ...rest] = blocks[page - firstPage]
      .split("\n")
      .map((line) => line.split("\t"));
    const offset = page === firstPage ? first : 0;
    const passages = new Map(
      rest.map(([anchor, heading, text, url = own], n) => [
        offset + n,
        { url, anchor, heading, text },
      ]),
    );
    return { title, trail, passages };
  }
}
