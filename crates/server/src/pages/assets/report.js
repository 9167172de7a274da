// Reaches into the frame of a report: keeps a figure's evidence on the screen, and puts an editor where each part of
// the wording stands. An editor only mirrors the part's field in the review form.

import { all, fieldsOf } from "./dom.js";
import { isChanged } from "./drafts.js";

/**
 * What Markdown, links and marks leave alone.
 * @param {string} text
 */
const letters = (text) =>
  text.replace(/〔⚠[^〕]*〕|⟦⚠[^⟧]*⟧|^\s*\d+[.)]\s/g, "").replace(/[^\p{L}\p{N}]/gu, "");

/** @param {HTMLElement} part */
function linesOf(part) {
  const words = fieldsOf(part)[0].defaultValue;
  /** @type {string[]} */
  const texts = [];
  if ("json" in part.dataset) JSON.parse(words, (_, value) => (typeof value === "string" && texts.push(value), value));
  else texts.push(words);
  return texts.flatMap((text) => text.split("\n")).map(letters).filter(Boolean);
}

/**
 * The blocks that hold a part's lines. A few letters may stand anywhere, so those must be a block of their own.
 * @param {string[]} lines
 * @param {{block: HTMLElement, text: string}[]} blocks
 */
function blocksOf(lines, blocks) {
  const whole = lines.join("");
  const starts = blocks.map((_, at) => at).filter((at) => blocks[at].text.includes(lines[0]));
  const runs = starts.map((start) => {
    let [end, rest] = [start, whole];
    for (; blocks[end] && rest.startsWith(blocks[end].text); end++) rest = rest.slice(blocks[end].text.length);
    return { found: blocks.slice(start, Math.max(end, start + 1)).map(({ block }) => block), isWhole: !rest };
  });
  return runs.find(({ isWhole }) => isWhole) ?? (lines[0]?.length >= 12 && runs.length === 1 ? runs[0] : undefined);
}

/**
 * @param {HTMLElement} part
 * @param {HTMLElement[]} blocks Those that the editor stands in for while it is open.
 * @param {Document} report
 */
function editorOf(part, blocks, report) {
  const editor = Object.assign(report.createElement("details"), { className: "edit" });
  const summary = editor.appendChild(report.createElement("summary"));
  const { edit, changed } = document.getElementById("parts")?.dataset ?? {};
  Object.assign(summary, { textContent: edit, ariaLabel: `${edit} ${part.dataset.name}` }).dataset.changed = changed;
  editor.append(report.importNode(/** @type {Element} */ (part.querySelector(".editor")), true));
  const fields = fieldsOf(part);
  const mirror = () => {
    fieldsOf(editor).forEach((copy, at) => copy.value !== fields[at].value && (copy.value = fields[at].value));
    editor.classList.toggle("changed", fields.some(isChanged));
  };
  fieldsOf(editor).forEach((copy, at) =>
    copy.addEventListener("input", () => {
      fields[at].value = copy.value;
      fields[at].dispatchEvent(new Event("input", { bubbles: true }));
    }),
  );
  part.addEventListener("input", mirror);
  editor.addEventListener("toggle", () => blocks.forEach((block) => (block.hidden = editor.open)));
  mirror();
  editor.open = fields.some(isChanged);
  return editor;
}

/** @param {HTMLIFrameElement} frame */
export function furnish(frame) {
  const report = frame.contentDocument;
  const main = report?.querySelector("main");
  if (!report || !main || report.readyState === "loading" || main.dataset.furnished) return;
  main.dataset.furnished = "true";
  // The evidence opens at the foot of the frame, which must be on the screen and must not cover the figure.
  report.addEventListener("click", ({ target }) => {
    const figure = /** @type {Element} */ (target).closest("main a[href^='#']");
    const covered = (figure?.getBoundingClientRect().bottom ?? 0) - frame.clientHeight * 0.6;
    if (covered > 0) frame.contentWindow?.scrollBy(0, covered);
    if (figure) frame.scrollIntoView({ block: "nearest" });
  });
  const leaves = all(main, "p, li, td, th, h2, h3, h4, h5").filter((block) => !block.querySelector("p, li"));
  const blocks = leaves.map((block) => ({ block, text: letters(block.textContent ?? "") })).filter(({ text }) => text);
  const parts = all(document, ".part").map((part) => ({ part, lines: linesOf(part) }));
  for (const { part, lines } of parts) {
    // Of two parts with the same words, nothing tells which stands where.
    const isAlone = parts.filter((other) => other.lines.join("") === lines.join("")).length === 1;
    const place = lines.length && isAlone ? blocksOf(lines, blocks) : undefined;
    if (!place) continue;
    const [first] = place.found;
    if (first.matches("li, td, th")) first.prepend(editorOf(part, [], report));
    else first.before(editorOf(part, place.isWhole ? place.found : [], report));
  }
}

/** Marks the parts that have been edited, in the review form's own list. */
export function markChanges() {
  for (const part of all(document, ".part, #parts")) {
    const summary = /** @type {HTMLElement} */ (part.firstElementChild);
    summary.dataset.changed = document.getElementById("parts")?.dataset.changed;
    part.classList.toggle("changed", fieldsOf(part).some(isChanged));
  }
}
