// The job builder: its scripts against `lint`, and its form as a reader uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";

import { SEED, cases, importAlpha, lint } from "./builder-jobs.js";
import {
  download,
  folderWith,
  launch,
  NEEDS_NO_SCRIPTS,
  open,
  publish,
  repository,
  violations,
} from "./harness.js";

const read = (/** @type {string} */ name) => fs.readFileSync(path.join(repository, name), "utf8");

const EXAMPLES = ["ekman", "leonardo", "lrz", "sherlock"];
const SCHEDULERS = {
  "by-cpu": 'allocation = "cpu"\ntracks_memory = false',
  "by-core": 'allocation = "core"\ntracks_memory = true\nimported = true',
  "by-socket": 'allocation = "socket"\nmax_memory_per_node = "300 GiB"',
  "memory-per-core":
    'allocation = "core"\nmax_memory_per_core = "8000M"\ndefault_memory_per_core = "4000M"',
  "task-per-core": 'allocation = "core"\none_task_per_core = true\nmax_memory_per_cpu = "8000M"',
};
const CLUSTERS = ["alpha", "birch", ...EXAMPLES, ...Object.keys(SCHEDULERS)];

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Host} */
let site;
let root = "";
/** @type {Awaited<ReturnType<typeof open>>[]} */
const opened = [];

before(async () => {
  const thorn = read("tests/fixtures/builder/cluster.toml");
  const specs = [
    ["birch", read("tests/fixtures/birch/content/birch/cluster.toml")],
    ...EXAMPLES.map((id) => [id, read(`content/${id}/cluster.toml`)]),
    ...Object.entries(SCHEDULERS).map(([id, keys]) => [id, `${thorn}\n[scheduler]\n${keys}\n`]),
  ];
  root = folderWith({
    "site.toml": 'title = "Docs"\n',
    "content/index.md": "# Home\n",
    ...Object.fromEntries(specs.map(([id, text]) => [`content/${id}/cluster.toml`, text])),
  });
  importAlpha(root);
  site = await publish(root);
  browser = await launch();
});

afterEach(async () => {
  const pages = opened.splice(0);
  await Promise.all(pages.map((page) => page.close()));
  assert.deepEqual(
    pages.flatMap((page) => page.faults),
    [],
  );
});

after(() => Promise.all([browser?.close(), site?.close()]));

/**
 * @param {string} id
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function builderOf(id, query = "", options = {}) {
  const page = await open(browser, `${site.url}${id}/job-builder/${query}`, options);
  opened.push(page);
  const part = (/** @type {string} */ name) => page.locator(`[data-part="${name}"]`);
  const text = async (/** @type {string} */ name) => (await part(name).textContent()) ?? "";
  const hint = (/** @type {string} */ field) => page.locator(`#job-${field}-hint`).textContent();
  return { page, part, text, hint };
}

/**
 * Types over what is in a field. In Firefox, `fill` would add to a number.
 * @param {import("./harness.js").Page} page
 * @param {string} label
 * @param {string} value
 */
async function retype(page, label, value) {
  await page.getByLabel(label, { exact: true }).selectText();
  await page.keyboard.type(value);
}

/**
 * Runs in the page: enters each job into the form, and returns the scripts that are offered.
 * @param {import("./builder-jobs.js").Case[]} all
 */
function enterJobs(all) {
  const form = /** @type {HTMLFormElement} */ (document.querySelector(".cd-builder form"));
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select")]);
  const enter = (/** @type {Record<string, unknown>} */ values) => {
    const changed = controls.filter(({ name }) => name in values);
    for (const control of changed) control.value = String(values[control.name]);
    changed[0].dispatchEvent(new Event("input", { bubbles: true }));
  };
  return all.map(({ partition, qos, job }) => {
    enter({ partition });
    for (const control of controls.filter(({ name }) => name === "feature")) {
      const holds = (/** @type {string} */ name) => control.querySelector(`[value="${name}"]`);
      if (control.type === "checkbox") control.checked = job.features.includes(control.value);
      else control.value = job.features.find(holds) ?? "";
    }
    enter({ ...job, qos, gpu_type: job.gpuType, mem_unit: "MiB", time_unit: "minutes" });
    return document.querySelector('[data-part="script"]')?.textContent ?? "";
  });
}

for (const id of ["alpha", "birch", ...EXAMPLES]) {
  test(`every script that the form offers on ${id} passes lint`, async (context) => {
    const all = cases(site.folder, id, id === "alpha" ? 500 : 150);
    const scripts = await (await builderOf(id)).page.evaluate(enterJobs, all);
    assert.deepEqual(
      scripts,
      all.map(({ fits, text }) => (fits ? text : "")),
    );
    const offered = scripts.filter(Boolean);
    assert.ok(offered.length >= all.length / 3, `only ${offered.length} jobs were offered`);
    const said = lint(root, id, offered);
    assert.deepEqual(
      offered.flatMap((text, i) => said[i].map((message) => `${message}\n${text}`)),
      [],
    );
    context.diagnostic(`${offered.length} scripts offered`);
  });
}

