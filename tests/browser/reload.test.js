// The preview in a browser: reloading, the findings over the page, and many tabs.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { binary, folderWith, launch, open } from "./harness.js";

const LONG = "A paragraph.\n\n".repeat(200);

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** @param {import("node:test").TestContext} context */
async function preview(context) {
  const root = folderWith({
    "site.toml": 'title = "Docs"\nbase_url = "/hpc/"\n',
    "content/index.md": `# Home\n\n${LONG}`,
  });
  const server = spawn(binary, ["serve", "--port", "0"], {
    cwd: root,
    stdio: ["ignore", "pipe", "ignore"],
  });
  context.after(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  /** @type {(name: string, text: string) => void} */
  const save = (name, text) => fs.writeFileSync(path.join(root, name), text);
  return { url, save };
}

test("an edit reloads the page at the same scroll position", async (context) => {
  const { url, save } = await preview(context);
  const page = await open(browser, url);
  await page.evaluate(() => scrollTo({ top: 1500, behavior: "instant" }));
  save("content/index.md", `# Home\n\n${LONG}Zebra\n`);
  await page.getByText("Zebra").waitFor();
  await page.waitForFunction(() => scrollY === 1500);
  assert.deepEqual(page.faults, []);
});

test("findings appear over the page as text, and go when they are mended", async (context) => {
  const { url, save } = await preview(context);
  const page = await open(browser, url);
  const panel = page.locator("#clusterdoc-findings");
  save("content/other.md", "```\n#SBATCH --hint=fast # </script><img src=x>\n```\n");
  await panel.getByText("content/other.md:2:").waitFor();
  assert.match(await panel.innerText(), /^1 error, 0 warnings[^]*<\/script><img src=x>/);
  assert.equal(await page.locator("article h1").isVisible(), true);
  save("content/other.md", "Mended.\n");
  await panel.waitFor({ state: "detached" });
  assert.deepEqual(page.faults, []);
});

test("search finds an edit", async (context) => {
  const { url, save } = await preview(context);
  const page = await open(browser, url);
  save("content/index.md", "# Home\n\n## Quokka\n\nText.\n");
  await page.locator("#quokka").waitFor();
  await page.goto(`${url}search/?q=quokka`);
  const link = await page.locator("a.search-result").first().getAttribute("href");
  assert.match(link ?? "", /#quokka$/);
});

test("eight tabs all load, and a hidden one catches up when it is shown", async (context) => {
  const { url, save } = await preview(context);
  const profile = await browser.newContext();
  /** @type {(page: import("playwright-core").Page, value: boolean) => Promise<unknown>} */
  const setHidden = (page, value) =>
    // A headless browser takes every tab to be visible.
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  for (let count = 0; count < 8; count++) {
    const page = await profile.newPage();
    await page.goto(url);
    if (count < 7) await setHidden(page, true);
  }
  const tabs = profile.pages();
  save("content/index.md", "# Zebra\n");
  await tabs[7].locator("#zebra").waitFor();
  assert.equal(await tabs[0].locator("#zebra").count(), 0);
  await setHidden(tabs[0], false);
  await tabs[0].locator("#zebra").waitFor();
});
