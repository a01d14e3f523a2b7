// Tabs with the same label change together, on this page and the next. A link into a closed tab or
// collapsible opens it.

const KEY = "clusterdoc-tabs";
const REMEMBERED = 30;

/** @typedef {{ input: HTMLInputElement, label: Element, block: Element, name: string }} Tab */

/**
 * @param {Element} set
 * @returns {Tab[]}
 */
function tabsOf(set) {
  const labels = set.querySelectorAll(":scope > .tabbed-labels > label");
  const blocks = set.querySelectorAll(":scope > .tabbed-content > *");
  return [...set.querySelectorAll(":scope > input")].flatMap((input, index) => {
    const [label, block] = [labels[index], blocks[index]];
    if (!(input instanceof HTMLInputElement && label && block)) return [];
    return { input, label, block, name: label.textContent?.trim() ?? "" };
  });
}

/**
 * Scrolls a row of tabs, and not the page, until one of them is in view.
 * @param {Element} tab
 * @param {Element | null} row
 */
export function centre(tab, row) {
  if (!row) return;
  const [outer, inner] = [row.getBoundingClientRect(), tab.getBoundingClientRect()];
  if (inner.left >= outer.left && inner.right <= outer.right) return;
  row.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
}

/**
 * The style sheet follows the radio buttons of the first twenty tabs; the class serves the rest.
 * @param {Tab[]} tabs
 * @param {Tab | undefined} chosen
 */
function choose(tabs, chosen) {
  if (!chosen) return;
  chosen.input.checked = true;
  for (const tab of tabs) {
    tab.label.classList.toggle("cd-chosen", tab === chosen);
    tab.block.classList.toggle("cd-chosen", tab === chosen);
  }
  // Measuring waits until every set has changed, so that the page is laid out once.
  requestAnimationFrame(() => centre(chosen.label, chosen.label.parentElement));
}

/** @returns {string[]} The labels that the reader chose, latest first. */
function recall() {
  try {
    return [...JSON.parse(localStorage.getItem(KEY) ?? "[]")];
  } catch {
    return [];
  }
}

/** @param {string} name */
function remember(name) {
  try {
    localStorage.setItem(KEY, JSON.stringify([...new Set([name, ...recall()])].slice(0, REMEMBERED)));
  } catch {
    // Storage is refused: the choice holds for this page.
  }
}

/** @param {Element} article */
export function linkTabs(article) {
  const sets = [...article.querySelectorAll(".tabbed-set")].map(tabsOf);
  const preferred = recall();
  for (const tabs of sets) {
    const [earlier] = preferred.flatMap((name) => tabs.filter((tab) => name && tab.name === name));
    choose(tabs, earlier ?? tabs.find((tab) => tab.input.checked));
    for (const tab of tabs) {
      tab.block.setAttribute("data-label", tab.name);
      tab.input.addEventListener("change", () => {
        // Tabs further up change height too; the one in use stays where it is.
        const before = tab.label.getBoundingClientRect().top;
        choose(tabs, tab);
        for (const other of sets.filter((set) => set !== tabs && tab.name)) {
          const namesake = other.find(({ name }) => name === tab.name);
          choose(other, namesake);
        }
        scrollBy(0, tab.label.getBoundingClientRect().top - before);
        remember(tab.name);
      });
    }
  }
}

/**
 * Opens each tab and collapsible around an element, and returns it.
 * @param {Element | null} target
 */
export function reveal(target) {
  for (let node = target; node; node = node.parentElement) {
    if (node instanceof HTMLDetailsElement) node.open = true;
    if (!node.matches(".tabbed-set") || node === target) continue;
    const tabs = tabsOf(node);
    const holder = tabs.find((tab) => tab.input === target || tab.block.contains(target));
    choose(tabs, holder);
  }
  return target;
}

export function revealTarget() {
  const asked = () =>
    document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
  const target = reveal(asked());
  // After a reload or a step back, the browser restores the reader's own position.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (visit?.type === "navigate") target?.scrollIntoView();
  addEventListener("hashchange", () => reveal(asked())?.scrollIntoView());
}
