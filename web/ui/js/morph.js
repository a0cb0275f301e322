// Updates live elements to match freshly drawn ones, so that focus, scroll, typed
// text and open panels survive. Two attributes, set by scripts or templates, opt out:
// data-keep stays though the fresh page lacks it, and data-settled is left as it is.

/**
 * @param {string} html
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Says what a form acts on.
 * @param {Element} form
 */
function subject(form) {
  const hidden = [...form.querySelectorAll("input[type=hidden]")].map((input) => input.getAttribute("value"));
  return JSON.stringify([form.getAttribute("data-action"), form.getAttribute("data-tool"), form.getAttribute("data-post"), hidden]);
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element && node.getAttribute("id")) || "";

/** @param {Node} node */
const kept = (node) => node instanceof Element && node.hasAttribute("data-keep");

/**
 * @param {Element} live
 * @param {Element} fresh
 */
export function morph(live, fresh) {
  const other = live instanceof HTMLFormElement && subject(live) !== subject(fresh);
  if (live.hasAttribute("data-settled") && !other) return;
  for (const name of live.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") live.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (live.getAttribute(name) !== value && name !== "open") live.setAttribute(name, value);
  }
  morphChildren(live, fresh);
  if (other && !live.hasAttribute("data-ask")) HTMLFormElement.prototype.reset.call(live);
}

/**
 * @param {Element} live
 * @param {ParentNode} fresh
 */
function morphChildren(live, fresh) {
  const nodes = [...fresh.childNodes];
  const wanted = new Set(nodes.map(idOf));
  const named = new Map([...live.children].map((child) => [idOf(child), child]));
  /** @param {Node} node */
  const passed = (node) => (idOf(node) ? !wanted.has(idOf(node)) : kept(node));
  let cursor = live.firstChild;
  for (const node of nodes) {
    while (cursor && passed(cursor)) cursor = discard(cursor);
    const match = idOf(node) ? named.get(idOf(node)) : cursor && !idOf(cursor) ? cursor : undefined;
    named.delete(idOf(node));
    if (match?.nodeName !== node.nodeName) {
      live.insertBefore(node, cursor);
      continue;
    }
    if (match === cursor) cursor = cursor.nextSibling;
    else live.insertBefore(match, cursor);
    if (match instanceof Element) morph(match, /** @type {Element} */ (node));
    else if (match.nodeValue !== node.nodeValue) match.nodeValue = node.nodeValue;
  }
  while (cursor) cursor = discard(cursor);
}

/**
 * Removes a node, unless it is to be kept, and returns the next.
 * @param {ChildNode} node
 */
function discard(node) {
  const next = node.nextSibling;
  if (!kept(node)) node.remove();
  return next;
}
