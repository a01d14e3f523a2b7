// The preview in a browser: what a reload keeps, and what it must survive.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { after, before, test } from "node:test";

import { launch, open, repository } from "./harness.js";
import { preview, SETTINGS } from "./preview.js";

/** @typedef {import("playwright-core").Page} Page */

const HOME = "content/index.md";
const PAGE = fs.readFileSync(`${repository}/templates/page.html`);
const LONG = "A paragraph.\n\n".repeat(200);

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** @type {(page: Page, text: string) => Promise<number>} */
const topOf = (page, text) =>
  page.getByText(text).evaluate((element) => element.getBoundingClientRect().top);

/** @type {(page: Page) => Promise<string[]>} The text of each collapsible and tab that is open. */
const shown = (page) =>
  page
    .locator("article :is(details, .tabbed-block) > p")
    .evaluateAll((all) => all.filter((it) => it.checkVisibility()).map((it) => it.textContent ?? ""));

/** @type {(text: string, mark?: string, title?: string) => string} */
const box = (text, mark = "???", title = "Example") => `${mark} note "${title}"\n\n    ${text}\n\n`;

test("an edit reloads the page at the same scroll position", async (context) => {
  const { url, edit } = await preview(context, { [HOME]: `# Home\n\n${LONG}` });
  const page = await open(browser, url);
  await page.evaluate(() => scrollTo({ top: 1500, behavior: "instant" }));
  await edit(page, HOME, `# Home\n\n${LONG}Zebra\n`);
  await page.getByText("Zebra").waitFor();
  assert.equal(await page.evaluate(() => scrollY), 1500);
  assert.deepEqual(page.faults, []);
});

test("what was in view stays there when blocks above come and go, or a template breaks", async (context) => {
  const text = (above = "", word = "Zebra") => `# Home\n\n${above}## Part\n\n${LONG}${box(word)}${LONG}`;
  const { url, edit } = await preview(context, { [HOME]: text(), "templates/page.html": PAGE });
  const page = await open(browser, `${url}#part`);
  await page.locator("article summary").click();
  let top = await topOf(page, "Zebra");
  // A window scrolls by whole pixels.
  const stays = async () => {
    const earlier = top;
    top = await topOf(page, "Zebra");
    assert.ok(Math.abs(top - earlier) <= 1, `from ${earlier} to ${top}`);
  };
  for (const above of [LONG + box("Added", "???+"), "", "One more.\n\n"]) {
    await edit(page, HOME, text(above));
    await stays();
  }
  await edit(page, HOME, text("One more.\n\n", "Zebra, edited"));
  await stays();
  await edit(page, "templates/page.html", "<!doctype html><style>");
  await edit(page, "templates/page.html", PAGE);
  await stays();
  assert.deepEqual(page.faults, []);
});

test("collapsibles stay as they were, unless the author changes how they start", async (context) => {
  const [a, b, c] = [box("a"), box("b"), box("c", "???+")];
  const { url, edit } = await preview(context, { [HOME]: `# Home\n\n${a}${b}${c}` });
  const page = await open(browser, url);
  await page.locator("article summary").nth(1).click();
  await page.locator("article summary").nth(2).click();
  /** @type {[string, string[]][]} */
  const edits = [
    [box("new") + a + b + c, ["b"]],
    [b + c, ["b"]],
    [box("b2") + c, ["b2"]],
    [box("b2", "???", "Renamed") + c + a, ["b2"]],
    [box("b2", "???", "Renamed") + c + box("a", "???+"), ["b2", "a"]],
  ];
  for (const [text, expected] of edits) {
    await edit(page, HOME, `# Home\n\n${text}`);
    assert.deepEqual(await shown(page), expected, text);
  }
});

test("tabs stay chosen when they are renamed or moved", async (context) => {
  /** @type {(...labels: string[]) => string} */
  const tabs = (...labels) => `Text.\n\n${labels.map((it) => `=== "${it}"\n\n    In ${it[0]}\n\n`).join("")}`;
  const { url, edit } = await preview(context, { [HOME]: tabs("A", "B", "C") });
  const page = await open(browser, url);
  await page.locator("article label", { hasText: "B" }).click();
  await edit(page, HOME, tabs("A", "Bee", "C"));
  assert.deepEqual(await shown(page), ["In B"]);
  await edit(page, HOME, tabs("X", "Y") + tabs("A", "Bee", "C"));
  assert.deepEqual(await shown(page), ["In X", "In B"]);
  await edit(page, HOME, tabs("X", "Y") + tabs("Z", "A", "Bee", "C"));
  assert.deepEqual(await shown(page), ["In X", "In B"]);
});

