// The service worker. It keeps the pages that the server marks with Kaopu-Keep, to show when there is no signal.
// They belong to one reader, and go as soon as the browser signs out or is answered as anyone else.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** How long a weak signal is waited for, in milliseconds, before a kept page is shown. */
const patience = 4000;

/** Counts the times that the pages were forgotten, so that an answer which was already on its way is not kept. */
let forgotten = 0;

/** Pages are kept one at a time, so that an older copy cannot overwrite a newer one. */
let keeping = Promise.resolve();

function forget() {
  forgotten++;
  return caches.delete("pages");
}

/**
 * Forgets the kept pages unless they are this reader's. A sign-in screen has no reader.
 * @param {string | null} reader
 */
async function forgetOthers(reader) {
  const kept = await (await caches.open("pages")).matchAll();
  if (!reader || kept.some((page) => page.headers.get("Kaopu-Reader") !== reader)) await forget();
}

/**
 * Keeps a page with its styles and scripts, which are the same for every reader.
 * @param {Response} response
 * @param {number} asked The value of forgotten when the page was asked for.
 */
async function keep(response, asked) {
  const html = await response.text();
  const needed = [...new Set(html.split("</head>")[0].match(/\/assets\/[^"]+/g))].map((path) => new URL(path, response.url).href);
  const assets = await caches.open("assets");
  const held = (await assets.keys()).map((request) => request.url);
  await assets.addAll(needed.filter((url) => !held.includes(url)));
  await Promise.all(held.filter((url) => !needed.includes(url)).map((url) => assets.delete(url)));
  const pages = await caches.open("pages");
  const copy = new Response(html.replace("<body ", `<body data-kept="${Date.now()}" `), { headers: response.headers });
  if (asked === forgotten) await pages.put(new URL(response.url).pathname, copy);
}

/**
 * Fetches from the server, and learns from the answer who is signed in.
 * @param {FetchEvent} event
 */
async function fetchAndLearn(event) {
  const asked = forgotten;
  const response = await fetch(event.request);
  const reader = response.headers.get("Kaopu-Reader");
  const screen = event.request.mode === "navigate" && response.ok && response.headers.get("Content-Type")?.startsWith("text/html");
  if (reader || screen || response.redirected || [401, 403].includes(response.status)) await forgetOthers(reader);
  if (response.headers.has("Kaopu-Keep")) {
    const copy = response.clone();
    keeping = keeping.catch(() => {}).then(() => keep(copy, asked));
    event.waitUntil(keeping);
  }
  return response;
}

/**
 * Opens a page from the server if it can. With no signal, any other page leads to a kept one.
 * @param {FetchEvent} event
 */
async function openPage(event) {
  const path = new URL(event.request.url).pathname;
  const kept = () => caches.match(path, { cacheName: "pages" });
  const fresh = fetchAndLearn(event);
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(() => kept().then((page) => page && resolve(page)), patience));
  try {
    return await Promise.race([fresh, late]);
  } catch {
    const [other] = await (await caches.open("pages")).keys();
    return (await kept()) ?? (other ? Response.redirect(other.url) : Response.error());
  }
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") {
    // Only an assistant's forms are sure to leave the reader as they are. Any other may sign in, out or elsewhere.
    if (!/^\/ui\/(actions|tools|ask|drafts)\//.test(path)) event.waitUntil(forget());
  } else if (path.startsWith("/assets/")) {
    event.respondWith(caches.match(request, { cacheName: "assets" }).then((kept) => kept ?? fetch(request)));
  } else if (request.mode === "navigate") {
    event.respondWith(openPage(event));
  } else if (request.headers.has("Kaopu-Shown") && request.headers.get("Accept") === "application/json") {
    event.respondWith(fetchAndLearn(event));
  }
});
