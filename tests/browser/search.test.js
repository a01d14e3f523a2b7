// Search, as a reader uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";

import { launch, open, publish, repository, violations } from "./harness.js";

const COMPLETE = '#search-results[aria-busy="false"]';
const BIRCH = path.join(repository, "tests/fixtures/birch/content/birch/cluster.toml");
const ATTACK = '<img src=x onerror="window.attacked=1">';

const JOBS = `# Running jobs

Submit a script with sbatch.

## Job arrays

Each task reads \`SLURM_ARRAY_TASK_ID\`.

## Names of logs

Write to \`log-%A_%a.out\`.

## Other names

Write to \`%j.out\`, or \`%t\` for each process, but not \`%step\`.

## Memory

Ask with \`--mem-per-cpu\`. The key \`MaxTime\` is unrelated.

## Chains

Use \`--dependency\` to start one after another.

## When nothing starts

${"Read the reasons that squeue prints and wait your turn.\n\n".repeat(300)}

\`\`\`text
sbatch: error: Batch job submission failed: Invalid account specified
\`\`\`
`;

const OAK = `name = "Oak"
[nodes.slow_lane]
count = 2
[partitions.slow_lane]
description = "The slow lane, for slow work that may stay in its lane"
nodes = ["slow_lane"]
max_time = "20 days"
required_options = ["--partition=slow_lane"]
[qos.patient]
description = "For the patient, and only for the patient"
max_time = "30 days"
`;

/** @param {string} columns */
const table = (columns) => `{{ <partitions columns="${columns}" /> }}\n\n`;

const FILES = {
  "site.toml": 'title = "Docs"\n[search]\nsynonyms = [["treasury", "tape archive"]]\n',
  "content/index.md": "# Home\n\nWelcome.\n",
  "content/jobs.md": JOBS,
  "content/python.md":
    "# Python\n\nAn array is a job for NumPy, a dependency that Slurm lacks. One id a task.\n",
  "content/storage.md":
    "# Storage\n\n## Tape archive\n\nKept in Jülich.\n\n## Flash\n\nSee `/flash/$USER/tmp`.\n",
  "content/compilers.md": "# Compilers\n\n## C\n\nUse gcc.\n\n## C++ { #cxx }\n\nUse g++.\n",
  "content/containers.md":
    "# Containers\n\nWe have Singularity.\n\n## 使用\n\nジョブを投入する。\n",
  "content/odd näme.md": `---\ntitle: '${ATTACK}'\n---\nMischief: \`${ATTACK}\`\n`,
  "content/plain.md": "# Twin\n\nIdentical.\n",
  "content/raised.md": "---\nsearch:\n  boost: 2\ntags: [zebra]\n---\n# Twin\n\nIdentical.\n",
  "content/birch/cluster.toml": fs.readFileSync(BIRCH, "utf8"),
  "content/birch/login.md": "# Access\n\nBring a token.\n",
  "content/elm/cluster.toml":
    'name = "Elm"\n[nodes.fat]\nhosts = "r[1-4]c[08-12]"\n[partitions.bigmem]\nmax_time = "3 days"\n',
  "content/oak/cluster.toml": OAK,
  "content/oak/index.md": `# Oak\n\n${table("name, description")}{{ <submission /> }}\n\n{{ <hardware /> }}\n`,
  "content/oak/limits.md": `# Limits\n\n${table("name, node_count, description")}${table("name, max_time")}
{{ <qos columns="name, description" /> }}\n\n{{ <qos columns="name, max_time" transpose={true} /> }}\n`,
  "content/elm/index.md": "# Elm\n\nBring a token.\n",
  ...Object.fromEntries(
    Array.from({ length: 24 }, (_, n) => [`content/apps/${n}.md`, `# App ${n}\n\nLicensed.\n`]),
  ),
};

/** @type {import("./harness.js").Host} */
let site;
/** @type {import("./harness.js").Browser} */
let browser;

before(async () => ([site, browser] = await Promise.all([publish(FILES), launch()])));
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => Promise.all([site.close(), browser.close()]));

/**
 * Where the results lead, from the top of the site.
 * @param {import("./harness.js").Page} page
 */