// What a template leaves open is reported and closed. A static file is sent as it is.
for (const [file, address] of [["templates/page.html", ""], ["content/a.html", "a.html"]]) {
  test(`whatever ${file} leaves open, the page is back once that is mended`, async (context) => {
    const whole = "<!-- c --><!DOCTYPE html><html lang='fi'><head>@</head><body><p>Whole</p></body></html>";
    const { url, edit } = await preview(context, { [file]: whole });
    const page = await open(browser, url + address);
    const tags = ["<style>", "<!--", "<script>", "<textarea>", "<title>", "<template>", '<a href="', "<plaintext>"];
    const broken = [...tags.map((tag) => whole.replace("@", tag)), whole.replace("</body></html>", "")];
    for (const html of [...broken, whole.replace("'fi'", "'fi")]) {
      await edit(page, file, html);
      assert.equal(await page.evaluate(() => document.compatMode), "CSS1Compat", html);
      await edit(page, file, whole);
      assert.equal(await page.locator("html[lang=fi] > body > p").innerText(), "Whole");
    }
    assert.deepEqual(page.faults, []);
  });
}

test("a static file of HTML reloads, in any encoding", async (context) => {
  const { url, edit } = await preview(context, { "content/a.html": "<p>First" });
  const page = await open(browser, `${url}a.html`);
  const html = (/** @type {string} */ word) => `\ufeff<!doctype html>\r\n<base href="/x/"><p>${word}`;
  for (const [word, encoding] of /** @type {const} */ ([["Jülich", "utf8"], ["Åbo", "utf16le"], ["Last", "utf8"]])) {
    await edit(page, "content/a.html", Buffer.from(html(word), encoding));
    assert.equal(await page.locator("body").innerText(), word);
    assert.equal(await page.evaluate(() => document.compatMode), "CSS1Compat");
  }
});

test("a page's import map still holds", async (context) => {
  const map = `<script type="importmap">{ "imports": { "word": "./word.js" } }</script>`;
  const use = `<script type="module">import word from "word"; document.body.append(word)</script>`;
  const files = { "content/a.html": `<!doctype html>${map}${use}`, "content/word.js": "export default 'Zebra'" };
  const { url } = await preview(context, files);
  const page = await open(browser, `${url}a.html`);
  assert.equal(await page.locator("body").innerText(), "Zebra");
});

test("a page says that the server has stopped, and follows it when it is back", async (context) => {
  const { url, save, stop, start } = await preview(context);
  const page = await open(browser, url);
  const alert = page.getByRole("alert").getByText("The preview has stopped");
  await stop();
  await alert.waitFor();
  save(HOME, "# Zebra\n");
  await start(new URL(url).port);
  await page.locator("#zebra").waitFor();
  assert.equal(await alert.count(), 0);
});

test("the open page follows a new base or a new address", async (context) => {
  const { url, edit } = await preview(context, { "content/a b.md": "# A\n\n## B\n" });
  const page = await open(browser, `${url}a%20b/?x=1#b`);
  for (const [settings, path] of [
    ['base_url = "https://example.org/new/döcs"', "/new/d%C3%B6cs/a%20b/"],
    ["", "/a%20b/"],
    ['base_url = "/hpc/"\nurls.directories = false', "/hpc/a%20b.html"],
  ]) {
    await edit(page, "site.toml", `title = "Docs"\n${settings}\n`);
    assert.equal(page.url(), `${new URL(url).origin}${path}?x=1#b`);
    assert.equal(await page.locator("#b").count(), 1);
  }
  await page.goto(`${url}search.html`);
  await edit(page, "site.toml", `${SETTINGS.replace("hpc", "x")}urls.directories = false\n`);
  assert.equal(new URL(page.url()).pathname, "/x/search.html");
});

test("search finds an edit", async (context) => {
  const { url, edit } = await preview(context);
  const page = await open(browser, url);
  await edit(page, HOME, "# Home\n\n## Quokka\n\nText.\n");
  await page.goto(`${url}search/?q=quokka`);
  const link = await page.locator("a.search-result").first().getAttribute("href");
  assert.match(link ?? "", /#quokka$/);
});

test("twelve visible tabs load and reload, through a tunnel to another port", async (context) => {
  const { url, save } = await preview(context);
  const tunnel = net.createServer((near) => {
    const far = net.connect(Number(new URL(url).port), "127.0.0.1");
    for (const end of [near, far]) end.on("error", () => [near, far].forEach((it) => it.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(0, "127.0.0.1"), "listening");
  const profile = await browser.newContext();
  context.after(() => profile.close().then(() => tunnel.close()));
  const { port } = /** @type {net.AddressInfo} */ (tunnel.address());
  // A headless browser takes every tab to be visible.
  for (let count = 0; count < 12; count++) await (await profile.newPage()).goto(`http://127.0.0.1:${port}/hpc/`);
  for (const word of ["zebra", "quokka"]) {
    save(HOME, `# ${word}\n`);
    for (const tab of profile.pages()) await tab.locator(`#${word}`).waitFor();
  }
  await profile.close();
});

test("a hidden tab catches up when it is shown", async (context) => {
  const { url, edit } = await preview(context);
  const [hidden, visible] = [await open(browser, url), await open(browser, url)];
  const setHidden = (/** @type {boolean} */ value) =>
    hidden.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await setHidden(true);
  await edit(visible, HOME, "# Zebra\n");
  assert.equal(await hidden.locator("#zebra").count(), 0);
  await setHidden(false);
  await hidden.locator("#zebra").waitFor();
});
