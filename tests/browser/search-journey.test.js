// From a long page to the search box, to a result, and back.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";

import { goBack, launch, open, publish, violations } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const COMPLETE = '#search-results[aria-busy="false"]';
const PHONE = { viewport: { width: 360, height: 640 } };
const FILLER = "Some words to pass over.\n\n".repeat(60);
const MARKUP = "<img src=x onerror=alert(1)>";

const BUILDING = `# Building

## Toolchains

${FILLER}

=== "Gnu"

    Load the wrapper. A linker comes with it, and a profile.

    ### Gnu flags

=== "Cray"

    Load the wrapper.

    === "Old"

        Nothing to add.

    === "New"

        ??? note "Details"

            Pass the linker profile to \`craycc\`, as in \`${MARKUP}\`.

=== "Quartz"

    Ask us.

${FILLER}

## Long lines

\`\`\`bash
srun ${"--flag ".repeat(60)}"$FARAWAY"/bin
\`\`\`

${FILLER}
`;

const CELL = "a cell with many short words in it ".repeat(4);

const FILES = {
  "content/index.md": `# Home\n\n${FILLER}## Middle\n\n${FILLER}`,
  "content/building.md": BUILDING,
  "content/notes.md": "# Notes\n\n```bash\nmake # (1)!\n```\n\n1. It runs overnight.\n",
  "content/wide.md": `# Wide\n\n| A | B | C | D |\n|-|-|-|-|\n| ${CELL} | ${CELL} | ${CELL} | yonder |\n`,
  "content/containers.md": "# Containers\n\nWe have Singularity.\n",
  ...Object.fromEntries(
    Array.from({ length: 14 }, (_, n) => [`content/apps/${n}.md`, `# App ${n}\n\nLicensed.\n`]),
  ),
};

/** @type {import("./harness.js").Host} */
let site;
before(async () => (site = await publish(FILES)));
after(() => site.close());

/**
 * Starts a browser for the tests of a `describe`, and gives the way to open a page in it.
 * @param {{ backForwardCache?: boolean }} [settings]
 */
function reader(settings) {
  /** @type {import("./harness.js").Browser} */
  let browser;
  /** @type {Awaited<ReturnType<typeof open>>[]} */
  const opened = [];
  before(async () => (browser = await launch(settings)));
  after(() => browser.close());
  afterEach(async () => {
    for (const page of opened.splice(0)) {
      await page.close();
      assert.deepEqual(page.faults, []);
    }
  });
  return async (url = "", options = {}) => {
    const page = await open(browser, site.url + url, options);
    opened.push(page);
    return page;
  };
}

/**
 * @param {Page} page
 * @param {string} query
 */
async function ask(page, query) {
  await page.keyboard.type(`/${query}`);
  await page.waitForSelector(`${COMPLETE} a`);
}

/**
 * Clicks as a reader does. A locator's own click first scrolls the page to centre what it can.
 * @param {import("playwright-core").Locator} control
 */
async function press(control) {
  await control.waitFor();
  const { x, y } = await control.evaluate((element) => {
    const isInList = element.matches(".search-result, .search-more");
    if (isInList) element.scrollIntoView({ block: "nearest" });
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  });
  await control.page().mouse.click(x, y);
}

/**
 * Opens the first result, and gives the marked words that are in view.
 * @param {Page} page
 * @param {string} query
 */
async function follow(page, query) {
  await ask(page, query);
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  return marksInView(page);
}

/** @param {Page} page */
async function marksInView(page) {
  await page.waitForFunction(() => CSS.highlights.has("search"));
  return page.evaluate(() =>
    /** @type {Range[]} */ ([...(CSS.highlights.get("search") ?? [])])
      .filter((range) => {
        const { x, y, width, height } = range.getBoundingClientRect();
        const shown = document.elementFromPoint(x + width / 2, y + height / 2);
        return width && shown?.contains(range.startContainer);
      })
      .map(String),
  );
}

