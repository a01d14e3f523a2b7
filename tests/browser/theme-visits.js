// One browser for a file of tests, and pages that are closed and checked after each test.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";

import { launch, open } from "./harness.js";

export const PHONE = { viewport: { width: 360, height: 640 } };

/** @param {Parameters<typeof launch>[0]} [how] */
export async function visitor(how) {
  const browser = await launch(how);
  /** @type {Awaited<ReturnType<typeof open>>[]} */
  const opened = [];
  afterEach(async () => {
    for (const page of opened.splice(0)) {
      await page.close();
      assert.deepEqual(page.faults, []);
    }
  });
  after(() => browser.close());
  /**
   * @param {string} url
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  return async (url, options) => {
    const page = await open(browser, url, options);
    page.setDefaultTimeout(15_000);
    opened.push(page);
    return page;
  };
}

/**
 * Where an element is in the window.
 * @param {import("playwright-core").Locator} locator
 * @returns {Promise<DOMRect>}
 */
export function place(locator) {
  return locator.evaluate((element) => element.getBoundingClientRect().toJSON());
}
