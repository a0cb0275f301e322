// Drops the second press of a double click, a double tap or a repeated Enter. By the time that it arrives, the first
// may have put something else in its place: the next row's button, a dialog's backdrop, or another page.

const acting = "button:not([data-step]), a[href], input[type=submit], form[data-auto] :is(label, input[type=checkbox], input[type=radio])";

/** The last press on something that acts. A page starts with one, since a double click may have opened it. */
let press = { at: 0, x: Number.NaN, y: Number.NaN, acted: true };
let touching = false;
let dropping = false;

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * A browser counts a mouse's clicks in event.detail, but not every phone counts taps.
 * @param {MouseEvent} event
 */
function repeats({ detail, timeStamp, clientX, clientY }) {
  const elapsed = timeStamp - press.at;
  const tappedAgain = touching && elapsed < 500 && Math.hypot(clientX - press.x, clientY - press.y) < 24;
  return press.acted && ((detail > 1 && elapsed < 1000) || tappedAgain);
}

let enteredAt = Number.NEGATIVE_INFINITY;

const forgetEnter = () => {
  enteredAt = Number.NEGATIVE_INFINITY;
};

addEventListener("input", forgetEnter, true);

addEventListener(
  "pointerdown",
  ({ pointerType }) => {
    touching = pointerType === "touch";
    forgetEnter();
  },
  true,
);

addEventListener(
  "mousedown",
  (event) => {
    dropping = repeats(event);
    if (dropping) return drop(event);
    const acted = event.target instanceof Element && event.target.closest(acting) !== null;
    press = { at: event.timeStamp, x: event.clientX, y: event.clientY, acted };
  },
  true,
);

// A click that a key or a script makes has no detail.
addEventListener("click", (event) => dropping && event.detail > 0 && drop(event), true);

addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target instanceof HTMLTextAreaElement) return forgetEnter();
    if (event.repeat || event.timeStamp - enteredAt < 500) drop(event);
    else enteredAt = event.timeStamp;
  },
  true,
);
