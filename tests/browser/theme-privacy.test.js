// Analytics and consent. Every request to another host is stopped in the browser, and counted.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { NEEDS_NO_SCRIPTS, binary, folderWith, publish, violations } from "./harness.js";
import { PHONE, visitor } from "./theme-visits.js";

const ANALYTICS = `title = "Docs"
[theme.analytics]
google = "G-GROVE"
html = '<script>function __md_analytics() { document.body.dataset.counted = "yes"; }</script><img alt="" src="https://count.invalid/hit">'
feedback.title = "Did this help?"
feedback.ratings = [{ name = "Yes", data = "1" }, { name = "No", data = "0", note = '<a href="https://example.org/?about={title}+{url}">Tell us</a>' }]
`;
const CONSENT = '[theme.consent]\ndescription = "We count visits."\ncookies = [{ id = "chat", name = "Chat" }]\n';
const PAGES = { "content/index.md": "# Home\n", "content/a.md": "# R & D\n" };
const SENT = ["request to https://count.invalid/hit", "request to https://www.googletagmanager.com/gtag/js?id=G-GROVE"];

const [counting, asking] = [
  await publish({ "site.toml": ANALYTICS, ...PAGES }),
  await publish({ "site.toml": ANALYTICS + CONSENT, ...PAGES }),
];
after(() => Promise.all([counting.close(), asking.close()]));
const visit = await visitor();

/**
 * The requests to other hosts since the last call. The page must have started its analytics.
 * @param {import("./harness.js").Page & { faults: string[] }} page
 */
async function sent(page) {
  await page.locator("body[data-counted]").waitFor();
  await page.waitForLoadState("load");
  return [...new Set(page.faults.splice(0))].sort();
}

/** @param {import("./harness.js").Page & { faults: string[] }} page */
async function assertSilent(page) {
  await page.waitForLoadState("load");
  const started = await page.evaluate(() => "dataLayer" in window || "counted" in document.body.dataset);
  assert.deepEqual([started, page.faults], [false, []]);
}

test("without a dialog, visits, searches and answers go to the provider", async () => {
  const page = await visit(`${counting.url}a/`);
  assert.deepEqual(await sent(page), SENT);
  assert.deepEqual(await violations(page), []);
  await page.locator(".search input").fill("quota");
  await page.locator(".search input").blur();
  await page.getByRole("button", { name: "No" }).dispatchEvent("click");
  const link = await page.locator(".md-feedback__note > :not([hidden]) a").getAttribute("href");
  assert.equal(link, "https://example.org/?about=R%20%26%20D+/a/");
  assert.deepEqual(await page.evaluate("dataLayer.slice(1).map((words) => [...words])"), [
    ["config", "G-GROVE"],
    ["event", "search", { search_term: "quota" }],
    ["event", "feedback", { page: "/hpc/a/", data: "0" }],
  ]);
});

test("nothing is sent before consent, nor after it is taken back", async () => {
  const page = await visit(asking.url, PHONE);
  const dialog = page.getByRole("dialog", { name: "Cookies" });
  await dialog.getByRole("button", { name: "Manage" }).click();
  assert.deepEqual(await violations(page), []);
  await page.keyboard.press("Escape");
  await page.goto(`${asking.url}a/`);
  await assertSilent(page);
  await dialog.getByRole("button", { name: "Accept" }).click();
  assert.deepEqual(await sent(page), SENT);
  assert.deepEqual(await page.evaluate('__md_get("__consent")'), { analytics: true });
  assert.equal(await dialog.isVisible(), false);

  await page.getByRole("link", { name: "Cookie settings" }).click();
  await Promise.all([page.waitForEvent("load"), dialog.getByRole("button", { name: "Reject" }).click()]);
  await assertSilent(page);
  assert.equal(await dialog.isVisible(), false);
});

test("consent to something else is none to analytics", async () => {
  const page = await visit(asking.url);
  await page.getByRole("button", { name: "Manage" }).click();
  await page.getByLabel("Google Analytics").uncheck();
  await page.getByLabel("Chat").check();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Accept" }).click()]);
  await assertSilent(page);
  assert.deepEqual(await page.evaluate('__md_get("__consent")'), { chat: true });
});

test("without scripts nothing is sent or asked", NEEDS_NO_SCRIPTS, async () => {
  const page = await visit(asking.url, { javaScriptEnabled: false });
  await assertSilent(page);
  assert.equal(await page.getByText("We count visits.").isVisible(), false);
});

test("the preview sends nothing", async (t) => {
  const cwd = folderWith({ "site.toml": ANALYTICS, ...PAGES });
  const server = spawn(binary, ["serve", "--port", "0"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  for (const path of ["", "missing/", "search/"]) {
    const page = await visit(url + path);
    assert.equal(await page.locator("#cd-analytics").count(), 1);
    await assertSilent(page);
  }
});
