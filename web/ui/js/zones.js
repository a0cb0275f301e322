// Tells the server the browser's time zone, which applies unless the account has one, and offers zones in settings.

const own = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (own && !document.cookie.split("; ").includes(`tz=${own}`)) {
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore is missing on a plain HTTP address.
  document.cookie = `tz=${own}; path=/; max-age=31536000; samesite=lax`;
  addEventListener("load", () => dispatchEvent(new Event("kaopu:zone"))); // The page was drawn for another zone.
}

document.getElementById("zones")?.append(...[...new Set([own, ...Intl.supportedValuesOf("timeZone")])].map((zone) => new Option(zone)));
