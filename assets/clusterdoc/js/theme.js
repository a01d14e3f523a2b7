// Adds behaviour to a page that can already be read and navigated without it.

import { addCopyButtons } from "./theme/copy.js";
import { followContents, unfoldNavigation } from "./theme/navigation.js";
import { keepOptionsWhole } from "./theme/options.js";
import { offerSchemes } from "./theme/scheme.js";
import { linkTabs, revealTarget } from "./theme/tabs.js";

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
  const attach = () => {
    form.dataset.status = "Searching…";
    import("./search.js")
      .then((search) => search.attach(form))
      .then(
        () => delete form.dataset.status,
        () => (form.dataset.status = "Search could not be loaded."),
      );
  };
  // Back returns to the results that the reader left.
  if (document.activeElement === input || history.state?.search) attach();
  else input.addEventListener("focus", attach, { once: true });
}

/**
 * The link of a search result names the words that matched.
 * @param {Element} article
 */
function showHit(article) {
  const fresh = new URLSearchParams(location.search).getAll("h");
  const words = fresh.length ? fresh : history.state?.words;
  if (words) import("./search/landing.js").then(({ land }) => land(article, words, words === fresh));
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
  const boxes = ":is(pre, pre > code, table, div.arithmatex, .tabbed-labels):not([tabindex], .cd-scroll > *)";
  for (const box of article.querySelectorAll(boxes)) observer.observe(box);
}

offerSchemes();
offerSearch();
unfoldNavigation();
followContents();
const backToTop = document.querySelector(".cd-top");
if (backToTop) import("./theme/top.js").then(({ offerTop }) => offerTop(backToTop));

const article = document.querySelector(".md-content__inner, article");
if (article) {
  keepOptionsWhole(article);
  linkTabs(article);
  revealTarget();
  showHit(article);
  addCopyButtons(article);
  focusScrollers(article);
  if (article.querySelector("table:not(.highlighttable)")) {
    import("./theme/tables.js").then(({ fitTables }) => fitTables(article));
  }
  if (article.querySelector(".mermaid")) import("./mermaid.js").then(({ draw }) => draw(article));
  if (article.querySelector(":is(.highlight, .annotate) + ol")) {
    import("./theme/annotations.js").then(({ annotate }) => annotate(article));
  }
}
