// Turns `(1)` into a button that shows the first item of the numbered list after the block. In code,
// only comments count, and `(1)!` removes its comment. The list stays for printing.

const MARKER = /\((\d+)\)(!?)/g;

/**
 * @param {Element} block
 * @returns {Text[]} The text in which markers count.
 */
function textsIn(block) {
  const isCode = block.matches(".highlight");
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    const parent = text.parentElement;
    const counts = isCode ? parent?.closest(".c, .sbatch") : !parent?.closest("code, a, button");
    if (counts) texts.push(text);
  }
  return texts;
}

/**
 * @param {Element} item
 * @param {string} number
 * @param {Element} article
 */
function markerFor(item, number, article) {
  const marker = document.createElement("button");
  const note = document.createElement("div");
  marker.type = "button";
  marker.className = "cd-marker";
  marker.textContent = number;
  marker.setAttribute("aria-label", `Annotation ${number}`);
  marker.popoverTargetElement = note;
  note.className = "cd-annotation";
  note.popover = "auto";
  article.append(note);
  item.classList.add("cd-marked");

  // The item lends its content, so that ids stay unique and what is in it goes on working.
  note.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return item.append(...note.childNodes);
    note.append(...item.childNodes);
    const { left, bottom } = marker.getBoundingClientRect();
    const indent = `min(${left - 16}px, 100vw - min(22rem, 100vw - 1.6rem) - 0.8rem)`;
    note.style.left = `calc(${scrollX}px + max(0.8rem, ${indent}))`;
    note.style.top = `${scrollY + bottom + 6}px`;
  });
  addEventListener("beforeprint", () => note.togglePopover(false));
  return marker;
}

/**
 * @param {Element} block
 * @param {Element} list
 * @param {Element} article
 */
function annotateBlock(block, list, article) {
  for (const text of textsIn(block)) {
    const comment = text.parentElement?.closest(".c");
    /** @type {(string | Element)[]} */
    const parts = [];
    let done = 0;
    let stripped = false;
    for (const match of text.data.matchAll(MARKER)) {
      const item = list.children[Number(match[1]) - 1];
      if (!item) continue;
      parts.push(text.data.slice(done, match.index), markerFor(item, match[1], article));
      done = match.index + match[0].length;
      stripped ||= match[2] === "!";
    }
    if (!done) continue;
    parts.push(text.data.slice(done));
    if (stripped && comment) comment.replaceChildren(...parts.filter((part) => part instanceof Element));
    else text.replaceWith(...parts);
    list.classList.add("cd-annotations");
  }
  // Items without a marker stay in view, under their own numbers.
  if (!list.matches(".cd-annotations")) return;
  [...list.children].forEach((item, index) => item.setAttribute("value", String(index + 1)));
}

/** @param {Element} article */
export function annotate(article) {
  for (const list of article.querySelectorAll(":is(.highlight, .annotate) + ol")) {
    const block = list.previousElementSibling;
    if (block) annotateBlock(block, list, article);
  }
}
