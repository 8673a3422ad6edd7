// Turns a race's table of distances into lanes that can be stepped through. ART has the drawings.
const replay = document.querySelector(".replay");
if (replay) stage(replay);

function stage(replay) {
  replay.insertAdjacentHTML("beforeend", ART);
  const drawing = (name) => `<svg class="drawing" aria-hidden="true"><use href="#art-${name}"/></svg>`;
  const one = (selector) => replay.querySelector(selector);
  const all = (selector) => [...replay.querySelectorAll(selector)];
  const rounds = all("thead a").map((link) => document.querySelector(link.hash));
  const [slider, play] = [one("input"), one("[data-play]")];
  const length = Number(replay.dataset.length);
  const distances = all("td[data-place]").map((cell) => Number(cell.textContent));
  const least = distances.reduce((a, b) => Math.min(a, b), 0);
  const most = length || distances.reduce((a, b) => Math.max(a, b), 1);
  const share = (distance) => Math.min(1, (distance - least) / (most - least));
  const landmarks = all("[data-at]");
  for (const { firstChild, dataset } of landmarks) {
    firstChild.className = dataset.scenery;
    firstChild.innerHTML = drawing(dataset.scenery === "pacer" ? "beacon" : dataset.scenery);
  }
  let timer = 0;

  const lanes = all("tbody tr").map((row) => {
    const lane = one(".lanes").appendChild(document.createElement("li"));
    lane.innerHTML = `<b></b><span class=name></span><span class=road><i>${drawing(replay.dataset.figure)}</i></span><output></output>`;
    lane.querySelector(".name").append(row.querySelector("a").cloneNode(true), document.createElement("small"));
    lane.className = row.className;
    return { lane, cells: [null, ...row.querySelectorAll("td")] };
  });
  one(".lanes").classList.toggle("to-line", length > 0);

  function landmark({ dataset, firstChild }) {
    const mark = firstChild.cloneNode(true);
    mark.style.setProperty("--at", share(dataset.at));
    mark.style.setProperty("--until", share(Number(dataset.until) || dataset.at));
    return mark;
  }

  function show(step) {
    slider.value = step;
    step = Number(slider.value);
    const round = rounds[step - 1];
    const number = (round ?? rounds[0]).id.replace("round-", "");
    landmarks.forEach((key) => (key.hidden = !key.dataset.rounds.split(" ").includes(number)));
    one("header output").textContent = slider.ariaValueText = round?.querySelector("h3").textContent ?? "The start";
    for (const { lane, cells } of lanes) {
      const cell = cells[step];
      const [place, distance] = [cell?.dataset.place, Number(cell?.textContent ?? 0)];
      const [badge, road] = [lane.firstChild, lane.querySelector(".road")];
      badge.className = `place place-${place}`;
      badge.textContent = place || "–";
      lane.classList.toggle("out", place === "");
      lane.style.setProperty("--at", share(distance));
      lane.querySelector("small").textContent = cell?.title ?? "";
      lane.querySelector("output").textContent = distance + replay.dataset.unit;
      road.querySelectorAll("b").forEach((mark) => mark.remove());
      road.append(...landmarks.filter((key) => !key.hidden).map(landmark));
    }
    one(".told").replaceChildren(...(round?.querySelector("ul").cloneNode(true).children ?? []));
    if (step === rounds.length) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  }

  play.onclick = () => {
    if (timer) return pause();
    timer = setInterval(() => show(Number(slider.value) + 1), 1100);
    play.textContent = "Pause";
    show(slider.value === slider.max ? 0 : Number(slider.value) + 1);
  };
  slider.oninput = () => (pause(), show(slider.value));
  for (const button of all("[data-step]")) {
    button.onclick = () => (pause(), show(Number(slider.value) + Number(button.dataset.step)));
  }
  one(".stage").hidden = one("details").open = false;
  show(1);
}
