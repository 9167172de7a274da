// Small parts that the other scripts share. None builds markup: whatever they show was written, and escaped, by the server.

/** @typedef {HTMLInputElement} Field A `select` or a `textarea` too. */

const NAME = "lockgate_name";

/** The holder of the token that this page was written for. */
export const READER = document.querySelector("main")?.dataset.shownTo ?? "";

/** With these the server answers in the page's language, and only if its reader is still the one who is signed in. */
export const headers = () => ({ "Accept-Language": document.documentElement.lang, "Lockgate-Shown-To": encodeURIComponent(READER) });

/** @param {string} html */
export const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @param {ParentNode} parent */
export const fieldsOf = (parent) => /** @type {Field[]} */ (all(parent, "input[name], select[name], textarea[name]"));

/**
 * A copy of one of the page's templates, with `words` in its blank.
 * @param {string} id
 */
export function saying(id, words = "") {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  const copy = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
  copy.querySelector("b")?.append(words);
  return copy;
}

/**
 * Puts times in the reader's zone, and the reader's name in the fields for it.
 * @param {ParentNode} parent
 */
export function personalise(parent) {
  for (const time of /** @type {HTMLTimeElement[]} */ (all(parent, "time"))) {
    const at = new Date(time.dateTime);
    const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
    time.textContent = `${at.getFullYear()}-${two(at.getMonth() + 1)}-${two(at.getDate())} ${two(at.getHours())}:${two(at.getMinutes())}`;
    time.title = at.toString();
  }
  for (const field of fieldsOf(parent)) if (field.name === "by") field.value ||= localStorage.getItem(NAME) ?? "";
}

/** @param {string} name */
export const rememberName = (name) => localStorage.setItem(NAME, name);
