// Throwaway sites, built by the real command, served as a static host would, and read in a
// browser: Chromium, or Firefox if `CLUSTERDOC_BROWSER` says `firefox`.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ path: string, status: number, bytes: number }} Served `bytes` is after gzip. */
/** @typedef {{ url: string, folder: string, requests: Served[], close(): Promise<void> }} Host */

export const repository = fileURLToPath(new URL("../..", import.meta.url));

/** The command under test: `$CLUSTERDOC`, or else the debug build. */
export const binary = path.resolve(
  process.env.CLUSTERDOC ?? path.join(repository, "target/debug/clusterdoc"),
);

const chosen = process.env.CLUSTERDOC_BROWSER || "chromium";
if (!["chromium", "firefox"].includes(chosen)) {
  throw new Error(`CLUSTERDOC_BROWSER is "${chosen}": it must be chromium or firefox`);
}
export const isFirefox = chosen === "firefox";

/**
 * The options of a test that needs what Firefox's driver cannot do.
 * @param {string} ability
 */
const needs = (ability) => ({ skip: isFirefox && `Firefox's driver cannot ${ability}` });
export const NEEDS_NO_SCRIPTS = needs("turn scripts off");
export const NEEDS_PRINT = needs("emulate print");
export const NEEDS_SYSTEM_SCHEME = needs("set the system's colour scheme");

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
      // Each visit fetches afresh, yet a page may enter the back/forward cache.
      "cache-control": "no-cache",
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

/**
 * The program that a variable names, or else the first of these on `PATH`.
 * @param {string} variable
 * @param {string[]} names
 */
function program(variable, names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found =
    process.env[variable] ??
    names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(isFile);
  if (!found) throw new Error(`no ${names[0]} on PATH: install it, or set ${variable}`);
  return found;
}

/** @type {string | undefined} Where Firefox saves files. */
let downloads;

/** Firefox calls its maker's services by itself. Without names or a proxy it can reach none. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
};

/**
 * Starts the browser. With `backForwardCache`, Back wakes the page that was left, as it does for
 * most readers. That needs `goBack` below, since such a page does not load.
 */
export function launch({ backForwardCache = false } = {}) {
  if (!isFirefox) {
    return chromium.launch({
      executablePath: program("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      ignoreDefaultArgs: backForwardCache ? ["--disable-back-forward-cache"] : [],
    });
  }
  // This channel is a stock Firefox, driven over WebDriver BiDi. From 1.65, Playwright sends a
  // command that Firefox 153 lacks (`emulation.setMediaFeaturesOverride`), so package.json holds it back.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: program("FIREFOX", ["firefox", "firefox-esr"]),
    downloadsPath: (downloads ??= folderWith()),
    firefoxUserPrefs: {
      ...OFFLINE,
      // As in headless Chromium, scroll bars take no room.
      "ui.useOverlayScrollbars": 1,
      "widget.gtk.overlay-scrollbars.enabled": true,
      "dom.events.testing.asyncClipboard": true,
      "browser.sessionhistory.max_total_viewers": backForwardCache ? 4 : 0,
    },
  });
}

/**
 * Opens an address in a fresh profile. Script errors and requests to other hosts, which are
 * blocked, are collected in `faults`.
 * @param {Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(browser, url, options = {}) {
  if (isFirefox && options.javaScriptEnabled === false) {
    throw new Error("Firefox would run the scripts all the same: give the test NEEDS_NO_SCRIPTS");
  }
  // Firefox has no permission for the clipboard: a preference opens it.
  const permissions = isFirefox ? undefined : options.permissions;
  const viewport = { width: 1360, height: 850 };
  const page = await browser.newPage({ viewport, ...options, permissions });
  if (isFirefox && options.colorScheme === "dark") {
    // The system's scheme cannot be set there, so the reader has chosen this one before.
    await page.addInitScript(() => {
      if (location.protocol === "http:") localStorage["clusterdoc-scheme"] ??= "dark";
    });
  }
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
 * Presses Back, and waits for the page at `url`, whether it loads or wakes. Firefox's driver
 * misses a page that wakes: `page.url()` is stale and locators may hang, but `evaluate` works.
 * @param {Page} page
 * @param {string} url
 */
export async function goBack(page, url) {
  await page.evaluate(() => void setTimeout(() => history.back()));
  await page.waitForFunction((to) => location.href === to && document.readyState === "complete", url);
}

/**
 * Presses a control that saves a file, and gives the file's name and text.
 * @param {import("playwright-core").Locator} control
 */
export async function download(control) {
  if (!downloads) {
    const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
    return { name: file.suggestedFilename(), text: fs.readFileSync(await file.path(), "utf8") };
  }
  // Firefox's driver does not tell of a file that a script made.
  await control.click();
  for (let tries = 0; tries < 600; tries++) {
    await pause(50);
    const [name, ...unfinished] = fs.readdirSync(downloads);
    if (!name || unfinished.length || name.endsWith(".part")) continue;
    const text = fs.readFileSync(path.join(downloads, name), "utf8");
    if (!text) continue;
    fs.rmSync(path.join(downloads, name));
    return { name, text };
  }
  throw new Error("no file was saved");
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
