// The pages work without this script. It adds keys, live parts, and errors beside their forms.
"use strict";

const keysSwitch = document.getElementById("keys");
let leaving = false; // a second key press must not judge an item that nobody has seen
const shownAt = performance.now();
const READING_TIME = 350; // ms; an answer that comes sooner was meant for the item before

// A page that the browser kept for its Back button may be out of date, or its reader signed out.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

function keyOf(event) {
  if (/^[a-z0-9]$/i.test(event.key)) {
    return event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  }
  // On a Cyrillic or French keyboard, go by where the key is.
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1] ?? "";
  return event.shiftKey ? place : place.toLowerCase();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = document.querySelector(`[data-key="${keyOf(event)}"]`);
  if (control && !leaving && localStorage.keys !== "off") {
    event.preventDefault();
    control.click();
    if (control.href) leaving = true;
  }
});

if (keysSwitch) {
  keysSwitch.checked = localStorage.keys !== "off";
  keysSwitch.addEventListener("change", () => (localStorage.keys = keysSwitch.checked ? "on" : "off"));
}

async function sendInline(form, button) {
  const body = new FormData(form, button);
  const label = [...button.childNodes];
  if (button.dataset.busy) button.textContent = button.dataset.busy;
  let problem = "The server cannot be reached.";
  try {
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body });
    if (reply.ok) return location.assign(reply.url);
    problem = `The server answered ${reply.status}.`;
    problem = (await reply.json()).detail;
  } catch {
    // `problem` says how far the request came.
  } finally {
    button.replaceChildren(...label);
  }
  form.querySelector("[role=alert]").textContent = problem;
  leaving = false;
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if ("slow" in form.dataset) form.querySelector("[data-busy]").textContent = button?.dataset.busy ?? "Working…";
  // A field named method would hide the property.
  if (form.getAttribute("method") !== "post") return;
  if (form.getAttribute("id") === "verdict" && performance.now() - shownAt < READING_TIME) return event.preventDefault();
  if (leaving || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return event.preventDefault();
  leaving = true;
  if ("inline" in form.dataset) {
    event.preventDefault();
    sendInline(form, button);
  }
});

// Choosing with the mouse applies a filter at once. Arrow keys also fire `change`, and must not.
for (const form of document.querySelectorAll("[data-instant]")) {
  let pointed = false;
  form.addEventListener("pointerdown", () => (pointed = true));
  form.addEventListener("keydown", () => (pointed = false));
  form.addEventListener("change", (event) => pointed && event.target.matches("select") && form.requestSubmit());
}

for (const form of document.querySelectorAll("[data-preview]")) {
  let timer, request;
  async function preview() {
    request?.abort();
    request = new AbortController();
    const options = { method: "POST", body: new FormData(form), signal: request.signal };
    const part = document.getElementById("preview");
    try {
      const reply = await fetch(form.dataset.preview, options);
      if (reply.ok) part.innerHTML = await reply.text();
      else part.textContent = (await reply.json()).detail;
    } catch {
      if (!options.signal.aborted) part.textContent = "The list cannot be shown, since the server does not answer.";
    }
  }
  form.addEventListener("input", ({ target }) => {
    if (!["text", "file", "kind", "encoding"].includes(target.name)) return;
    if (target.name === "text") form.elements.file.value = "";
    clearTimeout(timer);
    timer = setTimeout(preview, 200);
  });
}

// The server answers with the part's new HTML, 204 if nothing is new, or 205 to load the page again.
async function poll(id) {
  const part = document.getElementById(id);
  if (!part.dataset.poll) return;
  await new Promise((done) => setTimeout(done, 1000 * part.dataset.seconds));
  const reply = document.hidden ? null : await fetch(part.dataset.poll).catch(() => null);
  if (!document.hidden) document.getElementById("offline").hidden = reply !== null && reply.status < 500;
  // Loading again also shows that the run is gone, or that its reader has signed out.
  if ([205, 401, 404].includes(reply?.status) && !leaving && !document.activeElement.matches("input, select")) {
    return location.reload();
  }
  if (reply?.status === 200) {
    const html = await reply.text();
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    part.outerHTML = html;
    showLocalTimes(document.getElementById(id));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  poll(id);
}

showLocalTimes(document);
for (const part of document.querySelectorAll("[data-poll]")) poll(part.id);
