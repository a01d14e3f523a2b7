// The theme's behaviour, on a small site that uses all of its markup.

import assert from "node:assert/strict";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";

import { launch, open, publish, repository, violations } from "./harness.js";
import { NEEDS_NO_SCRIPTS, NEEDS_PRINT, NEEDS_SYSTEM_SCHEME } from "./harness.js";

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Host} */
let site;
/** @type {Awaited<ReturnType<typeof open>>[]} */
const opened = [];

const PHONE = { viewport: { width: 360, height: 640 } };

before(async () => {
  site = await publish(path.join(repository, "tests/fixtures/theme"));
  browser = await launch();
});

afterEach(async () => {
  for (const page of opened.splice(0)) {
    await page.close();
    assert.deepEqual(page.faults, []);
  }
});

after(() => Promise.all([browser?.close(), site?.close()]));

/**
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function visit(url, options) {
  const page = await open(browser, site.url + url, options);
  opened.push(page);
  return page;
}

/** @param {import("./harness.js").Page} page */
async function isDark(page) {
  const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  return colour !== "rgb(255, 255, 255)";
}

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`every kind of markup is accessible in the ${colorScheme} scheme`, async () => {
    const page = await visit("markup/", { colorScheme });
    await page.locator(".cd-marker").first().waitFor();
    assert.deepEqual(await violations(page), []);
    await page.setViewportSize(PHONE.viewport);
    await page.locator("code[tabindex]").first().waitFor();
    assert.deepEqual(await violations(page), []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
}

for (const primary of ["amber", "red", "#7a7a7a"]) {
  test(`the header and links can be read when the site's colour is ${primary}`, async (t) => {
    const coloured = await publish({
      "site.toml": `title = "Docs"\n[theme]\nprimary = "${primary}"\n`,
      "content/index.md": "# Home\n\nA [link](index.md).\n\n[Button](index.md){ .md-button }\n",
    });
    t.after(coloured.close);
    const page = await open(browser, coloured.url);
    opened.push(page);
    assert.deepEqual(await violations(page), []);
    await page.getByRole("button", { name: "Dark scheme" }).click();
    assert.deepEqual(await violations(page), []);
    // A colour that axe could not judge would pass too, so see that it does judge these.
    await page.addStyleTag({ content: "a { opacity: 0.3 }" });
    const faint = (await violations(page)).join("\n");
    assert.match(faint, /color-contrast at span/);
    assert.match(faint, /color-contrast at \.md-button/);
  });
}

test("the scheme follows the system until the reader chooses, and then stays", NEEDS_SYSTEM_SCHEME, async () => {
  const page = await visit("", { colorScheme: "dark" });
  assert.equal(await isDark(page), true);
  await page.getByRole("button", { name: "Dark scheme", pressed: true }).click();
  await page.goto(`${site.url}markup/`);
  assert.equal(await isDark(page), false);
  assert.equal(await page.getAttribute("body", "data-md-color-scheme"), "default");
});

test("the scheme follows the system without scripts too", NEEDS_NO_SCRIPTS, async () => {
  const page = await visit("", { colorScheme: "dark", javaScriptEnabled: false });
  assert.equal(await isDark(page), true);
  assert.equal(await page.locator("[data-scheme-switch]").isVisible(), false);
});

test("a site's styles and scripts written for Material work", async () => {
  const page = await visit("markup/");
  const style = (/** @type {string} */ selector) =>
    page.locator(selector).evaluate((element) => {
      const { borderTopColor, backgroundColor } = getComputedStyle(element);
      return { borderTopColor, backgroundColor };
    });
  assert.equal((await style(".md-header")).backgroundColor, "rgb(0, 80, 60)");
  assert.equal((await style(".admonition.quota")).borderTopColor, "rgb(1, 2, 3)");
  assert.equal(await page.getAttribute("body", "data-own-script"), "ran");
});

test("copying takes commands without prompts, output, numbers or markers", async () => {
  const page = await visit("markup/", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator(".cd-marker").first().waitFor();
  const expected = {
    session: "sinfo -s\nsrun -n 2 \\\n  hostname",
    numbered: "import os\n\nprint(os.getpid())",
    annotated: "#!/bin/bash\n#SBATCH --nodes=1\nsrun hostname",
    interpreter: "1 + 1",
  };
  for (const [id, text] of Object.entries(expected)) {
    await page.locator(`#${id} .cd-copy`).click();
    await page.locator(`#${id} [data-copied]`).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text);
  }
});

test("an annotation opens at its marker", async () => {
  const page = await visit("markup/");
  const marker = page.locator("#annotated").getByRole("button", { name: "Annotation 1" });
  const note = page.getByText("One node is enough.");
  await marker.waitFor();
  assert.equal(await note.isVisible(), false);
  await marker.click();
  assert.equal(await note.isVisible(), true);
  await page.keyboard.press("Escape");
  assert.equal(await note.isVisible(), false);
});

test("an annotation is printed as a list", NEEDS_PRINT, async () => {
  const page = await visit("markup/");
  await page.locator(".cd-marker").first().waitFor();
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.getByText("One node is enough.").isVisible(), true);
});

