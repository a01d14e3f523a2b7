// What every page of the example site promises its readers. Set SITE to another site's root to try it.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";

import { launch, open, pagesIn, publish, repository, violations } from "./harness.js";

/** A page with its styles and scripts, after gzip. */
const HEAVIEST = 40_000;
const PHONE = { width: 360, height: 640 };
/** A4 between margins of 15 mm. */
const PAPER = { width: 680, height: 1010 };

const site = await publish(process.env.SITE ?? repository);
const browser = await launch();
after(() => Promise.all([browser.close(), site.close()]));
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

/**
 * How far the page scrolls sideways.
 * @param {import("./harness.js").Page} page
 */
function overhang(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
}

/**
 * Waits until the page has reacted to a change of size or scheme.
 * @param {import("./harness.js").Page} page
 */
function settle(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** @param {string} url */
async function checkWithScripts(url) {
  const from = site.requests.length;
  const page = await open(browser, site.url + url);
  await page.waitForLoadState("networkidle");
  const served = site.requests.slice(from);
  const weight = served
    .filter(({ path }) => /(\/|\.html|\.css|\.m?js|\.json)$/.test(path))
    .reduce((sum, { bytes }) => sum + bytes, 0);
  assert.deepEqual(
    served.filter(({ status }) => status !== 200),
    [],
  );
  assert.ok(weight <= HEAVIEST, `it weighs ${weight} bytes`);

  assert.deepEqual(await violations(page), [], "light");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("body[data-md-color-scheme=slate]").waitFor();
  assert.deepEqual(await violations(page), [], "dark");
  await page.setViewportSize(PHONE);
  await settle(page);
  assert.deepEqual(await violations(page), [], "on a phone");
  assert.equal(await overhang(page), 0, "it scrolls sideways on a phone");

  await page.setViewportSize(PAPER);
  await page.emulateMedia({ media: "print" });
  const cut = await page.evaluate(() =>
    [...document.querySelectorAll("html, article *:not(.cd-hidden, input, select, svg *)")]
      .filter((box) => box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1)
      .filter((box) => box.matches("html") || getComputedStyle(box).overflowX !== "visible")
      .map((box) => box.outerHTML.slice(0, 120)),
  );
  assert.deepEqual(cut, [], "something is cut off on paper");
  assert.deepEqual(page.faults, []);
  return weight;
}

/** @param {string} url */
async function checkWithoutScripts(url) {
  const page = await open(browser, site.url + url, { viewport: PHONE, javaScriptEnabled: false });
  assert.equal(await page.locator("article h1").first().isVisible(), true);
  assert.equal(await overhang(page), 0, "it scrolls sideways without scripts");
  for (const set of await page.locator("article > .tabbed-set").all()) {
    await set.locator("> .tabbed-labels > label").last().click();
    assert.equal(await set.locator("> .tabbed-content > *").last().isVisible(), true);
  }
  await page.getByRole("button", { name: "Navigation" }).click();
  assert.equal(await page.locator("#cd-nav a").first().isVisible(), true);
}

for (const url of pagesIn(site.folder)) {
  test(`/${url} is accessible, light and printable, on any screen and without scripts`, async (t) => {
    t.diagnostic(`${await checkWithScripts(url)} bytes`);
    await checkWithoutScripts(url);
  });
}
