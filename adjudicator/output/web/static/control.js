// Race control: sends forms without leaving the page, opens sheets, and takes keys.
import { update } from "./live.js";

const sheet = document.querySelector("#sheet");
const toast = document.querySelector("#toast");
const uploadLimit = Number(document.querySelector("#commands").dataset.limit);
let toastTimer;

// A command is sent with the last entry that the host had time to see, and is refused if a roll has overtaken it.
const latest = () => document.querySelector("[data-seen]")?.dataset.seen ?? "0";
let seen = latest();
let seenInSheet = seen;
addEventListener("updated", () => setTimeout((entry) => (seen = entry), 400, latest()));

function tell(words, { isProblem = false, undo = "", race = "", isWhole = false } = {}) {
  const [text, button] = toast.children;
  text.textContent = words;
  Object.assign(button, { hidden: !undo, value: undo, formAction: `undo?race=${race}` });
  toast.className = isProblem ? "bad" : isWhole ? "good" : "good brief";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.className = ""), isProblem || isWhole ? 5000 + 50 * words.length : 5000);
}

async function post(address, form, button) {
  const body = new FormData(form, button);
  const files = [...body.values()].filter((value) => value instanceof File);
  if (files.reduce((sum, file) => sum + file.size, 0) > uploadLimit) {
    const field = form.querySelector("[type=file]").name;
    return { field, problem: `The files come to more than ${uploadLimit / 2 ** 20} MB. Give fewer at a time.` };
  }
  for (const file of files) body.append("modified", file.lastModified / 1000);
  const headers = { Seen: sheet.contains(button) ? seenInSheet : seen };
  seen = seenInSheet = latest(); // Whoever presses again means it.
  const league = document.querySelector("[data-league]")?.dataset.league;
  if (league) headers.League = league;
  try {
    const response = await fetch(address, { method: "POST", body, headers });
    return await response.json().catch(() => ({ problem: `That was not done: ${response.statusText}.` }));
  } catch {
    return { problem: "Race control did not answer, so that may not have been done." };
  }
}

/** A form with a problem keeps all that was typed in it. */
async function submit(form, button) {
  const address = new URL(button?.getAttribute("formaction") ?? form.getAttribute("action"), location.href);
  const output = form.querySelector(":scope > output");
  const reply = await post(address, form, button);
  if (output) {
    output.className = reply.problem ? "callout bad" : "";
    if (reply.html) output.innerHTML = reply.html; // The server has escaped it.
    else output.textContent = reply.problem ?? "";
    if (output.textContent) output.scrollIntoView({ block: "nearest" });
  }
  if (reply.problem) {
    if (!output) tell(reply.problem, { isProblem: true });
    const field = reply.field && form.elements[reply.field];
    field?.closest?.("details")?.setAttribute("open", "");
    field?.focus?.();
    if (reply.sheet) await openSheet(reply.sheet, button);
    return;
  }
  if (reply.go) return location.assign(reply.go);
  if (reply.html) return;
  if (!form.closest("[data-stays]")) sheet.close();
  const race = address.searchParams.get("race") ?? "";
  if (reply.said) tell(reply.said, { undo: reply.undo, race, isWhole: reply.whole });
  await refresh();
  if (output) form.reset();
}

/** A page's text. If there is none to be had, the host is told. */
async function fetched(address) {
  try {
    const response = await fetch(address);
    if (response.ok) return await response.text();
  } catch {}
  tell("That cannot be shown just now.", { isProblem: true });
  return "";
}

/** A page that is not live is drawn again after each change that is made from it. */
async function refresh() {
  const main = document.querySelector("[data-refreshes]");
  const html = main && (await fetched(location.href));
  if (!html) return;
  update(main, new DOMParser().parseFromString(html, "text/html").querySelector("main").innerHTML);
}

const sending = new Set();
document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (sending.has(button)) return;
  sending.add(button);
  button?.setAttribute("aria-busy", "true");
  try {
    await submit(form, button);
  } finally {
    sending.delete(button);
    button?.removeAttribute("aria-busy");
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second click of a double one would skip a second turn, or undo a second roll.
  if (button?.name && event.detail > 1) return event.preventDefault();
  for (const [name, value] of Object.entries(JSON.parse(button?.dataset.fills ?? "{}")).reverse()) {
    const field = Object.assign(button.form.elements[name], { value });
    field.closest("details").open = true;
    field.focus();
  }
  if (!button?.dataset.sheet) return;
  toast.className = "";
  openSheet(button.dataset.sheet, button);
});

async function openSheet(address, button) {
  const html = await fetched(address);
  if (!html.trim()) return;
  sheet.close();
  button?.focus(); // The sheet gives the focus back when it closes.
  sheet.innerHTML = html;
  seenInSheet = latest();
  sheet.show();
  (sheet.querySelector(":scope > .form input:not([type=hidden])") ?? sheet.querySelector("button")).focus();
}

// A key that changes anything needs Alt or Ctrl, since a host may think that they are typing in the game.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return sheet.close();
  const isTyping = event.target.matches("input:not([type=radio], [type=checkbox]), select, textarea");
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  if (isTyping && !(event.altKey && !event.ctrlKey)) return;
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  const keys = `${event.ctrlKey || event.metaKey ? "Control+" : ""}${event.altKey ? "Alt+" : ""}${letter}`;
  const chosen = [...document.querySelectorAll("[aria-keyshortcuts]")].findLast(
    (button) => button.getAttribute("aria-keyshortcuts") === keys && button.offsetParent,
  );
  if (chosen) {
    event.preventDefault();
    chosen.click();
  } else if (keys.startsWith("Arrow") && !sheet.open) {
    const racers = [...document.querySelectorAll("button.racer")];
    const step = ["ArrowDown", "ArrowRight"].includes(keys) ? 1 : -1;
    const at = racers.indexOf(document.activeElement);
    racers.at(at < 0 ? 0 : (at + step) % racers.length)?.focus();
    if (racers.length) event.preventDefault();
  }
});

// Logs can be dropped anywhere on a page that takes them, and never replace one that does not.
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const input = document.querySelector("[type=file]");
  if (input) input.files = event.dataTransfer.files;
  else tell("To import or audit a log, drop it on the Logs page.", { isProblem: true });
});
