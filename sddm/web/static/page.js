// The server renders every screen. This shows progress while it works, and then puts its answer
// in place without losing the reader's focus, or a study that is under way on another screen.
"use strict";

const byId = (id) => document.getElementById(id);
const left = new Map(); // by its name, each screen as it was left
const GONE = "sddm does not answer. If its window was closed, start it again, and then try once more.";
let running = null; // what the Stop button aborts
let shown = location.pathname + location.search;
let courses = Promise.resolve(); // they come one at a time, so that a click need not wait for all

function complain(message) {
  byId("trouble").hidden = !message;
  byId("trouble").firstChild.textContent = message;
}

// The response and its body, or null if the work was stopped or the server has gone.
async function work(url, options = {}) {
  running?.abort();
  const own = (running = new AbortController());
  const [job, box] = [crypto.randomUUID(), byId("working")];
  const bar = box.querySelector("progress");
  complain("");
  document.body.setAttribute("aria-busy", "true");
  const timer = setInterval(async () => {
    const state = await fetch(`/progress/${job}`).then((r) => r.json(), () => null);
    if (running !== own) return;
    box.hidden = false;
    const doing = state ? state.doing[0].toUpperCase() + state.doing.slice(1) : "Working";
    byId("doing").textContent = state ? `${doing}: ${state.done} of ${state.total}` : `${doing}…`;
    if (state) bar.value = state.done / state.total;
    else bar.removeAttribute("value");
  }, 400);
  try {
    const response = await fetch(url, { ...options, signal: own.signal, headers: { "X-Job": job } });
    return { response, body: await response.blob() };
  } catch {
    if (!own.signal.aborted) complain(GONE);
    return null;
  } finally {
    clearInterval(timer);
    if (running === own) {
      running = null;
      box.hidden = true;
      document.body.removeAttribute("aria-busy");
    }
  }
}

const parsed = async (body) => new DOMParser().parseFromString(await body.text(), "text/html");
const faultOf = (page) => (page.getElementById("fault") ?? page.body).textContent.trim();

function put(screen, title, url, remember = true) {
  const old = byId("screen");
  left.set(old.dataset.screen, { screen: old, title: document.title, url: shown, top: scrollY });
  old.replaceWith(screen);
  document.title = title;
  if (remember && url !== shown) history.pushState(null, "", url);
  shown = url;
  loadCourses();
}

async function go(url, { body, show, remember } = {}) {
  const done = await work(url, body && { method: "POST", body });
  if (!done) return;
  const page = await parsed(done.body);
  const screen = page.getElementById("screen");
  if (!screen?.dataset.screen) return complain(faultOf(page));
  const [focused, from] = [document.activeElement.id, byId("screen").dataset.screen];
  const { pathname, search, hash } = new URL(url, location.href);
  const top = from === screen.dataset.screen ? scrollY : 0;
  put(screen, page.title, pathname + search, remember);
  scrollTo(0, top);
  const arrival = byId(hash.slice(1)) ?? screen.querySelector("[data-arrive]");
  const first = screen.querySelector("[autofocus]") ?? byId("main");
  (arrival ?? byId(focused) ?? first).focus({ preventScroll: true });
  if (!arrival && !byId(focused)) scrollTo(0, 0);
  reveal(arrival ?? byId(show));
  byId("said").textContent = (byId(show)?.querySelector("h3") ?? screen.querySelector("[data-said]"))?.textContent ?? "";
}

function reveal(element) {
  const top = element?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight - 160) scrollBy(0, top - innerHeight / 4);
}

function comeBack(name, remember) {
  const { screen, title, url, top } = left.get(name);
  running?.abort();
  put(screen, title, url, remember);
  scrollTo(0, top);
  byId(`to-${name}`).focus({ preventScroll: true });
}

async function fillWith(box, body) {
  const page = await parsed(body);
  box.replaceChildren(page.getElementById("part") ?? page.getElementById("fault") ?? faultOf(page));
  box.firstElementChild?.removeAttribute("id");
}

function loadCourses() {
  for (const link of document.querySelectorAll("details[open] a[data-when-shown]")) {
    const box = link.parentElement;
    box.innerHTML = '<progress aria-label="Following the sentence"></progress>';
    courses = courses
      .then(() => fetch(link.href))
      .then(async (response) => fillWith(box, await response.blob()))
      .catch(() => (box.replaceChildren(link), complain(GONE)));
  }
}

