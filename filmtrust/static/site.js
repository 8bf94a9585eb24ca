// Comforts only: every form works without this file.

const on = (type, handler) => document.addEventListener(type, handler);

// A row of stars or levels is one stop for Tab, and the arrow keys move within it.
function makeToolbars(root) {
  for (const toolbar of root.querySelectorAll("[role=toolbar]")) {
    const stop = toolbar.querySelector("[aria-pressed=true]") ?? toolbar.children[5];
    for (const button of toolbar.children) button.tabIndex = button === stop ? 0 : -1;
  }
}
on("htmx:load", (event) => makeToolbars(event.target));

function moveFocus(event, items, steps) {
  const at = items.indexOf(event.target);
  if (at < 0 || !(event.key in steps)) return;
  event.preventDefault();
  items[Math.min(Math.max(at + steps[event.key], 0), items.length - 1)].focus();
}

on("keydown", (event) => {
  const toolbar = event.target.closest("[role=toolbar]");
  const finder = event.target.closest(".finder");
  if (toolbar) moveFocus(event, [...toolbar.children], { ArrowLeft: -1, ArrowRight: 1, Home: -10, End: 10 });
  if (finder) moveFocus(event, [...finder.querySelectorAll("input, a")], { ArrowUp: -1, ArrowDown: 1 });
  if (event.key === "Escape") closeMenus();
});

function closeMenus(except = null) {
  for (const menu of document.querySelectorAll(".masthead details[open]")) {
    if (menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
  if (!except?.closest(".finder")) document.querySelector("#suggestions")?.replaceChildren();
}

// When the focused control is swapped away, such as a pick just rated, the stars now in its place take the focus.
const toolbars = () => [...document.querySelectorAll("[role=toolbar]")];
let place = -1;
on("htmx:beforeSwap", () => {
  const form = document.querySelector("form:has(:focus-visible)");
  place = toolbars().findIndex((toolbar) => form?.contains(toolbar));
});
on("htmx:afterSettle", () => {
  if (document.activeElement.matches(".arranging :focus")) document.activeElement.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) toolbars()[place]?.querySelector("[tabindex='0']")?.focus();
});

// A form that is on its way is not sent again. It is freed in time, in case the member stopped the page.
on("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 10000);
});

on("click", (event) => {
  closeMenus(event.target);
  // The second half of a double click would land on what replaced the button: Unfollow, or the next pick's stars.
  if (event.detail > 1 && event.target.matches("form button")) return event.preventDefault();
  const { confirm: question, copy } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (event.target.textContent = "Copied"));
  }
});

// The server's day may not be the member's.
for (const field of document.querySelectorAll("[data-today]")) {
  const now = new Date();
  field.defaultValue = new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

// Rating a film takes it off the watchlist.
on("rated", ({ detail }) => {
  const button = document.getElementById(`want-${detail.film}`);
  if (button && !detail.isWanted) Object.assign(button, { value: "on", ariaPressed: "false" });
});

// Parts that update themselves rest while the tab is hidden, and fail quietly: they will ask again.
const polls = (event) => event.detail.elt.hasAttribute("data-polls");
on("htmx:beforeRequest", (event) => polls(event) && document.hidden && event.preventDefault());

let toastTimer;
function toast(event, message) {
  if (polls(event)) return;
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 6000);
}
on("htmx:sendError", (event) => toast(event, "The site did not answer, so nothing was saved. Try again."));
on("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(event, explained ? xhr.responseText : "That did not work. Reload the page and try again.");
});
