const main = document.querySelector("main");
const offline = document.querySelector("#offline");
let version = main.dataset.version;

async function refresh() {
  try {
    const response = await fetch(`now?version=${version}`);
    if (response.status === 200) {
      main.innerHTML = await response.text(); // The server has escaped it.
      version = response.headers.get("Version");
    }
    offline.hidden = true;
  } catch {
    offline.hidden = false;
  }
  setTimeout(refresh, offline.hidden ? 150 : 1000);
}

main.addEventListener("click", async ({ target }) => {
  if (target.matches(".paste button")) {
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = "Copied";
  }
});

refresh();
