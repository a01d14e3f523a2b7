// Splits text as src/search/words.rs does. Both are tested on tests/fixtures/search/words.json.

/** @typedef {{ text: string, role: "word" | "piece" | "whole", start: number, end: number }} Token */

const UNSPACED = "\\u0e01-\\u0e4e\\u3041-\\u30fa\\u3400-\\u9fff";
const WORD = `(?!\\p{M})(?:(?![${UNSPACED}])[\\p{Alpha}\\p{N}\\p{M}])+(?:\\+\\+)?`;
const NAME = new RegExp(`[${UNSPACED}]|${WORD}(?:(?:__|[-_.])${WORD})*`, "gu");
const CAMEL = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const ALONE = new RegExp(`[${UNSPACED}]`);
/** @type {Record<string, string>} */
const LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** @param {string} word */
function fold(word) {
  if (ALONE.test(word)) return word;
  const plain = word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f ]/g, "");
  return plain.replace(/[ßæœøłđıς]/g, (letter) => LETTERS[letter]);
}

/** @param {string} text */
export function split(text) {
  /** @type {Token[]} */
  const tokens = [];
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const words = [...name.matchAll(/[^-_.]+/g)];
    const sigil = text.slice(Math.max(0, index - 2), index).match(/-+$|\$\{?$|%$/)?.[0] ?? "";
    // `%a.out` holds the name `%a`, whereas `--mem-per-cpu` holds no `--mem`.
    const isOption = words.length === 1 && /^[-$]/.test(sigil);
    let whole = words.length > 1 ? "" : isOption ? sigil[0] : undefined;
    for (const { 0: word, index: offset } of words) {
      const [start, end] = [index + offset, index + offset + word.length];
      const folded = fold(word);
      tokens.push({ text: folded, role: "word", start, end });
      if (sigil === "%" && !offset && /^[a-zA-Z]/.test(word)) {
        tokens.push({ text: `%${folded}`, role: "whole", start: start - 1, end });
      }
      const pieces = word.split(CAMEL);
      for (const piece of pieces.length > 1 ? pieces : []) {
        tokens.push({ text: fold(piece), role: "piece", start, end });
      }
      if (whole != null) whole += /\d$/.test(whole) && /^\d/.test(folded) ? `.${folded}` : folded;
    }
    const start = index - (isOption ? sigil.length : 0);
    if (whole) tokens.push({ text: whole, role: "whole", start, end: index + name.length });
  }
  return tokens.filter((token) => [...token.text].length <= 64);
}

/** @param {string} token */
export function singular(token) {
  if (/..ies$/.test(token)) return `${token.slice(0, -3)}y`;
  if (/(ss|..x|.[cs]h)es$/.test(token)) return token.slice(0, -2);
  return /.che$|^[!-~]{2,}[!-rt-~]s$/.test(token) ? token.slice(0, -1) : token;
}

/**
 * What the forms of an English word share. Only queries need it.
 * @param {string} term
 */
export function stem(term) {
  return term
    .replace(/(?<=...)(ation|ion|ing|ied|ed|er|ment|ly|ate|en(cy|ce|t)|s)$/, "")
    .replace(/(?<=...)[ey]$|(?<=....)at$/, "")
    .replace(/(?<=..)([^ls])\1$|(?<=....)(l)l$/, "$1$2");
}
