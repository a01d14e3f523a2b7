// A running `serve` for the tests of the preview.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

import { binary, folderWith } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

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
    const [file, unsaved] = [path.join(root, name), path.join(root, ".unsaved")];
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(unsaved, text);
    fs.renameSync(unsaved, file);
  };
  /**
   * Saves a file, and waits until the page has been loaded again.
   * @type {(page: Page, name: string, text: string | Uint8Array) => Promise<void>}
   */
  const edit = async (page, name, text) => {
    await page.evaluate("window.isEarlier = true");
    save(name, text);
    await page.waitForFunction("!window.isEarlier && document.readyState === 'complete'", null, { polling: 20 });
  };
  return { ...(await start()), start, save, edit };
}
