// Lets an ordering exercise be answered by pressing its steps in turn, and sends a suggested message.

/**
 * Shows each step's place in the order that the answer field holds.
 * @param {HTMLFormElement} form
 * @param {(order: string[]) => string[]} [change] Gives a new order for the field.
 */
function arrange(form, change) {
  const field = /** @type {HTMLInputElement} */ (form.querySelector("input[name=answer]"));
  /** @type {string[]} */
  let order = field.value.toUpperCase().match(/[A-H]/g) ?? [];
  if (change) {
    order = change(order);
    field.value = order.join(" → ");
  }
  for (const step of form.querySelectorAll(".study-step")) {
    const place = order.indexOf(step.getAttribute("data-letter") ?? "") + 1;
    step.setAttribute("aria-pressed", String(place > 0));
    step.setAttribute("data-place", String(place));
  }
}

document.addEventListener("click", ({ target }) => {
  const step = target instanceof Element ? target.closest(".study-step") : null;
  const form = step?.closest("form");
  const letter = step?.getAttribute("data-letter") ?? "";
  if (form) arrange(form, (order) => (order.includes(letter) ? order.filter((other) => other !== letter) : [...order, letter]));
});

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element ? target.closest("form") : null;
  if (form?.querySelector(".study-step")) arrange(form);
});

document.addEventListener("click", ({ target }) => {
  const suggestion = target instanceof Element ? target.closest(".study-suggestion") : null;
  const message = document.getElementById("message");
  if (!(suggestion instanceof HTMLButtonElement && message instanceof HTMLTextAreaElement)) return;
  message.value = suggestion.value;
  message.form?.requestSubmit();
});
