// Has the service worker keep the pages that can be read with no signal, and says when one of those copies is shown.

import { Failure, request, words } from "./page.js";

const { offline = "", kept } = document.body.dataset;

/** The worker keeps what passes through it, so asking for the pages is enough. */
async function refresh() {
  if (!navigator.serviceWorker.controller) return;
  try {
    await Promise.all(offline.split(" ").map((path) => request(path)));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

// Browsers have service workers only on HTTPS and on localhost.
if (offline && "serviceWorker" in navigator) {
  navigator.serviceWorker.register("/worker.js");
  navigator.serviceWorker.addEventListener("controllerchange", refresh);
  // A page that was still loading when the worker started, or was reloaded past it, has to ask to be served by it.
  navigator.serviceWorker.ready.then(({ active }) => navigator.serviceWorker.controller || active?.postMessage("claim"));
  document.addEventListener("kaopu:sent", refresh);
  refresh();
}

// The notice goes with the first redraw that reaches the server.
if (kept) {
  const time = new Date(Number(kept)).toLocaleString(document.documentElement.lang, { weekday: "short", hour: "numeric", minute: "2-digit" });
  const notice = Object.assign(document.createElement("p"), {
    id: "kept",
    className: "notice warn",
    textContent: words.kept.replace("{time}", time),
  });
  document.querySelector("main > header")?.after(notice);
}