test("tabs with one label change together, also on the next page", async () => {
  const page = await visit("markup/");
  await page.locator("label", { hasText: "Oak" }).first().click();
  assert.equal(await page.getByText("Oak has GPUs.").isVisible(), true);
  assert.equal(await page.getByText("Elm has none.").isVisible(), false);
  await page.goto(`${site.url}jobs/gpu/limits/`);
  assert.equal(await page.getByText("Four GPUs a job.").isVisible(), true);
});

test("a link into a closed tab or collapsible opens it", async () => {
  const page = await visit("markup/#buried");
  assert.equal(await page.locator("#buried").isVisible(), true);
});

test("print shows every tab and collapsible in light colours, and no frame", NEEDS_PRINT, async () => {
  const page = await visit("markup/", { colorScheme: "dark" });
  await page.emulateMedia({ media: "print" });
  assert.equal(await isDark(page), false);
  const shown = (/** @type {string} */ selector) =>
    page.locator(selector).evaluate((element) => element.checkVisibility());
  assert.equal(await shown("#buried"), true);
  for (const part of [".md-header", "#cd-nav", "#cd-contents", ".cd-steps"]) {
    assert.equal(await shown(part), false, part);
  }
});

test("a closed section unfolds in place, with links that work", async () => {
  const page = await visit("markup/");
  await page.getByRole("button", { name: "Pages in Jobs" }).click();
  await page.locator("#cd-nav").getByRole("link", { name: "Gpu" }).click();
  assert.equal(page.url(), `${site.url}markup/`);
  await page.locator("#cd-nav").getByRole("link", { name: "Limits" }).click();
  await page.waitForURL(`${site.url}jobs/gpu/limits/`);
});

test("a phone without scripts reaches every page and every tab", NEEDS_NO_SCRIPTS, async () => {
  const page = await visit("", { ...PHONE, javaScriptEnabled: false });
  for (const name of ["Jobs", "Gpu"]) {
    await page.getByRole("button", { name: "Navigation" }).click();
    await page.locator("#cd-nav").getByRole("link", { name }).click();
  }
  await page.waitForURL(`${site.url}jobs/gpu/limits/`);
  assert.equal(await page.getByText("Four GPUs a job.").isVisible(), false);
  await page.locator("label", { hasText: "Oak" }).click();
  assert.equal(await page.getByText("Four GPUs a job.").isVisible(), true);
});

test("the contents list marks the section that is being read", async () => {
  const page = await visit("markup/");
  await page.locator("#cd-contents").getByRole("link", { name: "Code" }).click();
  await page.locator("#cd-contents [aria-current]", { hasText: "Code" }).waitFor();
});

test("a slash turns to the search box, and nothing is fetched for it before", async () => {
  const from = site.requests.length;
  const page = await visit("");
  assert.deepEqual(
    site.requests.slice(from).filter((request) => request.path.includes("search")),
    [],
  );
  await page.keyboard.type("/a/b");
  assert.equal(await page.locator(".search input").inputValue(), "a/b");
});

test("the 404 page has its styles and links at any depth", async () => {
  const from = site.requests.length;
  const page = await visit("no/such/page/");
  const missing = site.requests.slice(from).filter(({ status }) => status === 404);
  assert.deepEqual(
    missing.map((request) => request.path),
    ["/hpc/no/such/page/"],
  );
  await page.locator("#cd-nav").getByRole("link", { name: "Markup" }).click();
  await page.waitForURL(`${site.url}markup/`);
});
