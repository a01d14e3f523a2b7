// The button that changes between light and dark. A script in the page has set the first scheme.

const KEY = "clusterdoc-scheme";

export function offerSchemes() {
  const button = document.querySelector("[data-scheme-switch]");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.body;
  const isDark = () => dataset.mdColorScheme === "slate";
  const usuallyDark = () => (dataset.scheme === "auto" ? system.matches : dataset.scheme === "dark");
  /** @type {string | null} */
  let choice = null;
  const show = () => {
    const dark = choice ? choice === "dark" : usuallyDark();
    const name = dark ? "slate" : (dataset.lightScheme ?? "default");
    if (dataset.mdColorScheme !== name) dataset.mdColorScheme = name;
    button?.setAttribute("aria-pressed", String(dark));
  };
  const recall = () => {
    try {
      choice = localStorage.getItem(KEY);
    } catch {
      // Storage is refused: the choice holds for this page.
    }
    show();
  };
  recall();
  // The reader may have chosen in another tab, or while this page slept in the back/forward cache.
  addEventListener("storage", recall);
  addEventListener("pageshow", ({ persisted }) => persisted && recall());
  system.addEventListener("change", show);
  button?.addEventListener("click", () => {
    // Going back to the usual scheme forgets the choice, so the page follows the system again.
    choice = isDark() !== usuallyDark() ? null : isDark() ? "light" : "dark";
    show();
    try {
      if (choice) localStorage.setItem(KEY, choice);
      else localStorage.removeItem(KEY);
    } catch {
      // As above.
    }
  });
}
