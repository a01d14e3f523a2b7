// The findings over a page of the preview.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, open, violations } from "./harness.js";
import { preview } from "./preview.js";

/** @typedef {import("playwright-core").Page} Page */

const HOME = "content/index.md";

/** @type {(option: string) => string} */
const script = (option) => `\`\`\`\n#SBATCH ${option}\n\`\`\`\n\n`;
const OLD = { "content/old.md": script("--hint=fast").repeat(60) };

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** @type {(page: Page) => import("playwright-core").Locator} */
const panelOf = (page) => page.locator("#clusterdoc-findings");

/**
 * Whether the panel is open, once it has this title.
 * @param {Page} page
 * @param {string} title
 */
async function isOpen(page, title) {
  await panelOf(page).locator("> summary", { hasText: title }).waitFor();
  return (await panelOf(page).getAttribute("open")) !== null;
}

test("findings appear over the page as text, and go when they are mended", async (context) => {
  const { url, save } = await preview(context);
  const page = await open(browser, url);
  save("content/other.md", script("--hint=fast # </script><img src=x>"));
  assert.equal(await isOpen(page, "This page: no findings. Elsewhere: 1 error (1 new)."), true);
  assert.match(await panelOf(page).innerText(), /content\/other.md:2:[^]*<\/script><img src=x>/);
  await panelOf(page).getByRole("link").click();
  await page.waitForURL(`${url}other/`);
  save("content/other.md", "Mended.\n");
  await panelOf(page).waitFor({ state: "detached" });
  assert.deepEqual(page.faults, []);
});

test("old findings of other pages stay folded, and this page's own come first", async (context) => {
  const { url, edit } = await preview(context, OLD);
  const page = await open(browser, url);
  assert.equal(await isOpen(page, "This page: no findings. Elsewhere: 60 errors."), false);
  await edit(page, "content/old.md", `Moved down.\n\n${OLD["content/old.md"]}`);
  assert.equal(await isOpen(page, "Elsewhere: 60 errors."), false);
  await edit(page, HOME, "# Home\n\n[Gone](gone.md)\n");
  assert.equal(await isOpen(page, "This page: 1 warning. Elsewhere: 60 errors."), true);
  const text = await panelOf(page).innerText();
  assert.match(text, /gone\.md[^]*check --write-baseline[^]*Older, in other files: 60 errors$/);
  assert.doesNotMatch(text, /old\.md/);
});

test("a folded panel stays so until there is a finding that has not been seen", async (context) => {
  const { url, edit } = await preview(context, { [HOME]: script("--hint=fast") });
  const page = await open(browser, url);
  const fold = () => panelOf(page).locator("> summary").click();
  assert.equal(await isOpen(page, "1 error"), true);
  await fold();
  await edit(page, HOME, `# Moved down\n\n${script("--hint=fast # and reworded")}`);
  assert.equal(await isOpen(page, "1 error"), false);
  await edit(page, HOME, script("--hint=slow"));
  assert.equal(await isOpen(page, "1 error"), true);
  await fold();
  await edit(page, HOME, script("--hint=slow").repeat(2));
  assert.equal(await isOpen(page, "2 errors"), true);
});

test("a finding names its fix, and the panel fits a phone and can be read", async (context) => {
  const { url } = await preview(context, { ...OLD, [HOME]: `# Home\n\n${script("--time==10")}` });
  const page = await open(browser, url, { viewport: { width: 360, height: 640 } });
  assert.equal(await isOpen(page, "This page: 1 error."), true);
  assert.match(await panelOf(page).innerText(), /fix: .*, with\sclusterdoc check --fix\n/);
  const { x = -1, width = 0, height = 0 } = (await panelOf(page).boundingBox()) ?? {};
  assert.ok(x >= 0 && x + width <= 360 && height <= 320, `${x} ${width} ${height}`);
  assert.deepEqual(await violations(page), []);
});
