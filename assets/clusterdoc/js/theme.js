// Adds behaviour to a page that can already be read and navigated without it.

import { addCopyButtons } from "./theme/copy.js";
import { followContents, unfoldNavigation } from "./theme/navigation.js";
import { linkTabs, revealTarget } from "./theme/tabs.js";

/** The button that changes between light and dark. A script in the page has set the first scheme. */
function offerSchemes() {
  const button = document.querySelector("[data-scheme-switch]");
  if (!(button instanceof HTMLElement)) return;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.body;
  const isDark = () => dataset.mdColorScheme === "slate";
  const usuallyDark = () => (dataset.scheme === "auto" ? system.matches : dataset.scheme === "dark");
  let chosen = isDark() !== usuallyDark();
  /** @param {boolean} dark */
  const show = (dark) => {
    dataset.mdColorScheme = dark ? "slate" : "default";
    button.setAttribute("aria-pressed", String(dark));
  };
  show(isDark());
  button.addEventListener("click", () => {
    show(!isDark());
    // Going back to the usual scheme forgets the choice, so the page follows the system again.
    chosen = isDark() !== usuallyDark();
    try {
      if (chosen) localStorage.setItem("clusterdoc-scheme", isDark() ? "dark" : "light");
      else localStorage.removeItem("clusterdoc-scheme");
    } catch {
      // Storage is refused: the choice holds for this page.
    }
  });
  system.addEventListener("change", () => chosen || show(usuallyDark()));
}

/** Nothing is fetched for search until the reader turns to the box. */
function offerSearch() {
  const input = document.querySelector("form[role=search] input");
  if (!(input instanceof HTMLInputElement)) return;
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    const fields = "input:not([type=radio], [type=checkbox]), textarea, select, :read-write";
    const typing = target instanceof Element && target.matches(fields);
    if (event.key !== "/" || event.metaKey || (event.ctrlKey && !event.altKey) || typing) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  const { form } = input;
  if (!form?.matches(".search")) return;
  const attach = async () => (await import("./search.js")).attach(form);
  if (document.activeElement === input) attach();
  else input.addEventListener("focus", attach, { once: true });
}

/**
 * Lets the keyboard reach whatever scrolls sideways, for as long as it does.
 * @param {Element} article
 */
function focusScrollers(article) {
  const observer = new ResizeObserver((entries) => {
    const scrolls = entries.map(({ target }) => target.scrollWidth > target.clientWidth);
    entries.forEach(({ target }, index) => {
      if (scrolls[index]) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    });
  });
  const boxes = ":is(pre, pre > code, table, div.arithmatex):not([tabindex], .cd-scroll > *)";
  for (const box of article.querySelectorAll(boxes)) observer.observe(box);
}

offerSchemes();
offerSearch();
unfoldNavigation();
followContents();

const article = document.querySelector("article");
if (article) {
  linkTabs(article);
  revealTarget();
  addCopyButtons(article);
  focusScrollers(article);
  if (article.querySelector(":is(.highlight, .annotate) + ol")) {
    import("./theme/annotations.js").then(({ annotate }) => annotate(article));
  }
}
