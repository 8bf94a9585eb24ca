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

function closeMenus(except) {
  if (!except?.closest(".account")) document.querySelector("details.account")?.removeAttribute("open");
  if (!except?.closest(".finder")) document.querySelector("#suggestions")?.replaceChildren();
}

on("click", (event) => {
  closeMenus(event.target);
  const { confirm: question, copy } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (copy) {
    const field = document.getElementById(copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (event.target.textContent = "Copied"));
  }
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
