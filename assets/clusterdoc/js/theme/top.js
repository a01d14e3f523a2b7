// A button that leads to the top, shown while a reader scrolls up a long page.

/** @param {Element} button */
export function offerTop(button) {
  let last = scrollY;
  addEventListener("scroll", () => {
    if (scrollY !== last) button.toggleAttribute("hidden", scrollY > last || scrollY < innerHeight);
    last = scrollY;
  });
  button.addEventListener("click", () => {
    document.getElementById("cd-main")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}
