// Browsers break a line after any dash, which cuts `--ntasks-per-node` into what looks like two
// words. No style forbids only that, so each option gets an element. The text stays as it is.

const OPTION = /(?<![\w-])(--?\w[\w-]*(?:=\S{1,12}(?!\S))?)/;
/** With so many letters, an option still fits a line of a list in a box on a phone. */
const SHORT = 24;

/** @param {Element} article */
export function keepOptionsWhole(article) {
  for (const code of article.querySelectorAll("code:not(pre *)")) {
    if (!code.textContent?.includes("-")) continue;
    const texts = [code, ...code.querySelectorAll("*")].flatMap((part) => [...part.childNodes]);
    for (const text of texts.filter((node) => node instanceof Text)) {
      const parts = text.data.split(OPTION).map((part, index) => {
        if (index % 2 === 0) return part;
        const className = part.length > SHORT ? "cd-option cd-long" : "cd-option";
        return Object.assign(document.createElement("span"), { className, textContent: part });
      });
      if (parts.length > 1) text.replaceWith(...parts.filter(Boolean));
    }
  }
}