async function toggleNouns(link) {
  const box = byId(link.dataset.into);
  const opens = link.getAttribute("aria-expanded") === "false";
  const done = opens && (await work(link.href));
  if (opens && !done) return;
  for (const other of document.querySelectorAll(`[data-into="${box.id}"]`)) {
    other.setAttribute("aria-expanded", String(opens && other === link));
  }
  if (!opens) return box.replaceChildren();
  await fillWith(box, done.body);
  box.focus({ preventScroll: true });
  reveal(box);
}

function addSentence({ add, after }) {
  const lines = byId("text").value.split("\n");
  const place = lines.findIndex((line) => line.trim() === after);
  lines.splice(place < 0 ? lines.length : place + 1, 0, add);
  byId("text").value = lines.join("\n");
  byId("rate").focus({ preventScroll: true });
  byId("typing").requestSubmit();
}

async function download(url, form, button) {
  const done = await work(url, { method: "POST", body: new FormData(form) });
  if (!done) return;
  if (!done.response.ok) return complain(faultOf(await parsed(done.body)));
  const { name, notes } = JSON.parse(done.response.headers.get("X-Download"));
  const href = URL.createObjectURL(done.body);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (["get-revised", "get-scored"].includes(button.id)) delete form.dataset.unsaved;
  const list = Object.assign(document.createElement("ul"), { className: "notes" });
  for (const note of [`Downloaded ${name}.`, ...notes]) {
    list.appendChild(document.createElement("li")).textContent = note;
  }
  form.querySelector("#downloaded").replaceChildren(list);
}

function upload(input) {
  if (!input.files.length) return;
  if (input.files[0].size > input.dataset.most) complain(input.dataset.tooLarge);
  else input.form.requestSubmit();
  input.value = ""; // so that the same file can be chosen again, once it is mended
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const data = new FormData(form, submitter);
  event.preventDefault();
  if (submitter?.matches("[data-download]")) return download(url, form, submitter);
  if (form.method === "post") return go(url, { body: data });
  const text = form.querySelector("textarea");
  if (text?.value.length > text?.dataset.most) return complain(text.dataset.tooLarge);
  go(`${url}?${new URLSearchParams([...data].filter(([, value]) => value))}`, { show: form.dataset.show });
});

document.addEventListener("click", async (event) => {
  if (event.target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(event.target.previousElementSibling.textContent);
    event.target.textContent = byId("said").textContent = "Copied";
    return setTimeout(() => (event.target.textContent = "Copy"), 1500);
  }
  const link = event.target.closest('a[href^="/"]:not([download], [data-afresh])');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const { into, add, screen, show } = link.dataset;
  if (into) toggleNouns(link);
  else if (add && byId("text")) addSentence(link.dataset);
  else if (screen === "study" && link.matches("[aria-current]")) scrollTo(0, 0);
  else if (left.has(screen) && !link.matches("[aria-current]")) comeBack(screen, true);
  else go(link.getAttribute("href"), { show });
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") upload(target);
  else if (target.dataset.press) byId(target.dataset.press).click();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.id === "text") target.form.requestSubmit();
  if (key === "Escape") running ? running.abort() : complain("");
});

// A file that is dropped beside the box must not take the place of the page.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.querySelector(".drop")?.classList.toggle("over", kind === "dragover");
    if (kind !== "drop") return;
    if (!byId("table")) return complain("To check a file, drop it on the first step of Study.");
    byId("table").files = event.dataTransfer.files;
    upload(byId("table"));
  });
}

addEventListener("popstate", () => {
  const url = location.pathname + location.search;
  const name = location.pathname.slice(1);
  if (url === shown) return; // only the part after # has changed
  if (left.get(name)?.url === url && byId("screen").dataset.screen !== name) comeBack(name, false);
  else go(url, { remember: false });
});

addEventListener("beforeunload", (event) => {
  const study = byId("screen").dataset.screen === "study" ? document : left.get("study")?.screen;
  if (study?.querySelector("[data-unsaved]")) event.preventDefault();
});

document.addEventListener("toggle", loadCourses, true);
byId("working").querySelector("button").addEventListener("click", () => running?.abort());
byId("trouble").querySelector("button").addEventListener("click", () => complain(""));
loadCourses();
