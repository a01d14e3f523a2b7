// Throwaway sites, built by the real command, served as a static host would, and read in Chromium.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ path: string, status: number, bytes: number }} Served `bytes` is after gzip. */
/** @typedef {{ url: string, folder: string, requests: Served[], close(): Promise<void> }} Host */

export const repository = fileURLToPath(new URL("../..", import.meta.url));

/** The command under test: `$CLUSTERDOC`, or else the debug build. */
export const binary = path.resolve(
  process.env.CLUSTERDOC ?? path.join(repository, "target/debug/clusterdoc"),
);

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".xml": "application/xml",
};

/** @type {string | undefined} */
let scratch;

/**
 * Writes files to a new folder, which is removed when the process ends.
 * @param {Record<string, string | Uint8Array>} files
 */
export function folderWith(files = {}) {
  if (!scratch) {
    const made = fs.mkdtempSync(path.join(os.tmpdir(), "clusterdoc-"));
    process.on("exit", () => fs.rmSync(made, { recursive: true, force: true }));
    scratch = made;
  }
  const folder = fs.mkdtempSync(path.join(scratch, "site-"));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/**
 * Runs the command in a folder.
 * @param {string} root
 * @param {string[]} args
 */
export function run(root, args) {
  const result = spawnSync(binary, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.error) throw new Error(`cannot run ${binary}: build it, or set CLUSTERDOC`);
  return result;
}

/**
 * Builds the site at `root`, which must succeed, and returns the output folder.
 * @param {string} root
 * @param {string[]} args
 */
export function build(root, args = []) {
  const out = path.join(folderWith(), "public");
  const { status, stdout, stderr } = run(root, ["build", "--out", out, ...args]);
  if (status !== 0) throw new Error(`the build failed:\n${stdout}${stderr}`);
  return out;
}

/**
 * Serves a folder on a free loopback port. It is below a path, so that rooted links fail.
 * @param {string} folder
 * @returns {Promise<Host>}
 */
export async function host(folder, prefix = "/hpc/") {
  /** @type {Served[]} */
  const requests = [];
  const server = http.createServer((request, response) => {
    const asked = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
    const name = path.join("/", asked.slice(prefix.length), asked.endsWith("/") ? "index.html" : "");
    const found = asked.startsWith(prefix) && isFile(path.join(folder, name));
    const file = path.join(folder, found ? name : "404.html");
    const body = gzipSync(isFile(file) ? fs.readFileSync(file) : "");
    const status = found ? 200 : 404;
    requests.push({ path: asked, status, bytes: body.length });
    response.writeHead(status, {
      "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "content-encoding": "gzip",
      "cache-control": "no-store",
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  return { url: `http://127.0.0.1:${port}${prefix}`, folder, requests, close };
}

/** @param {string} file */
function isFile(file) {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
}

/**
 * Builds and serves a site: a folder, or files laid over a `site.toml` that has only a title.
 * @param {string | Record<string, string | Uint8Array>} site
 * @param {string[]} args
 */
export function publish(site, args = []) {
  const root =
    typeof site === "string" ? site : folderWith({ "site.toml": 'title = "Docs"\n', ...site });
  return host(build(root, ["--base-url", "/hpc/", ...args]));
}

/**
 * The URL of each page in an output folder, relative to the top of the site.
 * @param {string} folder
 */
export function pagesIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".html"))
    .map((name) => name.replace(/(^|\/)index\.html$/, "$1"))
    .sort();
}

/** Starts `$CHROMIUM`, or else the Chromium or Chrome on `PATH`. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath =
    process.env.CHROMIUM ??
    ["chromium", "chromium-browser", "google-chrome"]
      .flatMap((name) => folders.map((folder) => path.join(folder, name)))
      .find(isFile);
  if (!executablePath) throw new Error("no Chromium on PATH: install it, or set CHROMIUM");
  return chromium.launch({ executablePath });
}

/**
 * Opens an address in a fresh profile. Script errors and requests to other hosts, which are
 * blocked, are collected in `faults`.
 * @param {Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, ...options });
  /** @type {string[]} */
  const faults = [];
  const { origin } = new URL(url);
  page.on("pageerror", (error) => faults.push(error.message));
  await page.route(
    (address) => address.origin !== origin,
    (route) => {
      faults.push(`request to ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.goto(url);
  return Object.assign(page, { faults });
}

/**
 * What axe-core finds on the page at WCAG 2.2 AA, one line for each element.
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
export async function violations(page) {
  if (!(await page.evaluate("'axe' in window"))) {
    const script = createRequire(import.meta.url).resolve("axe-core/axe.min.js");
    await page.evaluate(fs.readFileSync(script, "utf8"));
  }
  const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const options = JSON.stringify({ runOnly: tags, resultTypes: ["violations"] });
  /** @type {import("axe-core").Result[]} */
  const found = await page.evaluate(`axe.run(${options}).then((result) => result.violations)`);
  return found.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary?.replace(/\s+/g, " ")}`),
  );
}
