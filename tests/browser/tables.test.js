// Generated tables and diagrams, as a reader uses them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { download, launch, NEEDS_NO_SCRIPTS, open, publish, violations } from "./harness.js";

const SPEC = `name = "Oak"
[cpus.zen]
model = "A processor with a name that is far too long for the box that it is drawn in"
cores = 96
caches = [{ name = "L2", size = "1 MiB", shared_by = 1 }, { name = "L3", size = "32 MiB", shared_by = 8 }]
[nodes.small]
hosts = "s[0001-1200]"
cpu = "zen"
sockets = 2
memory = "768 GiB"
gpus = [{ model = "An equally long name of a graphics processor", count = 8 }]
[nodes.large]
count = 9
cpu = "zen"
sockets = 4
memory = "2 TiB"
[partitions.day]
nodes = ["small"]
max_time = "20 hours"
description = "=HYPERLINK(\\"x\\")"
[partitions.unknown]
nodes = ["large"]
description = "a;@SUM(1), Jülich"
[partitions.week]
hosts = "s[0001-0100]"
max_time = "7 days"
notes = { max_time = "On request" }
[partitions.brief]
nodes = { large = 2 }
max_time = "90 minutes"
`;

/** @type {import("./harness.js").Browser} */
let browser;
/** @type {import("./harness.js").Host} */
let site;

before(async () => {
  const page =
    "# Oak\n\n{{ <partitions /> }}\n\n{{ <node_diagram /> }}\n\n{{ <partition_diagram /> }}\n";
  site = await publish({ "content/cluster.toml": SPEC, "content/index.md": page });
  browser = await launch();
});

after(() => Promise.all([browser?.close(), site?.close()]));

/**
 * @param {import("node:test").TestContext} context
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function visit(context, options = {}) {
  const page = await open(browser, site.url, options);
  context.after(() => page.close().then(() => assert.deepEqual(page.faults, [])));
  return { page, names: () => page.locator("tbody th:visible").allTextContents() };
}

test("a column sorts by value, up, down and back, with unknown values last", async (context) => {
  const { page, names } = await visit(context);
  for (const order of [
    "brief day week unknown",
    "week day brief unknown",
    "day unknown week brief",
  ]) {
    await page.getByRole("button", { name: "Time limit" }).click();
    assert.equal((await names()).join(" "), order);
  }
});

test("the filter keeps the rows that hold every word", async (context) => {
  const { page, names } = await visit(context);
  await page.getByLabel("Filter: Partitions of Oak").fill("DAYS 768");
  assert.deepEqual(await names(), ["week"]);
  assert.equal(await page.locator(".cd-tools [role=status]").textContent(), "1 of 4");
});

test("the CSV holds plain figures, and nothing that a spreadsheet would run", async (context) => {
  const { page } = await visit(context);
  const { name, text } = await download(page.getByRole("button", { name: "Download CSV" }));
  assert.equal(name, "partitions-of-oak.csv");
  assert.deepEqual(
    text.split("\r\n").slice(0, 4),
    [
      '\uFEFF"Partition","Nodes","Time limit","Cores per node","Memory per node","GPUs per node","Description"',
      `"day","1200","20 hours","192","768 GiB","8","'=HYPERLINK(""x"")"`,
      `"unknown","9","","384","2 TiB","none","a;'@SUM(1), Jülich"`,
      '"week","100","7 days","192","768 GiB","8",""',
    ],
  );
});

test("without JavaScript a table is whole, and has no control that does nothing", NEEDS_NO_SCRIPTS, async (context) => {
  const { page, names } = await visit(context, { javaScriptEnabled: false });
  assert.equal((await names()).length, 4);
  assert.equal(await page.locator(".cd-table :is(button, input)").count(), 0);
});

test("no text of a diagram leaves it, or runs into other text", async (context) => {
  const { page } = await visit(context);
  const faults = await page.locator(".cd-diagram svg").evaluateAll((diagrams) =>
    diagrams.flatMap((svg) => {
      const frame = svg.getBoundingClientRect();
      const boxes = [...svg.querySelectorAll("text")].map((text) => ({
        text,
        at: text.getBoundingClientRect(),
      }));
      const meet = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
        a !== b &&
        a.left < b.right &&
        b.left < a.right &&
        a.top < b.bottom - 2 &&
        b.top < a.bottom - 2;
      return boxes
        .filter(
          ({ at }) =>
            at.left < frame.left ||
            at.right > frame.right ||
            boxes.some((other) => meet(at, other.at)),
        )
        .map(({ text }) => text.textContent);
    }),
  );
  assert.equal(await page.locator(".cd-diagram svg").count(), 3);
  assert.deepEqual(faults, []);
});

test("tables and diagrams are accessible in both schemes, and fit a phone", async (context) => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const { page } = await visit(context, { colorScheme, viewport: { width: 360, height: 640 } });
    assert.deepEqual(await violations(page), []);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  }
});
