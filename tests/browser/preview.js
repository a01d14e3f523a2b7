// A running `serve` for the tests of the preview.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

import { binary, folderWith } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

/** A test fails, and does not hang, if the server has not seen a change after so many ms. */
const PATIENCE = 60_000;

export const SETTINGS = 'title = "Docs"\nbase_url = "/hpc/"\n';

/**
 * Previews these files until the test ends. It returns once the site has been checked.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string | Uint8Array>} files
 */
export async function preview(context, files = {}) {
  const root = folderWith({ "site.toml": SETTINGS, "content/index.md": "# Home\n", ...files });
  const start = async (port = "0") => {
    const server = spawn(binary, ["serve", "--port", port], { cwd: root });
    context.after(() => server.kill());
    const checked = new Promise((resolve) =>
      createInterface(server.stderr).on("line", (line) => line.startsWith("Found ") && resolve(null)),
    );
    /** @type {string[]} */
    const [url] = await once(createInterface(server.stdout), "line");
    await checked;
    return { url, stop: () => Promise.all([once(server, "exit"), server.kill()]) };
  };
  /** @type {(name: string, text: string | Uint8Array) => void} */
  const save = (name, text) => {
    // The server sees one change, and never half a file.
    fs.writeFileSync(`${root}.unsaved`, text);
    fs.renameSync(`${root}.unsaved`, path.join(root, name));
  };
  const running = await start();
  /** @type {(earlier?: number) => Promise<number>} The site's version, once a later one has been checked. */
  const settled = async (earlier = 0) => {
    const signal = AbortSignal.timeout(PATIENCE);
    for (let seen = 0; ; ) {
      const response = await fetch(`${running.url}.clusterdoc-events?${seen}/`, { signal });
      if (response.status === 204) {
        await pause(20);
        continue;
      }
      const state = await response.json();
      if (state.settled && state.version > earlier) return state.version;
      seen = state.revision;
    }
  };
  /**
   * Saves a file, and waits until the page has been loaded for the last time.
   * @type {(page: Page, name: string, text: string | Uint8Array) => Promise<void>}
   */
  const edit = async (page, name, text) => {
    const earlier = await settled();
    save(name, text);
    const version = await settled(earlier);
    await page.waitForFunction(
      (mark) =>
        document.readyState === "complete" &&
        document.querySelector("[data-clusterdoc-reload]")?.textContent?.includes(mark),
      `"version":${version}`,
      { polling: 20 },
    );
  };
  return { ...running, start, save, edit };
}