async function results(page) {
  await page.waitForSelector(COMPLETE, { state: "attached" });
  const links = await page.$$eval("a.search-result", (all) =>
    all.map((a) => a.getAttribute("href")),
  );
  return links.map((href) =>
    decodeURI((href ?? "").slice(site.url.length).replace(/\?[^#]*/, "")),
  );
}

/** @param {string} q */
const address = (q) => `${site.url}search/?${new URLSearchParams({ q })}`;

/**
 * Checks each query's first result.
 * @param {Record<string, string | undefined>} expected
 */
async function leadsTo(expected) {
  const page = await open(browser, address(""));
  /** @type {typeof expected} */
  const found = {};
  for (const query of Object.keys(expected)) {
    await page.fill("#search-page input", query);
    [found[query]] = await results(page);
    assert.doesNotMatch(await page.innerText(".search-bar"), /could not/, query);
  }
  assert.deepEqual(found, expected);
  assert.deepEqual(page.faults, []);
}

/**
 * Opens the box with `/` and types.
 * @param {string} query
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function typeInBox(query, options) {
  const page = await open(browser, `${site.url}birch/login/`, options);
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await page.waitForSelector(`${COMPLETE} a`);
  return page;
}

test("options, variables and paths match whole and in parts", () =>
  leadsTo({
    SLURM_ARRAY_TASK_ID: "jobs/#job-arrays",
    $slurm_array_task_id: "jobs/#job-arrays",
    task_id: "jobs/#job-arrays",
    "mem-per-cpu": "jobs/#memory",
    "--mem-per-cpu=4G": "jobs/#memory",
    "--mem-pe": "jobs/#memory",
    maxtime: "jobs/#memory",
    "--dependency": "jobs/#chains",
    "/flash/$USER": "storage/#flash",
    "c++": "compilers/#cxx",
  }));

test("a placeholder is found whatever its letter, and wherever it stands", () =>
  leadsTo({
    "%A": "jobs/#names-of-logs",
    "%a": "jobs/#names-of-logs",
    "%A_%a": "jobs/#names-of-logs",
    "%j": "jobs/#other-names",
    "%t": "jobs/#other-names",
    "%s": undefined,
  }));

test("the name of a partition or QoS leads to the row with its limits", async () => {
  for (const [name, limit] of [
    ["slow_lane", "20 days"],
    ["patient", "30 days"],
  ]) {
    const page = await open(browser, address(name));
    await page.locator("a.search-result").first().click();
    await page.locator("table:has(:target)").getByText(limit).waitFor();
  }
});

test("results that match only in part say so, and others do not", async () => {
  const page = await open(browser, address(""));
  const partly = (/** @type {string} */ word) => `These match only in part. The first lacks “${word}”.`;
  for (const [query, notice] of [
    ["Kubernetes job", partly("Kubernetes")],
    ["licensed singularity", partly("licensed")],
    ["--memory", partly("--memory")],
    ["how do I use a job array?", ""],
    ["job aray", ""],
    ["apptainer", ""],
    ["sbatch: error: Batch job submission failed: Invalid account p1234", ""],
    ["qzqzqz", ""],
  ]) {
    await page.fill("#search-page input", query);
    await results(page);
    assert.equal(await page.textContent(".search-notice"), notice, query);
  }
  await page.fill("#search-page input", "the $?");
  await page.getByText("Search ignores signs").waitFor();
});

test("prefixes, plurals, accents and typing errors are forgiven", () =>
  leadsTo({
    singul: "containers/",
    "job arr": "jobs/#job-arrays",
    container: "containers/",
    compiling: "compilers/",
    jülich: "storage/#tape-archive",
    julich: "storage/#tape-archive",
    singulairty: "containers/",
    oython: "python/",
    "job aray": "jobs/#job-arrays",
    投入: "containers/#_1",
  }));

test("questions and pasted messages find their section", () =>
  leadsTo({
    "how do I use a job array?": "jobs/#job-arrays",
    "sbatch: error: Batch job submission failed: Invalid account p1234":
      "jobs/#when-nothing-starts",
  }));

test("built-in synonyms, a site's own, tags and boosts count", () =>
  leadsTo({
    ram: "jobs/#memory",
    apptainer: "containers/",
    treasury: "storage/#tape-archive",
    zebra: "raised/",
    identical: "raised/",
  }));

