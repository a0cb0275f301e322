// Offers the browser's time zones in settings, its own first.

const zones = document.getElementById("zones");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
zones?.append(...[...new Set([own, ...Intl.supportedValuesOf("timeZone")])].map((zone) => new Option(zone)));
