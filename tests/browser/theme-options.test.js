// The parts of the theme that a site asks for: tabs, sections, zoom and the banner; and its own colours.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { NEEDS_NO_SCRIPTS, publish, violations } from "./harness.js";
import { PHONE, place, visitor } from "./theme-visits.js";

const visit = await visitor();
const TEXT = "A paragraph.\n\n".repeat(60);
const PAGES = {
  "content/index.md": "# Home\n",
  "content/jobs/index.md": `# Jobs\n\n## First\n\n${TEXT}## Second\n\n${TEXT}`,
  "content/jobs/gpu/limits.md": "# Limits\n",
  "content/jobs/gpu/old/fermi.md": "# Fermi\n",
  "content/data/disks/quota.md": "# Quota\n",
  "content/data/tape.md": "# Tape\n",
};

/**
 * @param {import("node:test").TestContext} t
 * @param {string} settings
 * @param {Record<string, string>} files
 */
async function siteWith(t, settings, files = PAGES) {
  const site = await publish({ "site.toml": `title = "Docs"\n${settings}`, ...files });
  t.after(site.close);
  return site;
}

/** @param {import("./harness.js").Page} page */
async function entries(page) {
  return (await page.locator("#cd-nav a:visible").allInnerTexts()).join(" ");
}

for (const [switches, column] of Object.entries({
  tabs: "Jobs Gpu",
  sections: "Home Data Tape Disks Jobs Gpu",
  "tabs sections": "Jobs Gpu Limits Old",
  expand: "Home Data Tape Disks Quota Jobs Gpu Limits Old Fermi",
})) {
  const settings = `[theme.navigation]\n${switches.replace(/\w+ ?/g, "$& = true\n")}`;

  test(`with ${switches}, the column shows more or less, and a phone's menu the same`, async (t) => {
    const site = await siteWith(t, settings);
    const page = await visit(`${site.url}jobs/`);
    assert.equal(await entries(page), column);
    assert.deepEqual(await violations(page), []);
    const phone = await visit(`${site.url}jobs/`, PHONE);
    await phone.getByRole("button", { name: "Navigation" }).click();
    assert.equal(await entries(phone), "Home Data Jobs Gpu");
    await phone.getByRole("button", { name: "Pages in Data" }).click();
    await phone.getByRole("link", { name: "Tape" }).click();
    await phone.waitForURL(`${site.url}data/tape/`);
  });

  test(`with ${switches}, the column is the same without scripts`, NEEDS_NO_SCRIPTS, async (t) => {
    const site = await siteWith(t, settings);
    assert.equal(await entries(await visit(`${site.url}jobs/`, { javaScriptEnabled: false })), column);
  });
}

test("sticky tabs stay in view, and cover no heading that a link leads to", async (t) => {
  const site = await siteWith(t, "[theme.navigation]\ntabs = true\nsticky_tabs = true\n");
  const page = await visit(`${site.url}jobs/#second`);
  const [tabs, heading] = [await place(page.locator(".md-tabs")), await place(page.locator("#second"))];
  assert.ok(tabs.top > 0 && heading.top >= tabs.bottom && heading.top < 200);
  assert.equal(await page.locator(".md-tabs [aria-current]").innerText(), "Jobs");
  await page.locator(".md-tabs").getByRole("link", { name: "Data" }).click();
  await page.waitForURL(`${site.url}data/tape/`);
});

test("the address follows the reader, who is offered the top on the way back", async (t) => {
  const site = await siteWith(t, "[theme.navigation]\ntracking = true\nback_to_top = true\n");
  const page = await visit(`${site.url}jobs/`);
  const button = page.getByRole("button", { name: "Back to top" });
  await page.evaluate(() => scrollTo(0, 1e6));
  await page.waitForFunction(() => location.hash === "#second");
  assert.equal(await button.isVisible(), false);
  await page.evaluate(() => scrollBy(0, -100));
  await button.click();
  await page.waitForFunction(() => scrollY === 0 && location.hash !== "#second");
});