test("a partition, feature or host leads to its row, or else to its cluster", () =>
  leadsTo({
    debug: "birch/#partition-debug",
    "gpu partition": "birch/#partition-gpu",
    ndr: "birch/#feature-ndr",
    n042: "birch/#node-standard",
    "n042.birch.example.org": "birch/#node-standard",
    n421: undefined,
    bigmem: "elm/",
    r2c09: "elm/",
    r5c09: undefined,
  }));

test("a query without words, or of any length, completes", () =>
  leadsTo({
    "": undefined,
    "the of": undefined,
    "([*\\ %": undefined,
    qzqzqz: undefined,
    "constructor __proto__": undefined,
    ["tape ".repeat(900)]: "storage/#tape-archive",
  }));

test("the excerpt shows the match, however deep in its section", async () => {
  const page = await open(browser, address("invalid account"));
  await results(page);
  const marks = page.locator("a.search-result").first().locator("mark");
  assert.deepEqual(await marks.allInnerTexts(), ["Invalid", "account"]);
});

test("queries and the text of pages stay text", async () => {
  const page = await open(browser, address(`mischief ${ATTACK}`));
  assert.equal((await results(page))[0], "odd näme/");
  assert.ok((await page.innerText("a.search-result")).includes(ATTACK));
  assert.equal(await page.locator("article img").count(), 0);
});

test("results name their cluster, and a filter is part of the address", async () => {
  const page = await open(browser, address("token"));
  assert.deepEqual((await results(page)).sort(), ["birch/login/", "elm/"]);
  await page.selectOption(".search-bar select", "Elm");
  await page.waitForURL(`${address("token")}&cluster=elm`);
  await page.reload();
  assert.deepEqual(await results(page), ["elm/"]);
  assert.equal(await page.innerText(".search-cluster"), "Elm");
  assert.equal(await page.inputValue(".search-bar select"), "elm");
});

test("ten pages come first, and more on request", async () => {
  const page = await open(browser, address("licensed"));
  const first = await results(page);
  await page.click("text=More results");
  const more = await results(page);
  assert.deepEqual([first.length, more.length, more.slice(0, 10)], [10, 20, first]);
});

test("nothing is fetched for search before the reader asks", async () => {
  const from = site.requests.length;
  const page = await open(browser, site.url);
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    site.requests.slice(from).filter(({ path }) => path.includes("search")),
    [],
  );
});

test("the box shows what the search page shows, and links to it", async () => {
  const page = await typeInBox("job array");
  const inBox = await results(page);
  await page.click(".search-share");
  await page.waitForURL(address("job array"));
  assert.deepEqual(await results(page), inBox);
});

test("arrow keys choose a result, and Enter opens it", async () => {
  const page = await typeInBox("licensed");
  const [, second] = await results(page);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) {
    await page.keyboard.press(key);
  }
  await page.waitForURL(site.url + second);
});

test("Enter in the box opens the best result for all that is typed", async () => {
  const page = await typeInBox("job");
  await page.keyboard.type(" arrays\n");
  await page.waitForURL(`${site.url}jobs/#job-arrays`);
});

test("Escape closes the results, and typing brings them back", async () => {
  const page = await typeInBox("tape");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Escape");
  assert.equal(await page.isVisible(".search-panel"), false);
  await page.keyboard.type("s");
  await page.waitForSelector(`${COMPLETE} a`);
});

test("a failed request is reported, and the next query recovers", async () => {
  const page = await open(browser, `${site.url}search/`);
  await page.route("**/terms/**", (route) => route.abort());
  await page.fill("#search-page input", "tape");
  await page.waitForSelector("text=could not be loaded");
  await page.unroute("**/terms/**");
  await page.fill("#search-page input", "tape archive");
  assert.equal((await results(page))[0], "storage/#tape-archive");
});

test("results are accessible in both schemes, and fit a phone", async () => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const viewport = { width: colorScheme === "dark" ? 360 : 1360, height: 740 };
    const box = await typeInBox("job token licensed", { colorScheme, viewport });
    const page = await open(browser, address("job token licensed"), { colorScheme, viewport });
    await results(page);
    for (const shown of [box, page]) {
      assert.deepEqual(await violations(shown), []);
      assert.ok(await shown.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  }
});
