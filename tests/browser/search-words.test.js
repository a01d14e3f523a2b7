// The script must split text exactly as the index does. `src/search/words.rs` reads the same table.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { singular, split, stem } from "../../assets/clusterdoc/js/search/words.js";

test("text is split as the table shared with the index says", () => {
  const table = new URL("../fixtures/search/words.json", import.meta.url);
  for (const [text, expected] of JSON.parse(fs.readFileSync(table, "utf8"))) {
    const terms = split(text).map((token) => {
      const term = singular(token.text);
      return { word: term, piece: `(${term})`, whole: `[${term}]` }[token.role];
    });
    assert.equal(terms.join(" "), expected, text);
  }
});

test("the forms of a word share a stem, and other words do not", () => {
  const families = [
    "compile compiler compiling compiled compilation",
    "run running runs",
    "debug debugger debugging",
    "allocate allocation allocated allocating",
    "depend dependency dependent",
    "install installation installed",
    "cancel cancelled cancelling",
    "copy copied copying",
    "queue queued queueing queuing",
    "port",
    "portal",
  ];
  const stems = families.map((family) => new Set(family.split(" ").map((w) => stem(singular(w)))));
  assert.deepEqual(
    stems.filter(({ size }) => size > 1),
    [],
  );
  assert.equal(new Set(stems.flatMap((one) => [...one])).size, families.length);
});
