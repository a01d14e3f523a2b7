// A site may keep copies of the templates of an earlier release, and gets today's styles and scripts.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { publish, repository, violations } from "./harness.js";
import { PHONE, visitor } from "./theme-visits.js";

const visit = await visitor();
const OTHERS = ["404.html", "search.html", "partials/header.html", "partials/footer.html"];

/** @param {string} name */
function copyOf(name) {
  return [`templates/${name}`, fs.readFileSync(path.join(repository, "tests/fixtures/earlier-templates", name))];
}

for (const names of [["base.html"], ["page.html"], OTHERS]) {
  test(`a site with an earlier ${names.join(", ")} can be read, navigated and searched`, async (t) => {
    const site = await publish({
      "site.toml": 'title = "Docs"\nannouncement = "Down on Monday"\ncopyright = "Grove"\n',
      "content/index.md": "# Home\n",
      "content/queues.md": "# Queues\n\nThe longest walltime is a day.\n",
      ...Object.fromEntries(names.map(copyOf)),
    });
    t.after(site.close);
    const page = await visit(`${site.url}no/such/page`, PHONE);
    await page.getByRole("button", { name: "Dark scheme" }).click();
    await page.getByRole("button", { name: "Navigation" }).click();
    await page.locator("#cd-nav").getByRole("link", { name: "Queues" }).click();
    await page.locator("body[data-md-color-scheme=slate] #queues").waitFor();
    assert.deepEqual(await violations(page), []);
    await page.goto(`${site.url}search/?q=walltime`);
    await page.locator("#search-results").getByRole("link", { name: "Queues" }).first().waitFor();
  });
}
