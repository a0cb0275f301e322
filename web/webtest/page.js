// Evaluated in the page under test. It is an object of the helpers that Browser calls.
({
  /**
   * Returns the last visible match that has the text, looking only in an open dialog if there is one.
   * @param {string} selector
   * @param {string} text
   */
  find(selector, text) {
    const dialog = [...document.querySelectorAll("dialog:modal")].at(-1);
    const shown = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility() && this.words(e).includes(text));
    return shown.findLast((e) => dialog?.contains(e)) ?? shown.at(-1);
  },

  /** @param {Element} e */
  words(e) {
    return (e instanceof HTMLElement ? e.innerText : e.textContent) || e.getAttribute("aria-label") || "";
  },

  /**
   * Returns where to click a match, once nothing covers it and its form is idle.
   * @param {string} selector
   * @param {string} text
   */
  aim(selector, text) {
    const element = this.find(selector, text);
    if (!element || document.readyState !== "complete" || element.closest("form[aria-busy]")) return null;
    if (element.closest("dialog")?.getAnimations().length) return null;
    element.scrollIntoView({ block: "nearest" });
    const box = element.getClientRects()[0];
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    return element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
  },

  /**
   * Aims, and has the next click do nothing unless it hits. Until one does, window.clickMissed is true.
   * @param {string} selector
   * @param {string} text
   */
  guardedAim(selector, text) {
    const at = this.aim(selector, text);
    const aimed = this.find(selector, text);
    if (!at) return null;
    const state = /** @type {Window & {clickMissed?: boolean, clickGuard?: AbortController}} */ (window);
    state.clickGuard?.abort();
    state.clickGuard = new AbortController();
    state.clickMissed = true;
    /** @param {MouseEvent} event */
    const guard = (event) => {
      state.clickMissed = !aimed?.contains(/** @type {Node} */ (event.target));
      if (!state.clickMissed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("click", guard, { capture: true, once: true, signal: state.clickGuard.signal });
    return at;
  },

  /**
   * Selects a text field's content for typing over, or else sets the control and returns "set".
   * @param {string} selector
   * @param {string} value
   */
  prepare(selector, value) {
    const field = /** @type {HTMLInputElement | undefined} */ (this.find(selector, ""));
    if (!field || document.readyState !== "complete") return "";
    field.focus();
    if (value && ["text", "textarea", "search", "number", "email", "url"].includes(field.type)) {
      field.select();
      return "selected";
    }
    field.value = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return "set";
  },

  /** Lists what is wrong with the page for someone on a small screen or with a screen reader. */
  faults() {
    const { scrollWidth, clientWidth } = document.documentElement;
    const found = scrollWidth > clientWidth ? [`the page is ${scrollWidth - clientWidth}px too wide`] : [];
    for (const e of document.querySelectorAll("a[href], button, input:not([type=hidden]), select, textarea")) {
      const { labels } = /** @type {HTMLInputElement} */ (e);
      const named = e.getAttribute("aria-label") || e.getAttribute("title") || labels?.length || (e.matches("a, button") && e.textContent?.trim());
      if (!named) found.push(`no name: ${e.outerHTML.slice(0, 120)}`);
    }
    const ids = [...document.querySelectorAll("[id]:not(marker)")].map((e) => e.getAttribute("id"));
    return [...found, ...ids.filter((id, i) => ids.indexOf(id) !== i).map((id) => `repeated id: ${id}`)];
  },
});
