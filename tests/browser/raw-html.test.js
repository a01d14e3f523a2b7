// Values and unclosed HTML, as a browser reads them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, open, publish } from "./harness.js";

const VALUES = [
  "ran()",
  "javascript:ran()",
  " \u0001JaVa\tScRiPt:ran()",
  "&#106;avascript:ran()",
  "script:ran()",
  "a onclick=ran() b",
  "\" onclick='ran()' ",
  "');ran();('",
  "\\",
  "${ran()}",
  "*/ran()/*",
  "\nran()",
  "--><img src=a onerror=ran()>",
  "</script></style></textarea><img src=a onerror=ran()>",
  "img src=a onerror=ran() ",
  "<script>parent.ran()</script>",
];

/** HTML in which `@` is a value. */
const PLACES = [
  '<a href="@">a</a><a href=@>a</a><a href="java@">a</a>',
  '<svg><a xlink:href="@"><text>a</text></a></svg>',
  "<p title=@>a</p><p title='@'>a</p><p @>a</p><@>",
  '<p onclick="@">a</p><p onclick="String(\'@\', \'@\')">a</p>',
  '<iframe srcdoc="@"></iframe>',
  "<script>@</script><script>String('@', '@', `@`); /* @ */ // @\n</script>",
  "<style>@</style><textarea>@</textarea><!-- @ -->",
];

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/**
 * @param {string} text
 * @returns {string} The text once for each value.
 */
function withEachValue(text) {
  return VALUES.map((_, index) => text.replaceAll("@", `{{ data.v[${index}] }}`)).join("\n\n");
}

test("no value runs, in a page or in a component", async (t) => {
  const html = withEachValue(`<div>${PLACES.join("")}</div>`);
  const site = await publish(
    {
      "site.toml": 'title = "Docs"\ndata.v = "v.json"\n',
      "v.json": JSON.stringify(VALUES),
      "templates/partials/head.html":
        "<script>var runs = 0; function ran() { runs++; }</script>",
      "templates/own.html": `{% component own(@data) %}${html}{% endcomponent %}`,
      "content/index.md": html,
      "content/component.md": "{{ <own /> }}",
      "content/markdown.md": withEachValue("[a](@) [a](java@) <script>@</script>"),
    },
    ["--allow-errors"],
  );
  t.after(site.close);
  for (const path of ["", "component/", "markdown/"]) {
    const page = await open(browser, site.url + path);
    for (const paragraph of await page.locator("article p").all()) {
      await paragraph.dispatchEvent("click");
    }
    const schemes = await page.$$eval("article a", (links) =>
      links.map((link) => {
        const href = link.getAttribute("href") ?? link.getAttribute("xlink:href") ?? "";
        return new URL(href, location.href).protocol;
      }),
    );
    assert.ok(schemes.length >= VALUES.length, path);
    assert.ok(!schemes.includes("javascript:"), path);
    assert.equal(await page.evaluate("runs"), 0, path);
    await page.close();
  }
});

test("what is left open hides nothing after it", async (t) => {
  const names =
    "iframe script style textarea title xmp noembed noframes noscript plaintext template " +
    "select datalist dialog video audio canvas";
  const elements = names.split(" ").map((name) => `<${name} id="a"/>`);
  // A comment takes the rest of its element, which may be private.
  const openings = [...elements, "<!-- a\n</div>", '<p id="a'];
  const pages = openings.map((opening, index) => [
    `content/${index}.md`,
    `<div>${opening}\n\n## Last words\n`,
  ]);
  const site = await publish(Object.fromEntries(pages), ["--allow-errors"]);
  t.after(site.close);
  const page = await open(browser, `${site.url}0/`);
  for (const [index, opening] of openings.entries()) {
    await page.goto(`${site.url}${index}/`);
    assert.ok(await page.locator("h2#last-words").isVisible(), opening);
    assert.ok(await page.locator("footer").isVisible(), opening);
  }
});
