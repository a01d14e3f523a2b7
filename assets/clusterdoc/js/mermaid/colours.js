// The colours of Mermaid's diagrams: the site's, unless a diagram chooses its own.

/** @typedef {"light" | "dark"} Scheme */

const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/**
 * Red, green and blue of colours that are painted over each other. Mermaid cannot read `lch()`.
 * @param {string[]} colours
 */
function painted(...colours) {
  if (!canvas) return [0, 0, 0];
  for (const colour of ["#fff", ...colours]) {
    canvas.fillStyle = "transparent";
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

/**
 * One of the theme's variables, as it looks on the page.
 * @param {string} name
 */
function variable(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.cssText = `color: var(${name}); background-color: var(--md-default-bg-color)`;
  const { color, backgroundColor } = getComputedStyle(probe);
  probe.remove();
  const parts = painted(backgroundColor, color).map((part) => part.toString(16).padStart(2, "0"));
  return `#${parts.join("")}`;
}

/**
 * Mermaid's own theme for a scheme, whose many hues suit charts, with the site's boxes and lines.
 * @param {Scheme} scheme
 */
export function themeFor(scheme) {
  const uses = {
    "--cd-tint": ["mainBkg", "nodeBkg", "actorBkg", "labelBoxBkgColor", "stateBkg"],
    "--md-typeset-a-color": ["nodeBorder", "actorBorder", "labelBoxBorderColor", "stateBorder"],
    "--md-default-fg-color--lighter": ["clusterBorder", "actorLineColor"],
    "--md-code-bg-color": ["clusterBkg"],
    "--md-default-bg-color": ["background", "edgeLabelBackground"],
  };
  const entries = Object.entries(uses).flatMap(([name, keys]) => {
    const colour = variable(name);
    return keys.map((key) => [key, colour]);
  });
  const themeVariables = Object.fromEntries(entries);
  if (scheme === "light") return { theme: "default", themeVariables };
  return { theme: "dark", themeVariables: { ...themeVariables, ...darkSeries(), noteTextColor: "#fff" } };
}

/** Fills for slices and sections. Those of Mermaid's dark theme start with two that are nearly black. */
function darkSeries() {
  const entries = Array.from({ length: 12 }, (_, at) => {
    const fill = `hsl(${(215 + at * 150) % 360}, 45%, 30%)`;
    return [[`pie${at + 1}`, fill], [`cScale${at}`, fill]];
  });
  return { ...Object.fromEntries(entries.flat()), pieOpacity: "1" };
}

/**
 * The scheme that a diagram is made for, if its directive or front matter names a theme, or if it
 * is of a kind that Mermaid draws in fixed colours.
 * @param {string} text
 * @returns {Scheme | undefined}
 */
export function ownScheme(text) {
  const settings = text.match(/^---[^]*?^---|%%\{[^]*?\}%%/gm)?.join("\n") ?? "";
  if (/theme["']?\s*:\s*["']?[\w-]*dark|darkMode["']?\s*:\s*["']?true/.test(settings)) return "dark";
  return /theme(Variables)?["']?\s*:/.test(settings) || /^\s*C4[A-Z]\w+\s*$/m.test(text) ? "light" : undefined;
}

/** @param {number[]} colour */
function luminance(colour) {
  const [red, green, blue] = colour
    .map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * The scheme that a drawing is made for, to judge by the colour of its text.
 * @param {Element} svg
 * @returns {Scheme}
 */
export function schemeOf(svg) {
  return luminance(painted(getComputedStyle(svg).fill)) > 0.18 ? "dark" : "light";
}

/**
 * An author who fills a box has one scheme in mind. Where its label cannot be read in the other,
 * the label becomes black or white.
 * @param {HTMLElement} box
 */
export function keepLabelsLegible(box) {
  const paper = box.dataset.paper === "dark" ? "#14181f" : "#fff";
  /** @type {[HTMLElement | SVGElement, string][]} */
  const changes = [];
  for (const node of box.querySelectorAll(".node, .cluster")) {
    const shapes = [...node.querySelectorAll("rect, polygon, circle, ellipse, path")];
    const fill = shapes.map((shape) => getComputedStyle(shape).fill).find((fill) => fill !== "none");
    if (!fill || fill.startsWith("url")) continue;
    const ground = luminance(painted(paper, fill)) + 0.05;
    for (const label of node.querySelectorAll("foreignObject :is(span, p, a), text")) {
      if (!(label instanceof HTMLElement || label instanceof SVGElement)) continue;
      const ink = luminance(painted(getComputedStyle(label)[inkOf(label)])) + 0.05;
      const contrast = Math.max(ink / ground, ground / ink);
      if (contrast < 4.5) changes.push([label, ground / 0.05 > 1.05 / ground ? "#000" : "#fff"]);
    }
  }
  for (const [label, colour] of changes) label.style.setProperty(inkOf(label), colour, "important");
}

/** @param {Element} label */
function inkOf(label) {
  return label instanceof SVGElement ? "fill" : "color";
}