describe("the box", () => {
  const visit = reader();

  test("nothing in the header moves the page", async () => {
    const page = await visit();
    await page.evaluate(() => scrollTo(0, 1500));
    const keys = ["/", "a", "p", "p", "ArrowDown", "ArrowUp", "Escape", "Tab", "Shift+Tab", "Shift+Tab"];
    for (const key of keys) {
      if (key === "ArrowDown") await page.waitForSelector(`${COMPLETE} a`);
      await page.keyboard.press(key);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      assert.equal(await page.evaluate(() => scrollY), 1500, key);
    }
    await page.locator("#cd-contents").getByRole("link", { name: "Middle" }).click();
    const [heading, header] = [page.locator("#middle"), page.locator(".md-header")];
    assert.ok(Number((await heading.boundingBox())?.y) >= Number((await header.boundingBox())?.height));
  });

  test("pressing the box does not move the page, on a desktop or a phone", async () => {
    for (const options of [{}, PHONE]) {
      const page = await visit("", options);
      await page.evaluate(() => scrollTo(0, 1500));
      await press(page.locator(".search input"));
      await page.keyboard.type("licensed");
      await page.waitForSelector(`${COMPLETE} a`);
      assert.equal(await page.evaluate(() => scrollY), 1500);
    }
  });

  test("it says that it is at work while its script and the index load", async () => {
    const page = await visit();
    /** @type {(() => void)[]} */
    const release = [];
    for (const file of ["**/js/search.js", "**/search/index.json"]) {
      const released = new Promise((resolve) => release.push(() => resolve(undefined)));
      await page.route(file, (route) => released.then(() => route.continue()));
    }
    await page.keyboard.type("/licensed");
    const hint = () => page.$eval(".search", (form) => getComputedStyle(form, "::after").content);
    assert.notEqual(await hint(), "none");
    release[0]();
    await page.getByRole("status").getByText("Searching…").waitFor();
    assert.equal(await hint(), "none");
    release[1]();
    await page.getByRole("status").getByText("14 pages").waitFor();
  });

  test("it says when the index cannot be loaded, and offers to try again", async () => {
    const page = await visit();
    await page.route("**/search/index.json", (route) => route.fulfill({ body: "<html>Sign in" }));
    await page.keyboard.type("/licensed");
    await page.getByText("could not be loaded").waitFor();
    await page.unroute("**/search/index.json");
    await page.getByRole("button", { name: "Try again" }).click();
    await page.getByText("14 pages").waitFor();
  });

  test("it says when its script cannot be loaded", async () => {
    const page = await visit();
    await page.route("**/js/search.js", (route) => route.fulfill({ contentType: "text/javascript", body: "import {" }));
    await page.keyboard.type("/licensed");
    await page.waitForSelector('.search[data-status="Search could not be loaded."]');
  });

  test("on a phone, the link to a page of results stays in view, and a button closes them", async () => {
    const page = await visit("", PHONE);
    await page.evaluate(() => scrollTo(0, 1500));
    await ask(page, "licensed");
    for (const top of [0, 9999]) {
      await page.$eval(".search-panel", (panel, to) => (panel.scrollTop = to), top);
      const { y = -1 } = (await page.locator(".search-share").boundingBox()) ?? {};
      assert.ok(y > 0 && y < 120, `the link is at ${y}`);
    }
    const close = page.getByRole("button", { name: "Close search" });
    const { width = 0, height = 0 } = (await close.boundingBox()) ?? {};
    assert.ok(Math.min(width, height) >= 44);
    await press(close);
    await page.locator(".search-panel").waitFor({ state: "hidden" });
    assert.equal(await close.isVisible(), false);
    assert.equal(await page.evaluate(() => scrollY), 1500);
  });
});

