// What every page does: keep its live parts fresh, and ask before a drastic button acts.

// Most jobs end within seconds, so a page that shows one waits a tenth of the time that it has been open.
const soon = () => Math.min(Math.max(performance.now() / 10, 100), 1000);
const pause = () => (document.querySelector(".job progress") ? soon() : 1000);
const shown = new Map();

// The token's mask changes with every reply, and is no reason to redraw.
const gist = (part) => part.innerHTML.replace(/name="csrfmiddlewaretoken" value="[^"]*"/g, "");
const focusable = (part) => [...part.querySelectorAll("a, button, [tabindex]")];
const isInUse = (part) => part.matches(":active") || part.querySelector(":is(input, select):focus");

function redraw(part, fresh) {
  const focused = focusable(part).indexOf(document.activeElement);
  shown.set(part.id, gist(fresh));
  part.replaceChildren(...fresh.childNodes);
  focusable(part)[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  const reply = await fetch(location.href, { headers: { "X-Live": document.body.dataset.stamp || "-" } });
  if (reply.status !== 200 || reply.redirected) return;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  let stamp = page.body.dataset.stamp;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (!part || gist(fresh) === shown.get(part.id)) continue;
    if (isInUse(part)) stamp = "";
    else redraw(part, fresh);
  }
  document.body.dataset.stamp = stamp;
}

// A page that only shows jobs has nothing to wait for once they have ended.
const isWatching = () => document.querySelector("[data-live]:not(#activity), .job progress");

async function watch() {
  if (!document.hidden && isWatching()) await refresh().catch(() => {});
  setTimeout(watch, pause());
}

for (const part of document.querySelectorAll("[data-live]")) shown.set(part.id, gist(part));
setTimeout(watch, pause());

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if (event.target.enctype === "multipart/form-data") showSending(event.target, event.submitter);
});

// A corpus may take minutes to send, before there is any job to show.
function showSending(form, button) {
  if (form.querySelector("progress")) return;
  const bar = document.createElement("progress");
  bar.ariaLabel = button?.textContent;
  form.append(bar);
  addEventListener("pagehide", () => bar.remove(), { once: true });
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox]") && "submitsItself" in (target.form?.dataset ?? {})) target.form.requestSubmit();
});

// Unused filters stay out of the address.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("method") === "post") return;
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
}, true);

document.addEventListener("focusin", ({ target }) => {
  if (target.readOnly) target.select();
});
