// Copy buttons that take what a reader would type: no prompts, output or line numbers.
// The highlighter decides what those are, and marks prompts only where a block is surely a session.

const SHEETS = "M9 9h11v11H9zM5 15H4V4h11v1";
const TICK = "m4 13 5 5L20 7";

/**
 * Removes the blanks and comments that keep a backslash from continuing a shell's command.
 * @param {Element} code
 */
function mendContinuations(code) {
  for (const sign of code.querySelectorAll(".o")) {
    const after = sign.nextSibling;
    if (!sign.textContent?.endsWith("\\") || !(after instanceof Text)) continue;
    after.data = after.data.replace(/^[^\S\n]+/, "");
    if (!after.data && sign.nextElementSibling?.matches(".c")) sign.nextElementSibling.remove();
  }
}

/** @param {Element} code */
function textToCopy(code) {
  const copy = /** @type {Element} */ (code.cloneNode(true));
  mendContinuations(copy);
  const isSession = copy.querySelector(".gp") !== null;
  const dropped = isSession ? ".go, .linenos, .cd-marker" : ".linenos, .cd-marker";
  // A line goes altogether if nothing is left of it. A null character notes where something was.
  for (const part of copy.querySelectorAll(dropped)) part.replaceWith("\0");
  for (const prompt of copy.querySelectorAll(".gp")) prompt.remove();
  const typed = (copy.textContent ?? "")
    .split("\n")
    .filter((line) => !line.includes("\0") || line.replaceAll("\0", "").trim())
    .map((line) => (line.endsWith("\0") ? line.replaceAll("\0", "").trimEnd() : line))
    .join("\n")
    .replaceAll("\0", "");
  return (typed.trim() ? typed : (code.textContent ?? "")).replace(/^\n+|\n+$/g, "");
}

/**
 * The clipboard interface is missing on plain `http:`, which is common inside a centre's network.
 * @param {string} text
 */
async function write(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!done) throw new Error("the browser refuses to copy");
}

/** @param {Element} article */
export function addCopyButtons(article) {
  const status = document.createElement("div");
  status.className = "cd-hidden";
  status.setAttribute("role", "status");
  document.body.append(status);

  for (const code of article.querySelectorAll("pre > code:not(:is(.no-copy, .mermaid) *)")) {
    if (!code.textContent?.trim()) continue;
    const button = document.createElement("button");
    button.type = "button";
    button.className = "cd-button cd-copy";
    button.title = "Copy";
    button.innerHTML = `<svg class="cd-icon" viewBox="0 0 24 24"><path d="${SHEETS}"/></svg>`;
    code.before(button);
  }

  article.addEventListener("click", async ({ target }) => {
    const button = target instanceof Element && target.closest("pre > .cd-copy");
    if (!button || !button.nextElementSibling) return;
    const code = button.nextElementSibling;
    /** @param {boolean} copied */
    const show = (copied) => {
      button.toggleAttribute("data-copied", copied);
      button.querySelector("path")?.setAttribute("d", copied ? TICK : SHEETS);
      status.textContent = copied ? "Copied" : "";
    };
    try {
      await write(textToCopy(code));
      show(true);
      setTimeout(show, 1500, false);
    } catch {
      getSelection()?.selectAllChildren(code);
      status.textContent = "The browser refuses to copy. The code is selected.";
    }
  });
}
