// Mermaid's diagrams, as a reader sees them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { NEEDS_NO_SCRIPTS, launch, open, publish, violations } from "./harness.js";

/** @param {string} text */
const fence = (text) => `\`\`\`mermaid\n${text}\n\`\`\`\n`;
const FLOW = "graph LR\n  A[Log in] --> B[Submit]\n  style B fill:#dceece";
const WIDE = `graph LR\n${[1, 2, 3, 4, 5].map((step) => `  S${step}[Step number ${step}]`).join(" --> ")}`;
const KINDS = [
  "sequenceDiagram\n  User->>Slurm: sbatch\n  Slurm-->>User: job id",
  "stateDiagram-v2\n  [*] --> Pending\n  Pending --> Running",
  "classDiagram\n  Node <|-- GpuNode",
  "erDiagram\n  USER ||--o{ JOB : submits",
  "gantt\n  dateFormat YYYY-MM-DD\n  Stop :2026-03-01, 3d",
  'pie\n  "CPU": 3\n  "GPU": 1',
  "gitGraph\n  commit\n  branch next\n  commit",
  "mindmap\n  root((Oak))\n    Nodes",
  "timeline\n  2025 : Pilot\n  2026 : Service",
  "---\ntitle: Own colours\nconfig:\n  theme: forest\n---\ngraph TD\n  A --> B",
];

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Host} */
let site;

before(async () => {
  browser = await launch();
  site = await publish({
    "content/index.md": "# Home\n\n## Mermaid\n",
    "content/flow.md": `# Flow\n\n## Mermaid\n\n${fence(FLOW)}\n${fence(WIDE)}`,
    "content/kinds.md": `# Kinds\n\n${KINDS.map(fence).join("\n")}`,
    "content/tabs.md": `# Tabs\n\n=== "Text"\n    None\n\n=== "Picture"\n${fence(FLOW).replace(/^/gm, "    ")}`,
    "content/raw.md": '# Raw\n\n<div class="mermaid">\n    graph LR\n    A["<b>One</b><br>two"] --> B\n</div>\n',
    "content/faults.md": `# Faults\n\n${fence("graph LR\n  A --> [")}\n${fence(
      '%%{init: {"securityLevel": "loose"}}%%\ngraph LR\n' +
        '  A["<img src=x onerror=document.title=1>"] --> B\n  click B "javascript:document.title=1"',
    )}`,
  });
});

after(async () => {
  await browser.close();
  await site.close();
});

/**
 * Opens a page, and waits until so many diagrams are drawn.
 * @param {string} url
 * @param {number} count
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function drawn(url, count, options = {}) {
  const page = await open(browser, url, options);
  await page.locator(".cd-mermaid > svg").nth(count - 1).waitFor({ state: "attached" });
  return page;
}

/**
 * The red of the text of a label, which tells light from dark.
 * @param {import("./harness.js").Page} page
 * @param {string} label
 */
function ink(page, label) {
  return page.getByText(label).evaluate((text) => Number(getComputedStyle(text).color.match(/\d+/)));
}

test("a page without a diagram fetches nothing of Mermaid", async () => {
  const start = site.requests.length;
  const page = await open(browser, site.url);
  await page.waitForLoadState("networkidle");
  assert.deepEqual(site.requests.slice(start).filter(({ path }) => path.includes("mermaid")), []);
  await page.close();
});

test("each kind of diagram is drawn, with nothing from another host", async () => {
  const page = await drawn(`${site.url}kinds/`, KINDS.length, { colorScheme: "dark" });
  const papers = await page.locator(".cd-mermaid").evaluateAll((all) => all.map((it) => it.dataset.paper));
  assert.deepEqual(papers, [...KINDS.slice(1).map(() => "dark"), "light"]);
  assert.deepEqual(page.faults, []);
  await page.close();
});

test("diagrams follow the reader's scheme, and a filled box keeps a label that can be read", async () => {
  const page = await drawn(`${site.url}flow/`, 2);
  assert.ok((await ink(page, "Log in")) < 100);
  assert.deepEqual(await violations(page), []);
  await page.locator("[data-scheme-switch]").click();
  await page.locator(".cd-mermaid[data-paper=dark]").nth(1).waitFor();
  assert.ok((await ink(page, "Log in")) > 150);
  assert.ok((await ink(page, "Submit")) < 100);
  assert.deepEqual(page.faults, []);
  await page.close();
});