describe("a result", () => {
  const visit = reader();

  test("opens the nested tabs and the collapsible that hold its words, and marks them", async () => {
    const page = await visit();
    assert.deepEqual(await follow(page, "linker profile craycc"), ["linker", "profile", "craycc"]);
    assert.equal(await page.evaluate(() => location.href), `${site.url}building/#toolchains`);
    assert.equal(await page.evaluate(() => localStorage.getItem("clusterdoc-tabs")), null);
    assert.deepEqual(await violations(page), []);
    await page.reload();
    await page.getByText("Pass the linker").waitFor();
    await page.waitForFunction(() => CSS.highlights.has("search"));
    await page.keyboard.press("Escape");
    assert.equal(await page.evaluate(() => CSS.highlights.size), 0);
  });

  test("opens the tab whose label matches, also on the page at hand", async () => {
    const page = await visit("building/#toolchains");
    assert.deepEqual(await follow(page, "quartz"), ["Quartz"]);
    assert.equal(await page.getByText("Ask us.").isVisible(), true);
  });

  test("leaves the reader's tab open if that has the words too", async () => {
    const page = await visit("building/");
    await page.locator("label", { hasText: "Cray" }).click();
    assert.deepEqual(await follow(page, "wrapper"), ["wrapper"]);
    assert.equal(await page.getByText("Nothing to add.").isVisible(), true);
  });

  test("marks what matched, however it was asked for and however far along its line", async () => {
    const page = await visit("", PHONE);
    assert.deepEqual(await follow(page, "apptainer"), ["Singularity"]);
    assert.deepEqual(await follow(page, "$faraway"), ["$FARAWAY"]);
  });

  test("shows the annotation that holds its words", async () => {
    const page = await visit();
    await follow(page, "overnight");
    await page.locator(".cd-marker").waitFor();
    assert.deepEqual(await marksInView(page), ["overnight"]);
  });

  test("finds its words in a table, however late that gets its widths", async () => {
    const page = await visit("", PHONE);
    let release = () => {};
    const released = new Promise((resolve) => (release = () => resolve(undefined)));
    await page.route("**/theme/tables.js", (route) => released.then(() => route.continue()));
    await ask(page, "yonder");
    await page.keyboard.press("Enter");
    assert.deepEqual(await marksInView(page), ["yonder"]);
    release();
    await page.waitForFunction(() => document.querySelector("td[style]"));
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
    assert.deepEqual(await marksInView(page), ["yonder"]);
  });

  test("may name the page's title as its section", async () => {
    const page = await visit("containers/?h=singularity#containers");
    assert.deepEqual(await marksInView(page), ["Singularity"]);
  });

  test("takes the words of its address as text", async () => {
    const words = [MARKUP, "(", ".*", "\\", ""].map((word) => ["h", word]);
    const page = await visit(`building/?${new URLSearchParams(words)}#toolchains`);
    assert.deepEqual(await marksInView(page), [MARKUP]);
    assert.equal(await page.locator("article img").count(), 0);
  });
});

for (const backForwardCache of [true, false]) {
  describe(`Back, with the back/forward cache ${backForwardCache ? "on" : "off"}`, () => {
    const visit = reader({ backForwardCache });

    /**
     * Goes to the twelfth result and back, and checks that all is as it was left.
     * @param {Page} page
     */
    async function thereAndBack(page) {
      await press(page.getByRole("button", { name: "More results" }));
      const link = page.locator("a.search-result").nth(11);
      const [from, href] = [page.url(), await link.getAttribute("href")];
      await page.evaluate("window.wasHere = true");
      await Promise.all([page.waitForEvent("load"), press(link)]);
      await marksInView(page);
      await goBack(page, from);
      assert.equal(await page.evaluate("'wasHere' in window"), backForwardCache);
      await page.waitForFunction((to) => document.activeElement?.getAttribute("href") === to, href);
      assert.equal(await link.isVisible(), true);
      assert.equal(await page.inputValue("[role=search] input"), "licensed");
    }

    for (const [screen, options] of Object.entries({ desktop: {}, phone: PHONE })) {
      test(`returns to the box's results on a ${screen}, until they are closed`, async () => {
        const page = await visit("", options);
        await page.evaluate(() => scrollTo(0, 1500));
        await ask(page, "licensed");
        await thereAndBack(page);
        assert.equal(await page.evaluate(() => scrollY), 1500);
        await page.keyboard.press("Escape");
        assert.equal(await page.isVisible(".search-panel"), false);
        assert.equal(await page.evaluate(() => history.state.search), undefined);
      });
    }

    test("returns to the page of results", async () => thereAndBack(await visit("search/?q=licensed")));

    test("returns from a result on the same page", async () => {
      const page = await visit();
      await follow(page, "middle");
      await goBack(page, site.url);
      await page.waitForFunction(() => document.querySelector(".search-result")?.checkVisibility());
      assert.equal(await page.evaluate("document.querySelector('.search input').value"), "middle");
    });
  });
}
