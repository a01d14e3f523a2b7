// Adds sorting, filtering and a CSV download to generated tables, which are complete without it.

import { download, element } from "./widgets.js";

/** A table with fewer rows is taken in at a glance. */
const FILTER_FROM = 3;

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/**
 * What a cell says, without the marks of its notes. Empty if its value is unknown.
 * @param {HTMLTableCellElement} cell
 */
function textOf(cell) {
  const copy = /** @type {HTMLElement} */ (cell.cloneNode(true));
  for (const mark of copy.querySelectorAll(".cd-mark, .cd-unknown")) mark.remove();
  for (const badge of copy.querySelectorAll(".cd-badge"))
    badge.replaceWith(`(${badge.textContent})`);
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith(",");
  return (copy.textContent ?? "").replace(/\s+/g, " ").trim();
}

/**
 * A spreadsheet runs a field that starts like a formula, and in some languages starts a new field
 * at each semicolon. An apostrophe keeps it text.
 * @param {string} text
 */
function csvField(text) {
  const plain = /^\d{1,3}(,\d{3})+$/.test(text) ? text.replaceAll(",", "") : text;
  const inert = plain.replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${inert.replaceAll('"', '""')}"`;
}

/** @param {HTMLTableElement} table */
function csv(table) {
  const shown = [...table.rows].filter((row) => !row.hidden);
  const lines = shown.map((row) => [...row.cells].map(textOf).map(csvField).join(","));
  // Without the byte-order mark, Excel reads the file in a legacy encoding.
  return `\uFEFF${lines.join("\r\n")}\r\n`;
}

/**
 * Sorts by one column: up, then down, then as written. Unknown values stay last.
 * @param {HTMLTableCellElement} header
 * @param {HTMLTableRowElement[]} rows in their written order
 */
function sortBy(header, rows) {
  const now = header.getAttribute("aria-sort");
  const sign = now === null ? 1 : now === "ascending" ? -1 : 0;
  for (const other of header.parentElement?.children ?? []) other.removeAttribute("aria-sort");
  const keyed = rows.map((row) => {
    const cell = row.cells[header.cellIndex];
    return { row, text: cell ? textOf(cell) : "", number: Number(cell?.dataset["sort"]) };
  });
  if (sign !== 0) {
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    keyed.sort(
      (a, b) =>
        Number(!a.text) - Number(!b.text) ||
        Number(isNaN(a.number)) - Number(isNaN(b.number)) ||
        sign * (isNaN(a.number) ? collator.compare(a.text, b.text) : a.number - b.number),
    );
  }
  const body = rows[0]?.parentElement;
  for (const { row } of keyed) body?.append(row);
}

/**
 * A box that keeps the rows that hold every word typed into it.
 * @param {HTMLTableElement} table
 * @param {HTMLTableRowElement[]} rows
 * @param {string} title
 */
function filterBox(table, rows, title) {
  const status = element("span", { role: "status" });
  const box = element("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": `Filter: ${title}`,
  });
  /** @type {string[] | undefined} */
  let texts;
  box.addEventListener("input", () => {
    const all = (texts ??= rows.map((row) => [...row.cells].map(textOf).join(" ").toLowerCase()));
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    rows.forEach((row, index) => (row.hidden = !words.every((word) => all[index]?.includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    // The total is that of all rows, and would be wrong beneath some of them.
    for (const total of table.tFoot?.rows ?? []) total.hidden = shown < rows.length;
    status.textContent = words.length > 0 ? `${shown} of ${rows.length}` : "";
  });
  return [status, box];
}

for (const figure of document.querySelectorAll(".cd-table")) {
  const table = figure.querySelector("table");
  const bar = figure.querySelector(".cd-bar");
  if (!table || !bar) continue;
  const title = bar.querySelector("[id]")?.textContent ?? "";
  const rows = [...(table.tBodies[0]?.rows ?? [])];
  const tools = element("div", { class: "cd-tools" });
  if (figure.hasAttribute("data-sortable") && rows.length > 1) {
    for (const header of table.tHead?.rows[0]?.cells ?? []) {
      const button = element("button", { type: "button", class: "cd-sort" }, ...header.childNodes);
      button.addEventListener("click", () => sortBy(header, rows));
      header.append(button);
    }
    if (rows.length >= FILTER_FROM) tools.append(...filterBox(table, rows, title));
  }
  const save = element("button", { type: "button", "aria-label": `Download CSV: ${title}` }, "CSV");
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  save.addEventListener("click", () => download(`${name}.csv`, "text/csv", csv(table)));
  tools.append(save);
  bar.append(tools);
}
