// Each page works as plain links and forms. This script fetches them in place, so that the
// scroll position, the focus and what is unfolded stay, and fetches the page again when it is out of date.
"use strict";

const page = () => document.getElementById("page");
const folded = new Map(); // it outlives a claim that is absent while it is checked again
let announced = 0, fetching = 0, latest = 0;

const foldsOf = root => {
  const counts = new Map();
  return new Map([...root.querySelectorAll("details")].map(details => {
    const owner = details.closest("[id]").id;
    counts.set(owner, (counts.get(owner) ?? 0) + 1);
    return [owner + " " + counts.get(owner), details];
  }));
};

async function show(address, options, moving) {
  const number = ++latest;
  fetching++;
  try {
    const response = await fetch(address, options);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("page");
    if (number !== latest || !fresh) return;
    const elsewhere = new URL(response.url).pathname !== location.pathname, focused = document.activeElement.id;
    if (moving && response.url !== location.href) history.pushState(null, "", response.url);
    if (!moving) {
      for (const [key, details] of foldsOf(page())) folded.set(key, details.open);
      for (const [key, details] of foldsOf(fresh)) details.open = folded.get(key) ?? details.open;
      for (const field of page().querySelectorAll("input[id], select[id], textarea[id]")) {
        const same = fresh.querySelector("#" + CSS.escape(field.id));
        if (same) same.value = field.value;
      }
    }
    if (!moving && fresh.querySelector(".busy")) fresh.style.minHeight = page().offsetHeight + "px";
    page().replaceWith(fresh);
    if (elsewhere) scrollTo(0, 0);
    const next = selector => moving ? fresh.querySelector(selector) : null;
    (next("#choice-0") ?? document.getElementById(focused) ?? next(".goal .part"))?.focus({preventScroll: !moving});
  } catch {
    document.getElementById("gone").hidden = false;
    announced = 0;
  } finally {
    fetching--;
    refresh();
  }
}

function refresh() {
  if (fetching === 0 && announced > Number(page().dataset.version)) {
    announced = 0;
    show(location.href);
  }
}

function follow(event) {
  const link = event.target.closest("[data-href], a[href]:not([download], [href^='#'])");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    show(link.dataset.href ?? link.href, {}, true);
  }
}

addEventListener("click", follow);
addEventListener("keydown", event => event.key === "Enter" && event.target.dataset.href && follow(event));
addEventListener("popstate", () => show(location.href));
addEventListener("submit", event => {
  event.preventDefault();
  // A field that is named `action` hides the property of that name.
  const action = event.target.getAttribute("action"), fields = new URLSearchParams(new FormData(event.target, event.submitter));
  if (event.target.getAttribute("method") === "post") show(action, {method: "POST", body: fields}, true);
  else show(action + "?" + fields, {}, true);
});

const changes = new EventSource("changes");
changes.onerror = () => document.getElementById("gone").hidden = false;
changes.onmessage = event => {
  document.getElementById("gone").hidden = true;
  announced = Number(event.data);
  refresh();
};
