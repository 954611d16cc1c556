// Steps through a run. The pages come laid out, in pixels from the bottom left; a number in
// place of a value is an index into the pool.
"use strict";
const byId = (id) => document.getElementById(id);
const { outlines, steps, pool } = JSON.parse(byId("run").textContent);
const GLIDE_MILLISECONDS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 400;
const CAP_HEIGHT = 0.72;
const images = new Map();
let current = 0;
let glide = null;
let timer = null;

function finish(pen, [colour, width, dashes], fill) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (colour) {
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.setLineDash(dashes);
    pen.stroke();
  }
}

function write(pen, shape, xy, turn) {
  const [size, bold, colour, halo, offset, anchor] = pool[shape.font];
  pen.font = `${bold ? "bold " : ""}${size}px system-ui, "Segoe UI", sans-serif`;
  pen.textAlign = ["left", "center", "right"][Math.round(2 * anchor[0])];
  pen.setLineDash([]);
  pool[shape.texts].forEach((text, i) => {
    const drop = anchor[1] * CAP_HEIGHT * size;
    pen.save();
    pen.translate(xy[2 * i] + offset[0], xy[2 * i + 1] + offset[1]);
    pen.rotate(turn);
    pen.scale(1, -1);
    if (halo) {
      pen.strokeStyle = halo;
      pen.lineWidth = 3;
      pen.strokeText(text, 0, drop);
    }
    pen.fillStyle = colour;
    pen.fillText(text, 0, drop);
    pen.restore();
  });
}

const painters = {
  markers(pen, shape, xy) {
    for (let i = 0; 2 * i < xy.length; i++) {
      const [symbol, size, fill, edge, width, offset] = pool[shape.styles][pool[shape.of][i] || 0];
      const x = xy[2 * i] + offset[0];
      const y = xy[2 * i + 1] + offset[1];
      pen.beginPath();
      for (const [dx, dy] of outlines[symbol]) pen.lineTo(x + dx * size, y + dy * size);
      pen.closePath();
      finish(pen, [edge, width, []], fill);
    }
  },
  lines(pen, shape, xy) {
    pen.beginPath();
    for (let i = 0; i < xy.length; i += 4) {
      pen.moveTo(xy[i], xy[i + 1]);
      pen.lineTo(xy[i + 2], xy[i + 3]);
    }
    finish(pen, shape.pen);
  },
  path(pen, shape, xy) {
    pen.beginPath();
    for (let i = 0; i < xy.length; i += 2) pen.lineTo(xy[i], xy[i + 1]);
    if (shape.closed) pen.closePath();
    finish(pen, shape.pen, shape.fill);
  },
  image(pen, shape) {
    if (!images.has(shape.url)) {
      images.set(shape.url, Object.assign(new Image(), { onload: redraw, src: pool[shape.url] }));
    }
    const [left, right, bottom, top] = shape.box;
    pen.save();
    pen.imageSmoothingEnabled = false;
    pen.scale(1, -1);
    pen.drawImage(images.get(shape.url), left, -top, right - left, top - bottom);
    pen.restore();
  },
  labels: (pen, shape, xy) => write(pen, shape, xy, 0),
  upright: (pen, shape, xy) => write(pen, shape, xy, Math.PI / 2),
};

const groupsOf = (page) => page.groups.map((index) => pool[index]);
const shapesOf = (group) => group.shapes.map((index) => pool[index]);

// Positions come in tenths of a pixel. A keyed shape glides from its namesake on the earlier page.
function positions(shape, earlier, share) {
  const to = pool[shape.xy] || [];
  const twin = shape.key && earlier.find((old) => old.key === shape.key && old.kind === shape.kind);
  const from = twin && pool[twin.xy].length === to.length ? pool[twin.xy] : to;
  return to.map((value, i) => (from[i] + (value - from[i]) * share) / 10);
}

function paint(canvas, page, earlier = [], share = 1) {
  const width = (canvas.width = Math.round(canvas.clientWidth * devicePixelRatio));
  const height = (canvas.height = Math.round(canvas.clientHeight * devicePixelRatio));
  if (!page) return;
  const pen = canvas.getContext("2d");
  const scale = Math.min(width / page.size[0], height / page.size[1]);
  pen.translate((width - scale * page.size[0]) / 2, (height + scale * page.size[1]) / 2);
  pen.scale(scale, -scale);
  pen.lineJoin = "round";
  for (const group of groupsOf(page)) {
    pen.save();
    if (group.clip) {
      const [left, right, bottom, top] = group.clip;
      pen.beginPath();
      pen.rect(left, bottom, right - left, top - bottom);
      pen.clip();
    }
    for (const shape of shapesOf(group)) {
      painters[shape.kind](pen, shape, positions(shape, earlier, share));
    }
    pen.restore();
  }
}

function redraw() {
  const step = steps[current];
  const time = glide ? (performance.now() - glide.start) / GLIDE_MILLISECONDS : 1;
  if (time < 1) {
    paint(byId("canvas"), pool[step.canvas], glide.from, time * time * (3 - 2 * time));
    cancelAnimationFrame(glide.request);
    glide.request = requestAnimationFrame(redraw);
  } else {
    paint(byId("canvas"), pool[step.canvas]);
  }
  paint(byId("plot"), pool[step.plot]);
}

function show(index) {
  index = Math.max(0, Math.min(steps.length - 1, index));
  const glides = GLIDE_MILLISECONDS && Math.abs(index - current) === 1;
  const from = groupsOf(pool[steps[current].canvas]).flatMap(shapesOf);
  cancelAnimationFrame(glide && glide.request);
  glide = glides ? { from, start: performance.now() } : null;
  current = index;

  const step = steps[index];
  const count = `${index + 1} / ${steps.length}`;
  byId("sentence").textContent = step.sentence;
  byId("counter").textContent = step.stage ? `${step.stage} · ${count}` : count;
  byId("scrubber").value = index;
  byId("plot-box").style.visibility = step.plot === null ? "hidden" : "visible";
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", index === 0);
  for (const id of ["forward", "last"]) {
    byId(id).setAttribute("aria-disabled", index === steps.length - 1);
  }
  for (const line of document.querySelectorAll("li")) {
    if (line.dataset.line === step.line) line.setAttribute("aria-current", "step");
    else line.removeAttribute("aria-current");
  }
  redraw();
}

function play(isOn) {
  clearTimeout(timer);
  timer = null;
  if (isOn && current < steps.length - 1) {
    timer = setTimeout(() => {
      show(current + 1);
      play(true);
    }, steps[current].milliseconds);
  }
  byId("play").setAttribute("aria-pressed", timer !== null);
}

function go(index) {
  play(false);
  show(index);
}

const actions = {
  first: () => go(0),
  back: () => go(current - 1),
  forward: () => go(current + 1),
  last: () => go(steps.length - 1),
  play() {
    const starts = timer === null;
    if (starts) show(current === steps.length - 1 ? 0 : current + 1);
    play(starts);
  },
};
// A presenter's remote control sends Page Up and Page Down.
const keys = {
  Home: "first",
  ArrowLeft: "back",
  PageUp: "back",
  ArrowRight: "forward",
  PageDown: "forward",
  End: "last",
  " ": "play",
};

for (const [id, action] of Object.entries(actions)) {
  byId(id).onclick = action;
  // A clicked button keeps no focus, so Space goes on meaning "play".
  byId(id).onmousedown = (event) => event.preventDefault();
}
byId("scrubber").max = steps.length - 1;
byId("scrubber").oninput = (event) => go(Number(event.target.value));
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.matches("button, summary");
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
addEventListener("resize", redraw);
show(0);
