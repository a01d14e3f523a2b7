// Reading on a phone, going back, long tables, and the page for a wrong address.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { NEEDS_NO_SCRIPTS, build, folderWith, goBack, host, publish, violations } from "./harness.js";
import { PHONE, place, visitor } from "./theme-visits.js";

const SENTENCE = "Jobs here may use several nodes and are charged for each of them in full.";
const COMMAND = "srun --ntasks-per-node=4 --cpus-per-task 8 --gpus-per-node 2 --mem-per-cpu 2G -J a-b ./run";
const HUGE = `--${"very-long-".repeat(8)}option`;
const CLUSTERS = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gean", "Hazel", "Ilex", "Juniper"];

/** @param {number} columns */
function longTable(columns) {
  const row = (/** @type {string} */ first, /** @type {string} */ rest) => `| ${first} ${`| ${rest} `.repeat(columns)}|\n`;
  const rows = Array.from({ length: 60 }, (_, n) => row(`<span id="q${n}">queue_${n}</span>`, "48:00:00"));
  return `# Queues\n\n${row("Queue", "Walltime")}${row("---", "---")}${rows.join("")}\n${`${SENTENCE}\n\n`.repeat(40)}`;
}

const files = {
  "site.toml": 'title = "Docs"\n',
  "content/index.md": "# Home\n\nSee [the options](jobs/options.md).\n\n## Start\n\n## Help\n",
  "content/jobs/options.md": `# Options\n\n${[...SENTENCE.matchAll(/ /g)]
    .map(({ index }) => `${SENTENCE.slice(0, index)} \`--ntasks-per-node\`, then.\n\n`)
    .join("")}Run \`${COMMAND}\`{ #command } now.\n\nOr \`${HUGE}\`.\n\n## \`--distribution-of-all-tasks\`\n`,
  "content/jobs/prose.md": `# Prose\n\n| Queue | Use | Charge | Note |\n|-|-|-|-|\n| short | ${SENTENCE} | ${SENTENCE} | ${SENTENCE} |\n\n| A | B |\n|-|-|\n| short | ${SENTENCE} |\n`,
  "content/jobs/tabs.md": `# Tabs\n\n${CLUSTERS.map((name) => `=== "${name}"\n\n    On ${name}.\n\n`).join("")}`,
  "content/jobs/narrow.md": longTable(1),
  "content/jobs/wide.md": longTable(14),
  "content/jobs/cells.md": "# Cells\n\n<table><tr><td>C</td><td><p>icc</p></td></tr></table>\n",
  "content/video.md": `# Video\n\n<iframe title="Tour" width="800" height="450" allowfullscreen></iframe>\n`,
};
const site = await publish(files);
after(site.close);
const visit = await visitor({ backForwardCache: true });

test("Back shows the scheme that was chosen since, and no open menu", async () => {
  const page = await visit(site.url, PHONE);
  await page.evaluate(() => document.body.setAttribute("data-slept", ""));
  await page.getByRole("button", { name: "Navigation" }).click();
  await page.locator("#cd-nav").getByRole("link", { name: "Video" }).click();
  await page.waitForURL(`${site.url}video/`);
  await page.getByRole("button", { name: "Dark scheme" }).click();
  await goBack(page, site.url);
  const state = await page.evaluate(() => ({
    woke: document.body.hasAttribute("data-slept"),
    scheme: document.body.dataset.mdColorScheme,
    menus: document.querySelectorAll(":popover-open").length,
  }));
  assert.deepEqual(state, { woke: true, scheme: "slate", menus: 0 });
});

for (const javaScriptEnabled of [true, false]) {
  const [how, needs] = javaScriptEnabled ? ["with", {}] : ["without", NEEDS_NO_SCRIPTS];

  test(`a phone's menus have rows for a finger and a button to close, ${how} scripts`, needs, async () => {
    const page = await visit(site.url, { ...PHONE, javaScriptEnabled });
    for (const [name, id] of /** @type {const} */ ([["Navigation", "#cd-nav"], ["On this page", "#cd-contents"]])) {
      await page.getByRole("button", { name }).click();
      for (const control of await page.locator(`${id} :is(a, button)`).all()) {
        assert.ok((await place(control)).height >= 44, await control.innerText());
      }
      if (javaScriptEnabled) assert.deepEqual(await violations(page), []);
      await page.locator(id).getByRole("button", { name: "Close" }).click();
      assert.equal(await page.locator(id).isVisible(), false);
    }
  });

  test(`a table of sentences scrolls on a phone and shows that it does, ${how} scripts`, needs, async () => {
    const page = await visit(`${site.url}jobs/prose/`, { ...PHONE, javaScriptEnabled });
    if (javaScriptEnabled) await page.locator("td[style]").first().waitFor();
    if (javaScriptEnabled) await page.locator("table[tabindex]").waitFor();
    const [wide, small] = await page.locator("table").evaluateAll((tables) =>
      tables.map((table) => ({
        scrolls: table.scrollWidth > table.clientWidth,
        cue: getComputedStyle(table).backgroundImage !== "none",
        cell: table.querySelector("td:last-child")?.clientWidth ?? 0,
      })),
    );
    assert.ok(wide?.scrolls && wide.cue && wide.cell >= (javaScriptEnabled ? 160 : 130), JSON.stringify(wide));
    assert.equal(small?.scrolls, false);
  });
}