test("a diagram in a closed tab has its full size when the tab opens", async () => {
  const page = await drawn(`${site.url}tabs/`, 1);
  await page.getByText("Picture").click();
  const size = await page.getByText("Log in").boundingBox();
  assert.ok(size && size.width > 30 && size.height > 12, JSON.stringify(size));
  await page.close();
});

test("on a phone a wide diagram scrolls by itself, with letters that can be read", async () => {
  const page = await drawn(`${site.url}flow/`, 2, { viewport: { width: 360, height: 700 } });
  await page.locator(".cd-mermaid[tabindex]").waitFor();
  const size = await page.getByText("Step number 1").boundingBox();
  assert.ok(size && size.height >= 15, JSON.stringify(size));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.deepEqual(await violations(page), []);
  await page.close();
});

test("a diagram in raw HTML keeps the tags of its labels", async () => {
  const page = await drawn(`${site.url}raw/`, 1);
  assert.equal(await page.locator(".cd-mermaid b").textContent(), "One");
  await page.close();
});

test("a faulty diagram stays text, and no diagram runs a script", async () => {
  const page = await drawn(`${site.url}faults/`, 1);
  assert.ok(await page.getByText("This diagram cannot be drawn").isVisible());
  assert.match((await page.locator("pre.mermaid").textContent()) ?? "", /A --> \[/);
  assert.doesNotMatch(await page.locator(".cd-mermaid").innerHTML(), /onerror|javascript:/);
  assert.match(await page.title(), /Faults/);
  await page.close();
});

test("without scripts the reader has the diagram's text", NEEDS_NO_SCRIPTS, async () => {
  const page = await open(browser, `${site.url}flow/`, { javaScriptEnabled: false });
  assert.ok(await page.getByText("A[Log in] --> B[Submit]").isVisible());
  await page.close();
});

test("a Mermaid that the site loads draws in place of ours", async () => {
  const load = 'import mermaid from "./assets/clusterdoc/mermaid/mermaid.esm.min.js";';
  const scripts = {
    ".mermaid[data-processed] > svg": `${load} mermaid.initialize({ theme: "forest" });`,
    ".cd-mermaid > svg": `${load} mermaid.initialize({ theme: "forest", startOnLoad: false }); window.mermaid = mermaid;`,
  };
  for (const [drawing, script] of Object.entries(scripts)) {
    const own = await publish({
      "site.toml": 'title = "Docs"\ntheme.extra_javascript = [{ path = "own.js", type = "module" }]\n',
      "content/own.js": script,
      "content/index.md": fence(FLOW),
    });
    const page = await open(browser, own.url);
    const box = page.locator(`${drawing} .node rect`).first();
    await page.locator(`${drawing} .node`).nth(1).waitFor();
    assert.equal(await box.evaluate((it) => getComputedStyle(it).fill), "rgb(205, 228, 152)");
    assert.deepEqual(page.faults, []);
    await page.close();
    await own.close();
  }
});

for (const startOnLoad of [true, false]) {
  const starter = startOnLoad ? "itself" : "the theme";
  for (const [theme, colorScheme, paper] of /** @type {const} */ ([
    ["default", "dark", "rgb(255, 255, 255)"],
    ["dark", "light", "rgb(20, 24, 31)"],
  ])) {
    test(`a site's Mermaid, started by ${starter}, has the paper for its ${theme} theme on a ${colorScheme} page`, async (t) => {
      const own = await publish({
        "site.toml": 'title = "Docs"\n[theme]\nlight_scheme = "grove"\nextra_javascript = [{ path = "own.js", type = "module" }]\n',
        "content/own.js": `import mermaid from "./assets/clusterdoc/mermaid/mermaid.esm.min.js";
          mermaid.initialize(${JSON.stringify({ theme, startOnLoad })}); window.mermaid = mermaid;`,
        "content/index.md": fence(FLOW),
      });
      t.after(own.close);
      const page = await drawn(own.url, 1, { colorScheme });
      const box = page.locator(".cd-mermaid[data-paper]");
      assert.equal(await box.evaluate((it) => getComputedStyle(it).backgroundColor), paper);
      await page.close();
    });
  }
}