test("a dismissed banner stays away until its text changes", async (t) => {
  const settings = (/** @type {string} */ day) =>
    `announcement = 'Down on <a href="/jobs/">${day}</a>'\ntheme.dismiss_announcement = true\n`;
  const [site, later] = [await siteWith(t, settings("Monday")), await siteWith(t, settings("Friday"))];
  const page = await visit(site.url);
  const banner = page.locator(".md-banner");
  assert.deepEqual(await violations(page), []);
  await page.getByRole("button", { name: "Dismiss" }).click();
  assert.equal(await banner.isVisible(), false);
  await page.goto(`${site.url}data/tape/`);
  assert.equal(await banner.isVisible(), false);
  fs.cpSync(later.folder, site.folder, { recursive: true });
  await page.reload();
  assert.equal(await banner.isVisible(), true);
});

for (const css of [
  ".md-footer, .md-banner { background: #00305e }",
  ".md-footer { background: #eee }",
  ":root { --md-footer-bg-color: #fc0 }",
  ":root { --md-footer-fg-color: #222; --md-footer-fg-color--light: #ffffff40 }",
  ".md-footer-meta { background: #fff } .md-banner a, .md-copyright a { color: #fff }",
  "a { color: #007bff } footer { color: #333 }",
]) {
  test(`the footer and the banner can be read under ${css}`, async (t) => {
    const html = `'Grove, <a href="/jobs/">terms</a>'`;
    const settings = `copyright = ${html}\nannouncement = ${html}\nrepository.url = "https://example.org/"\ntheme.extra_css = ["own.css"]\n`;
    const site = await siteWith(t, settings, { ...PAGES, "content/own.css": css });
    const page = await visit(site.url);
    await page.addStyleTag({ content: ".md-header, .cd-page { visibility: hidden }" });
    assert.deepEqual(await violations(page), []);
    await page.locator("[data-scheme-switch]").dispatchEvent("click");
    assert.deepEqual(await violations(page), []);
  });
}

const IMAGES = {
  "content/index.md": [
    "# Racks",
    '![Front](big.svg){ data-description="Four <b>nodes</b>" }',
    "![](big.svg?back)",
    "![At night](big.svg#only-dark)",
    "![Badge](big.svg){ .off-glb } ![Seal](big.svg){ .plain } [![Map](big.svg)](index.md)",
    '![Hall](big.svg){ data-gallery="halls" }',
  ].join("\n\n"),
  "content/big.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="1000"/>',
};

for (const [name, screen] of Object.entries({ desk: {}, phone: PHONE })) {
  test(`images are enlarged and leafed through with the keyboard, on a ${name}`, async (t) => {
    const site = await siteWith(t, '[theme.zoom]\nenabled = true\nauto_caption = true\nskip_classes = ["plain"]\n', IMAGES);
    const page = await visit(site.url, screen);
    const [links, dialog] = [page.getByRole("link", { name: "Enlarge" }), page.getByRole("dialog")];
    assert.equal(await links.count(), 3);
    assert.deepEqual(await violations(page), []);
    await links.first().press("Enter");
    assert.equal(await dialog.locator("figcaption").textContent(), "FrontFour <b>nodes</b>");
    await dialog.locator("figure").evaluate((it) => Promise.all(it.getAnimations().map(({ finished }) => finished)));
    assert.deepEqual(await violations(page), []);
    await dialog.getByRole("button", { name: "Actual size" }).click();
    assert.equal((await place(dialog.locator("img"))).width, 3000);
    await dialog.getByRole("button", { name: "Actual size" }).click();
    assert.ok((await place(dialog.locator("img"))).right <= (await place(dialog)).right);
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    assert.equal(await dialog.getByRole("status").innerText(), "2 of 2");
    await page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
    assert.equal(await page.evaluate(() => document.activeElement?.ariaLabel), "Enlarge: Front");
  });
}

test("dragging leads to the next image, and past the last if the site wants a loop", async (t) => {
  const site = await siteWith(t, "[theme.zoom]\nenabled = true\nloop = true\nskip_classes = ['plain']\n", IMAGES);
  const page = await visit(site.url);
  await page.getByRole("link", { name: "Enlarge the image" }).click();
  await page.mouse.move(800, 400);
  await page.mouse.down();
  await page.mouse.move(500, 400);
  await page.mouse.up();
  assert.equal(await page.getByRole("dialog").getByRole("status").innerText(), "1 of 2");
});
