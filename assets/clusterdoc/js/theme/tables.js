// Keeps tables readable: columns wide enough on a phone, and the headings of a long one in view.

/**
 * Gives each column a least width, which grows with its longest text. On a narrow screen the table
 * then scrolls, where it would have had a word on each line.
 * @param {HTMLTableElement} table
 */
function widenColumns(table) {
  /** @type {{ cell: HTMLTableCellElement, letters: number }[]} */
  const longest = [];
  for (const row of table.rows) {
    for (const cell of row.cells) {
      const letters = cell.colSpan > 1 ? 0 : (cell.textContent ?? "").trim().length;
      if (letters > (longest[cell.cellIndex]?.letters ?? 0)) longest[cell.cellIndex] = { cell, letters };
    }
  }
  longest.forEach(({ cell, letters }) => {
    const width = Math.min(letters, 3 * Math.sqrt(letters), 24);
    cell.style.setProperty("--cd-least", `calc(${Math.round(width) * 0.85}ch + 1.8em)`);
  });
}

/**
 * The browser holds the headings of a table that fits the page. One that scrolls sideways is a box
 * of its own, beyond the reach of `position: sticky`, so its headings are moved.
 * @param {HTMLTableElement} table
 * @param {HTMLTableSectionElement} head
 */
function holdHeadings(table, head) {
  const box = table.parentElement?.matches(".cd-scroll") ? table.parentElement : table;
  let [isMoved, shift] = [false, 0];
  const move = () => {
    if (!isMoved && !shift) return;
    const bars = document.querySelectorAll(".md-header, .md-tabs[data-sticky]");
    const line = Math.max(0, ...[...bars].map((bar) => bar.getBoundingClientRect().bottom));
    const [outer, inner] = [table.getBoundingClientRect(), head.getBoundingClientRect()];
    const room = outer.bottom - inner.bottom + shift - 1;
    shift = isMoved ? Math.max(0, Math.min(line - inner.top + shift, room)) : 0;
    head.style.setProperty("--cd-shift", `${shift}px`);
  };
  const measure = () => {
    const isHeld = table.offsetHeight > 3 * head.offsetHeight && head.offsetHeight < innerHeight / 3;
    isMoved = isHeld && head.offsetWidth > box.clientWidth + 1;
    if (isHeld) box.dataset.headings = isMoved ? "moved" : "sticky";
    else delete box.dataset.headings;
    box.style.setProperty("--cd-headings", `${head.offsetHeight}px`);
    move();
  };
  const observer = new ResizeObserver(measure);
  observer.observe(box);
  observer.observe(head);
  addEventListener("scroll", move);
  return measure;
}

/** @param {Element} article */
export function fitTables(article) {
  const tables = [...article.querySelectorAll("table")].filter((table) => !table.matches(".highlighttable"));
  tables.filter((table) => !table.matches(".cd-scroll > *")).forEach(widenColumns);
  const target = document.querySelector(":target");
  for (const table of tables) {
    if (!table.tHead?.textContent?.trim()) continue;
    const measure = holdHeadings(table, table.tHead);
    if (!target || target === table || !table.contains(target)) continue;
    // The browser has scrolled to a row that the headings may now cover.
    measure();
    const covered = table.tHead.getBoundingClientRect().bottom - target.getBoundingClientRect().top;
    if (covered > 0 && covered < innerHeight / 2) target.scrollIntoView();
  }
}
