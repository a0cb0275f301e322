// What every script shares: requests, redrawing, toasts and dialogs.

import { morph, parse } from "./morph.js";

/** @type {Record<string, string>} */
export const words = JSON.parse(document.body.dataset.words ?? "{}");

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Handles an event on any element that matches, now or later.
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[K]) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, async (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    try {
      if (element instanceof HTMLElement) await handle(element, event);
    } catch (error) {
      complain(error);
    }
  });
}

/** A Failure has a message for the reader. Its status is 0 if no answer came. */
export class Failure extends Error {
  /**
   * @param {number} status
   * @param {string} [body] An RFC 9457 problem.
   */
  constructor(status, body) {
    /** @type {{detail?: string, code?: string}} */
    let problem = {};
    try {
      problem = JSON.parse(body ?? "") ?? {};
    } catch {
      // A proxy answered, or nobody did.
    }
    super(status === 401 ? words.signedOut : (problem.detail ?? words.offline));
    this.status = status;
    this.code = problem.code ?? "";
  }
}

/**
 * The header that names the person and household that this page shows. It is fixed for the page's life,
 * and the server refuses a request once another window has moved the browser elsewhere.
 */
export const shown = { "Kaopu-Shown": document.body.dataset.shown ?? "" };

/**
 * Returns the body of a successful answer.
 * @param {string} path
 * @param {{method?: string, body?: URLSearchParams | FormData, headers?: Record<string, string>}} [options]
 */
export async function request(path, options = {}) {
  let response, body;
  try {
    response = await fetch(path, { ...options, cache: "no-store", headers: { Accept: "application/json", ...shown, ...options.headers } });
    body = await response.text();
  } catch {
    throw new Failure(0);
  }
  if (!response.ok) throw new Failure(response.status, body);
  if (response.redirected) throw new Failure(401);
  return body;
}

/**
 * @param {string} path
 * @returns {Promise<HTMLElement>}
 */
async function fetchPage(path) {
  const page = new DOMParser().parseFromString(await request(path), "text/html");
  return /** @type {HTMLElement} */ (page.getElementById("app"));
}

/** @type {WeakMap<Element, number>} */
const redraws = new WeakMap();

/**
 * Draws again an element that names its source in data-src, or else the whole page.
 * Of overlapping redraws, the last one asked for counts.
 * @param {Element | null} [element]
 */
export async function redraw(element) {
  const target = element ?? part("app");
  const turn = (redraws.get(target) ?? 0) + 1;
  redraws.set(target, turn);
  const source = target.getAttribute("data-src");
  const fresh = source ? parse(await request(source, { headers: { "Kaopu-Part": "sheet" } })).firstElementChild : await fetchPage(location.href);
  if (fresh && redraws.get(target) === turn) update(() => morph(target, fresh));
}

/**
 * Makes a change to the page, between the events "kaopu:drawing" and "kaopu:drawn".
 * @param {() => void} change
 */
export function update(change) {
  document.dispatchEvent(new Event("kaopu:drawing"));
  change();
  document.dispatchEvent(new Event("kaopu:drawn"));
}

let toastTimer = 0;

/**
 * @param {string} text
 * @param {"" | "bad"} [tone]
 */
export function toast(text, tone = "") {
  const element = part("toast");
  element.togglePopover(false);
  if (!text) return;
  element.className = tone;
  element.togglePopover(true);
  element.textContent = part("status").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), 2200 + 50 * text.length);
}

/** Returns what has been typed on the page and not yet saved, without any key or password. */
function typedText() {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("textarea, input"));
  return [...fields]
    .filter(({ type, value, defaultValue }) => ["textarea", "text", "url"].includes(type) && value.trim() && value !== defaultValue)
    .map(({ value }) => value)
    .join("\n\n");
}

/**
 * Shows text that was typed for another household. It is not put back in its form, which now writes to this one.
 * @param {string} typed
 */
function showTyped(typed) {
  const label = Object.assign(document.createElement("label"), { className: "stack", textContent: words.typed });
  label.append(Object.assign(document.createElement("textarea"), { defaultValue: typed, readOnly: true, rows: 6 }));
  const content = new DocumentFragment();
  content.append(label);
  showSheet(content);
}

/**
 * Loads the page for whoever the browser is now signed in as, or their home page if they have no such page.
 * @param {string} message A toast for the new page.
 */
async function reopen(message) {
  sessionStorage.setItem("toast", message);
  sessionStorage.setItem("typed", typedText());
  const exists = await fetch(location.href, { cache: "no-store" }).then(
    ({ ok }) => ok,
    () => true,
  );
  if (exists) location.reload();
  else location.assign("/");
}

/** @param {unknown} error */
function complain(error) {
  if (!(error instanceof Failure)) throw error;
  if (error.code === "switched") reopen(error.message);
  else toast(error.message, "bad");
}

/** @param {DocumentFragment} content */
export function showSheet(content) {
  update(() => {
    part("sheet-body").replaceChildren(content);
    const sheet = /** @type {HTMLDialogElement} */ (part("sheet"));
    if (!sheet.open) sheet.showModal();
    sheet.scrollTop = 0;
    sheet.querySelector("mark")?.scrollIntoView({ block: "center" });
  });
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export function confirmed(question) {
  const dialog = /** @type {HTMLDialogElement} */ (part("confirm"));
  part("confirm-question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/**
 * Redraws quietly. What is shown stays if the server cannot be reached, and goes if it is no longer the reader's.
 * @param {Element | null} [element]
 */
export function catchUp(element) {
  return redraw(element).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    if (error.code === "switched") reopen("");
    else if ([401, 403, 404].includes(error.status)) location.reload();
  });
}

let pollTimer = 0;

function poll() {
  const polled = [...document.querySelectorAll("[data-poll]")];
  if (pollTimer || polled.length === 0) return;
  const wait = Math.min(...polled.map((element) => Number(element.getAttribute("data-poll"))));
  pollTimer = setTimeout(async () => {
    if (!document.hidden) await Promise.all([...new Set(polled.map((element) => element.closest("[data-src]")))].map(catchUp));
    pollTimer = 0;
    poll();
  }, wait);
}

document.addEventListener("kaopu:drawn", poll);
poll();

// Another tab, device or member may have changed things meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
addEventListener("kaopu:zone", () => catchUp());
addEventListener("online", () => catchUp());

const typedBefore = sessionStorage.getItem("typed");
if (typedBefore) showTyped(typedBefore);
sessionStorage.removeItem("typed");
toast(sessionStorage.getItem("toast") ?? "");
sessionStorage.removeItem("toast");
