// Sizes the overlay, so that every lane and every name fits whatever window it is given.

const COMFORTABLE = 19; // Lanes that would be lower than this, in pixels, go in more columns.
const SHORTEST = 16; // The least length of a lane, in multiples of its height.

const clamp = (least, value, most) => Math.max(least, Math.min(value, most));

function fit() {
  const tracks = [...document.querySelectorAll(".track")];
  const racers = Math.max(1, ...tracks.map((track) => track.children.length));
  const share = innerHeight / Math.max(1, tracks.length);
  const margin = Math.floor(Math.min(innerWidth, share) / 75);
  const bar = Math.round(clamp(22, Math.min(innerWidth / 21, share / 7), innerWidth / 50 + 24));
  const isLow = share < 320;
  const width = innerWidth - 2 * margin;
  const height = share - 2 * margin - (isLow ? bar : 2 * bar);

  let lane = 0;
  let rows = racers;
  for (let columns = 1; columns <= racers && lane < COMFORTABLE; columns++) {
    const each = Math.ceil(racers / columns);
    const high = Math.min(height / each, width / columns / SHORTEST, width / 19, 1.1 * bar);
    if (high > lane) [lane, rows] = [high, each];
  }
  lane = Math.floor(lane);

  const root = document.documentElement;
  const type = Math.min(0.72 * lane, 0.24 * lane + 8);
  for (const [name, size] of Object.entries({ margin, bar, lane, type })) {
    root.style.setProperty(`--${name}`, `${size}px`);
  }
  root.style.setProperty("--rows", rows);
  root.classList.toggle("low", isLow);
  root.classList.toggle("tight", lane < 36);
  for (const who of document.querySelectorAll(".who")) shrink(who, lane);
}

/** A long name is set smaller, and never cut. */
function shrink(who, lane) {
  who.style.fontSize = "";
  for (let size = 92; size > 20 && who.offsetHeight > lane; size -= 8) who.style.fontSize = `${size}%`;
}

addEventListener("resize", fit);
addEventListener("updated", fit);
fit();