test("many tabs stay in one row, which follows the keyboard", async () => {
  const page = await visit(`${site.url}jobs/tabs/`, PHONE);
  const labels = page.locator(".tabbed-labels label");
  assert.equal((await place(labels.first())).top, (await place(labels.last())).top);
  await page.locator(".tabbed-set > input").first().focus();
  for (let step = 1; step < CLUSTERS.length; step++) await page.keyboard.press("ArrowRight");
  await page.waitForFunction(() => (document.querySelector("label:last-child")?.getBoundingClientRect().right ?? 0) <= 360);
  assert.equal(await page.getByText("On Juniper.").isVisible(), true);
  assert.deepEqual(await violations(page), []);
});

test("an option stays on one line if it can, and is copied as it was typed", async () => {
  const page = await visit(`${site.url}jobs/options/`, PHONE);
  const broken = await page.evaluate(() =>
    [...document.querySelectorAll("article p code")].flatMap((code) => {
      const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
      const found = [];
      while (walker.nextNode()) {
        for (const { 0: option, index } of (walker.currentNode.textContent ?? "").matchAll(/--\S+/g)) {
          const range = new Range();
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + option.length);
          if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) found.push(option);
        }
      }
      return found;
    }),
  );
  assert.deepEqual(broken, [HUGE]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth), 0);
  for (const [selector, text] of /** @type {const} */ ([["#command", COMMAND], ["p:has(.cd-long)", `Or ${HUGE}.`]])) {
    const selected = await page.locator(selector).evaluate((element) => {
      getSelection()?.selectAllChildren(element);
      return getSelection()?.toString();
    });
    assert.equal(selected, text);
  }
});

test("without scripts too, an option stays on one line if it can", NEEDS_NO_SCRIPTS, async () => {
  const page = await visit(`${site.url}jobs/options/`, { ...PHONE, javaScriptEnabled: false });
  const broken = await page.locator("article p code").evaluateAll((all) =>
    all.flatMap((code) => {
      const range = new Range();
      range.selectNodeContents(code);
      return range.getClientRects().length > 1 ? code.textContent : [];
    }),
  );
  assert.deepEqual(broken, [COMMAND, HUGE]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);
});

for (const [name, screen] of Object.entries({ desk: {}, phone: PHONE })) {
  for (const shape of ["narrow", "wide"]) {
    test(`a link to a row of a long, ${shape} table shows it below the headings, on a ${name}`, async () => {
      const page = await visit(`${site.url}jobs/${shape}/#q30`, screen);
      /** @param {string} selector */
      const isUncovered = (selector) => {
        const element = document.querySelector(selector);
        const { left = 0, top = 0 } = element?.getBoundingClientRect() ?? {};
        return element?.contains(document.elementFromPoint(left + 4, top + 4));
      };
      await page.waitForFunction(isUncovered, "th");
      await page.waitForFunction(isUncovered, "#q30");
      await page.evaluate(() => scrollBy(0, 300));
      await page.waitForFunction(isUncovered, "th");
      await page.evaluate(() => scrollTo(0, 1e6));
      await page.waitForFunction(() => (document.querySelector("th")?.getBoundingClientRect().bottom ?? 0) < 0);
    });
  }
}

test("a table that stops fitting the window can be scrolled with the keyboard", async () => {
  const page = await visit(`${site.url}jobs/wide/`, { viewport: { width: 1200, height: 700 } });
  await page.addStyleTag({ content: "table { font-size: 7px !important }" });
  await page.locator("table[data-headings=sticky]:not([tabindex])").waitFor();
  await page.setViewportSize(PHONE.viewport);
  await page.locator("table[data-headings=moved][tabindex]").waitFor();
});

test("a paragraph in a cell stands level with the text of the next cell", async () => {
  const page = await visit(`${site.url}jobs/cells/`);
  const [cell, paragraph] = [await place(page.locator("td").last()), await place(page.locator("td p"))];
  assert.ok(cell.height - paragraph.height < 16, `${paragraph.height} in ${cell.height}`);
});

test("a player keeps the shape of a video on a phone", async () => {
  const page = await visit(`${site.url}video/`, PHONE);
  const { width, height } = await place(page.locator("iframe"));
  assert.deepEqual([width, Math.round(height)], [320, 180]);
});

test("the 404 page finds the site below a path that the settings do not name", async (t) => {
  const moved = await host(build(folderWith(files)), "/centre/docs/");
  t.after(moved.close);
  const page = await visit(`${moved.url}no/such/page/`);
  await page.getByRole("button", { name: "Pages in Jobs" }).waitFor();
  await page.waitForFunction(() => getComputedStyle(document.body).display === "flex");
  // Firefox reports the script that was first sought at the top of the host.
  assert.ok(page.faults.splice(0).every((fault) => fault.includes("disallowed MIME type")));
  assert.deepEqual(await violations(page), []);
  await page.getByRole("link", { name: "Home page" }).click();
  await page.waitForURL(moved.url);
});

test("without scripts it is still a plain, readable page there", NEEDS_NO_SCRIPTS, async (t) => {
  const moved = await host(build(folderWith(files)), "/centre/docs/");
  t.after(moved.close);
  const page = await visit(`${moved.url}gone/`, { ...PHONE, javaScriptEnabled: false });
  for (const icon of await page.locator("svg").all()) assert.ok((await place(icon)).height < 30);
  assert.ok((await place(page.locator("h1"))).bottom < 300);
});
