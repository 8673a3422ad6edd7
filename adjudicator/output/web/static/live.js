// Keeps the element marked data-live up to date from that address, and copies text.
// An update changes only what differs, so it disturbs no click, focus, animation or typing.

/** Makes an element's contents match some HTML, which the server has escaped. */
export function update(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  matchChildren(element, template.content);
}

/** Children are paired by id, and those without one by their order. */
function matchChildren(old, fresh) {
  const kind = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;
  const spare = new Map();
  for (const node of old.childNodes) spare.set(kind(node), [...(spare.get(kind(node)) ?? []), node]);
  const wanted = [...fresh.childNodes].map((node) => {
    const twin = spare.get(kind(node))?.shift();
    return twin ? match(twin, node) : node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach((node, at) => {
    if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
  });
}

function match(old, fresh) {
  if (old.isEqualNode(fresh) || old.hasAttribute?.("data-own")) return old;
  if (old.nodeType !== Node.ELEMENT_NODE) return Object.assign(old, { data: fresh.data });
  // What is open, and what a script has marked or filled, is the reader's and not the server's.
  const isReaders = (name) => name === "open" || name === "data-said";
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isReaders(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isReaders(name)) old.setAttribute(name, value);
  }
  matchChildren(old, fresh);
  return old;
}

const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// Where an update would move a button, it waits a moment for a pointer that has just come onto one.
let steadyUntil = 0;
for (const [type, wait] of Object.entries({ pointerover: 700, pointerdown: 3000, pointerup: 0 })) {
  addEventListener(type, ({ target }) => {
    steadyUntil = target.closest("[data-steady] button") ? performance.now() + wait : 0;
  });
}

async function follow(element) {
  const offline = document.querySelector("#offline");
  const address = new URL(element.dataset.live, location.href);
  let version = element.dataset.version;
  for (;;) {
    // A browser has only a few connections to share among its tabs.
    if (document.hidden && !window.obsstudio) await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
    try {
      address.searchParams.set("version", version);
      const response = await fetch(address, { signal: AbortSignal.timeout(8000) });
      if (!response.ok) throw new Error(response.statusText);
      if (response.status === 200) {
        const html = await response.text();
        while (performance.now() < steadyUntil) await pause(30);
        update(element, html);
        version = response.headers.get("Version");
        element.dispatchEvent(new Event("updated", { bubbles: true }));
      }
      offline.hidden = true;
    } catch {
      offline.hidden = false;
      await pause(1000);
    }
  }
}

/** A button marked data-copy copies the element with that id. If it cannot, that is selected. */
async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.dataset.said = "Copied";
    setTimeout(() => button.dataset.said === "Copied" && delete button.dataset.said, 1500);
  } catch {
    getSelection().selectAllChildren(source);
    button.dataset.said = "Not copied. Press Ctrl+C.";
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});
document.querySelectorAll("[data-live]").forEach(follow);