for (const id of CLUSTERS) {
  test(`the bounds of ${id} agree with lint on both sides of each edge`, (context) => {
    const all = cases(site.folder, id, 500, SEED + 1);
    const said = lint(
      root,
      id,
      all.map(({ text }) => text),
    );
    const refused = all.flatMap(({ fits, text }, i) =>
      fits && said[i].length ? [`${said[i]}\n${text}`] : [],
    );
    assert.deepEqual(refused.slice(0, 5), []);
    // The builder also keeps within approximate limits, and to jobs that fit nodes of one kind.
    const withheld = all.filter(({ fits }, i) => !fits && said[i].length === 0);
    context.diagnostic(
      `${all.filter(({ fits }) => fits).length} offered, ${withheld.length} withheld needlessly`,
    );
    assert.ok(
      withheld.length <= 25,
      withheld
        .slice(0, 5)
        .map(({ text }) => text)
        .join("\n"),
    );
  });
}

test("every partition opens with a job that fits it", async () => {
  for (const [id, partition] of [
    ["alpha", "wide"],
    ["alpha", "gpu"],
    ["lrz", "serial_std"],
    ["by-core", "whole"],
  ]) {
    const { text } = await builderOf(id, `?partition=${partition}`);
    assert.match(
      await text("script"),
      new RegExp(`--partition=${partition}\n`),
      await text("verdict"),
    );
  }
});

test("a job over a limit gets no script, but the limit and the places where it fits", async () => {
  const { page, part, text, hint } = await builderOf("birch", "?partition=debug");
  assert.equal(await hint("time"), "up to 30 minutes");
  await retype(page, "Nodes", "8");
  assert.match(await text("verdict"), /cannot run in debug.*at most 2 nodes per job/);
  assert.equal(await part("copy").isVisible(), false);
  const places = await part("places").locator("tr").allTextContents();
  assert.match(places[0], /^batchFits/);
  assert.match(places[2], /^gpuNo: at most 4 nodes per job/);
  await page.getByRole("button", { name: "Use batch" }).click();
  assert.match(await text("script"), /--partition=batch\n#SBATCH --nodes=8\n/);
});

test("the address holds the whole form", async () => {
  const first = await builderOf("birch");
  await first.page.getByLabel("QoS").selectOption("long");
  await first.page.getByLabel("hdr").check();
  await retype(first.page, "Memory per node", "1.5");
  await retype(first.page, "Time", "100");
  await first.page.waitForURL(/time=100/);
  const again = await builderOf("birch", new URL(first.page.url()).search);
  assert.equal(await again.text("script"), await first.text("script"));
  assert.match(
    await again.text("script"),
    /--qos=long\n.*--mem=1536M\n.*=hdr\n.*--time=4-04:00:00\n/s,
  );
});

test("required options and submit hosts come with the script, and closed partitions say so", async () => {
  const { text } = await builderOf("lrz", "?partition=cm2_std");
  assert.match(
    await text("script"),
    /--clusters=cm2\n#SBATCH --partition=cm2_std\n#SBATCH --qos=cm2_std\n/,
  );
  assert.match(await text("verdict"), /Submit from lxlogin1, /);
  assert.match(await text("places"), /cm2_largeNo: it is disabled/);
});

test("a limit that the spec lacks is shown as unknown", async () => {
  const { text, hint } = await builderOf("sherlock");
  assert.deepEqual([await hint("time"), await hint("nodes")], ["limit unknown", "limit unknown"]);
  assert.match(await text("verdict"), /limits are unknown/);
});

test("what a reader or a link types stays one word of text", async () => {
  const typed = '<img src=x onerror=alert(1)> "$(reboot)" #\nreboot';
  const query = new URLSearchParams({
    name: typed,
    account: typed,
    partition: typed,
    feature: typed,
  });
  const { page, text } = await builderOf("birch", `?${query}`);
  const script = await text("script");
  assert.match(
    script,
    /^#!\/bin\/bash\n#SBATCH --job-name=\w+\n#SBATCH --account=\w+\n#SBATCH --partition=batch\n/,
  );
  assert.equal(await page.locator("article img").count(), 0);
  assert.deepEqual(lint(root, "birch", [script]), [[]]);
});

test("an impossible number gets no script", async () => {
  for (const query of ["nodes=0", "nodes=1.5", "nodes=x", "nodes=1e99", "mem=-0.0001", "time=0"]) {
    const { text } = await builderOf("birch", `?${query}`);
    assert.deepEqual([query, await text("script")], [query, ""]);
  }
});

test("the script can be copied and downloaded", async () => {
  const { page, part, text } = await builderOf("birch", "", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await part("copy").click();
  await part("copied").getByText("Copied").waitFor();
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), await text("script"));
  assert.equal((await download(part("download"))).text, await text("script"));
});

test("a refusal is accessible in both schemes, and fits a phone", async () => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const { page } = await builderOf("alpha", "?nodes=20", {
      colorScheme,
      viewport: { width: 360, height: 640 },
    });
    assert.deepEqual(await violations(page), []);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  }
});

test("without JavaScript the form gives way to a sentence", NEEDS_NO_SCRIPTS, async () => {
  const { page } = await builderOf("birch", "", { javaScriptEnabled: false });
  assert.equal(await page.locator(".cd-builder form").isVisible(), false);
  assert.match(await page.locator("article").innerText(), /needs JavaScript/);
});
