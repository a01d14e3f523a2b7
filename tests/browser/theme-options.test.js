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

/**
 * @param {import("playwright-core").Locator} locator
 * @param {string} property
 */
function styleOf(locator, property) {
  return locator.evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property);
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

test("a banner that colours its own text can be read without any styles of the site's", async (t) => {
  const site = await siteWith(t, `announcement = '<span style="color: white">Down on Monday</span>'\n`);
  const page = await visit(site.url);
  assert.equal(await styleOf(page.getByText("Down on Monday"), "color"), "rgb(0, 0, 0)");
});

for (const [background, text] of [["#fff", "rgb(0, 0, 0)"], ["#2196f3", "rgb(255, 255, 255)"]]) {
  test(`the header can be read when a site makes it ${background}`, async (t) => {
    const css = `.md-header, .md-tabs { background: ${background} }`;
    const settings = 'theme.extra_css = ["own.css"]\ntheme.navigation.tabs = true\n';
    const page = await visit((await siteWith(t, settings, { ...PAGES, "content/own.css": css })).url);
    assert.equal(await styleOf(page.locator(".cd-home"), "color"), text);
    assert.equal(await styleOf(page.locator(".md-tabs a").first(), "color"), text);
  });
}

test("a light colour that a site sets on the root stays out of the dark scheme", async (t) => {
  const site = await siteWith(t, 'theme.extra_css = ["own.css"]\n', {
    "content/index.md": "# Home\n\nRun `sinfo`.\n",
    "content/own.css": `:root {
      --md-code-bg-color: #eee; --md-default-fg-color: #000000de; --md-default-bg-color: light-dark(#ffe, #110);
    }`,
  });
  const page = await visit(site.url);
  const [code, button] = [page.locator("article code"), page.locator("[data-scheme-switch]")];
  await button.click();
  assert.deepEqual(await violations(page), []);
  assert.equal(await styleOf(page.locator("body"), "background-color"), "rgb(17, 17, 0)");
  await button.click();
  assert.equal(await styleOf(code, "background-color"), "rgb(238, 238, 238)");
});

test("a plain header has the page's colours", async (t) => {
  const page = await visit((await siteWith(t, 'theme.plain_header = true\ntheme.primary = "teal"\n')).url);
  assert.equal(await styleOf(page.locator(".md-header"), "background-color"), "rgb(255, 255, 255)");
  assert.deepEqual(await violations(page), []);
});

test("an icon that is drawn with lines is filled nowhere", async (t) => {
  const settings = `[theme]\nicons.logo = "lucide/smile"\nnavigation.tabs = true
social = [{ link = "https://example.org/", icon = "lucide/mail" }]\n`;
  const site = await siteWith(t, settings, { "content/index.md": "---\nicon: lucide/cpu\n---\n# Home\n\n:lucide-cpu:\n" });
  const icons = (await visit(site.url)).locator("svg.lucide");
  const fills = await icons.evaluateAll((all) => all.map((icon) => getComputedStyle(icon).fill));
  assert.deepEqual(fills, Array(5).fill("none"));
});

test("a size of the tabs in em gives what it does in Material", async (t) => {
  const settings = 'theme.extra_css = ["own.css"]\ntheme.navigation.tabs = true\n';
  const site = await siteWith(t, settings, { ...PAGES, "content/own.css": ".md-tabs__link { font-size: 1.7em }" });
  assert.equal(await styleOf((await visit(site.url)).locator(".md-tabs a").first(), "font-size"), "17px");
});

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

for (const [typed, most] of /** @type {const} */ ([["100%", 850], ["50%", 425], ["300", 300], ["fit", 850]])) {
  test(`an enlarged image stays within a width and height of ${typed}`, async (t) => {
    const settings = `[theme.zoom]\nenabled = true\neffect = "none"\nwidth = "${typed}"\nheight = "${typed}"\n`;
    const site = await siteWith(t, settings, {
      "content/index.md": "# Racks\n\n![Front](tall.svg)\n",
      "content/tall.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="4000"/>',
    });
    const page = await visit(site.url);
    await page.getByRole("link", { name: "Enlarge" }).press("Enter");
    const image = page.getByRole("dialog").locator("img");
    await image.evaluate((it) => /** @type {HTMLImageElement} */ (it).decode());
    const { height, right } = await place(image);
    assert.ok(height > most / 2 && height <= most && right <= 1360, `${height} high, up to ${right}`);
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
