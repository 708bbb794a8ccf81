// What every panel shares: axes, layers, and the pointer. Places run from 0 to SPAN, as in window.py.

import { Glide, between, clamp, h } from "./dom.js";

export const SPAN = 10000;
const LETTER_WIDTH = 6.2;
const LEAST_DRAG = 4;
const KEY_STEP = SPAN / 50;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export const arrowOf = (event) => ARROWS[event.key];
export const pairs = (flat) => Array.from({ length: flat.length / 2 }, (_, i) => pointOf(flat, i));
export const pointOf = (flat, i) => [flat[2 * i], flat[2 * i + 1]];
export const nudged = (place, arrow) =>
  place.map((v, i) => clamp(v + KEY_STEP * arrow[i], 0, SPAN));
const pixel = ([x, y]) => `${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`;
export const polyline = (points) => (points.length ? `M${points.map(pixel).join("L")}` : "");
/** A dot is a stroke of no length, so hundreds of them make one element. */
export const dots = (points) => points.map((point) => `M${pixel(point)}h0`).join("");
export const cross = ([x, y]) => `M${pixel([x - 5, y - 5])}l10,10m0,-10l-10,10`;

/** A closed, smooth curve through the points. */
export function loop(points) {
  const at = (i) => points.at(i % points.length);
  const towards = (i, sign) => at(i).map((v, k) => v + (sign * (at(i + 1)[k] - at(i - 1)[k])) / 6);
  const arcs = points.map((_, i) => [towards(i, 1), towards(i + 1, -1), at(i + 1)].map(pixel));
  return `M${pixel(at(0))}C${arcs.flat().join(" ")}Z`;
}

const OUTLINES = {
  line: polyline,
  area: (points) => `${polyline(points)}Z`,
  dots,
  sticks: (points) => points.map((point, i) => (i % 2 ? "L" : "M") + pixel(point)).join(""),
};

export class Plot {
  width = 0;
  height = 0;

  constructor(stage) {
    this.stage = stage;
    this.zoom = new Glide(1, 350, stage.redraw);
    this.watcher = new ResizeObserver(([{ contentRect }]) => {
      Object.assign(this, { width: contentRect.width, height: contentRect.height });
      stage.draw();
    });
  }

  /** When the axes' ends change, the picture glides from the old ones. */
  frame({ x, y }) {
    const before = this.axes;
    this.axes = [x, y];
    const same = (key) => this.axes.every((axis, k) => `${axis[key]}` === `${before[k][key]}`);
    if (before && !same("ends")) {
      const places = before.map(({ ends }, k) => ends.map((value) => this.placeOf(value, k)));
      const near = places.flat().every((place) => Math.abs(place) < 8 * SPAN);
      this.zoomedFrom = places;
      this.zoom.send(1, same("title") && near && !this.stage.talk.trial ? 0 : 1);
    }
    const share = this.zoom.value;
    this.shown = [0, 1].map((k) =>
      [0, SPAN].map((end, i) => (share < 1 ? between(this.zoomedFrom[k][i], end, share) : end)),
    );
    const longest = Math.max(2, ...y.ticks.map(([, text]) => text.length));
    // The margin stays put under a drag, or the picture would slide beneath the pointer.
    if (!this.dragging) this.left = Math.round(longest * LETTER_WIDTH + 8);
    this.inner = [this.width - this.left - 1, this.height - 19];
  }

  placeOf(value, k) {
    const [low, high] = this.axes[k].ends;
    return (SPAN * (value - low)) / (high - low);
  }

  valuesAt = (place) => place.map((v, k) => between(...this.axes[k].ends, v / SPAN));
  placeAt = (values) => values.map((value, k) => this.placeOf(value, k));

  /** From a place to pixels within the picture. */
  pixels = ([x, y]) => {
    const [[left, right], [bottom, top]] = this.shown;
    const [width, height] = this.inner;
    return [(width * (x - left)) / (right - left), (height * (top - y)) / (top - bottom)];
  };

  pointer({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    return [clientX - box.left - this.left, clientY - box.top];
  }

  placeUnder(event, grip = [0, 0]) {
    const [x, y] = this.pointer(event).map((v, k) => (v - grip[k]) / this.inner[k]);
    return [x, 1 - y].map((share) => SPAN * clamp(share, 0, 1));
  }

  /** Follow a pressed pointer. What it has taken, at `from`, does not jump to its tip. */
  drag(down, { from, move, click }) {
    if (down.button) return;
    const { talk, redraw } = this.stage;
    const grip = from && this.pointer(down).map((v, k) => v - this.pixels(from)[k]);
    const listening = new AbortController();
    const on = (type, act) =>
      addEventListener(
        type,
        (event) => event.pointerId === down.pointerId && act(event),
        listening,
      );
    const stop = () => (listening.abort(), (this.dragging = false), redraw());
    const cancel = () => (talk.cancel(), stop());
    on("pointermove", (event) => {
      const distance = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
      this.dragging ||= distance >= LEAST_DRAG;
      if (this.dragging) move?.(this.placeUnder(event, grip), event);
    });
    on("pointerup", (event) => {
      if (!this.dragging) click?.(this.placeUnder(event));
      talk.finish();
      stop();
    });
    on("pointercancel", cancel);
    addEventListener("keydown", ({ key }) => key === "Escape" && cancel(), listening);
  }

  outline(kind, shape) {
    return shape.map((piece) => OUTLINES[kind](pairs(piece).map(this.pixels))).join("");
  }

  layer = ({ kind, role, shape, frames }) => {
    const d = this.outline(kind, shape ?? this.stage.player.shapeOf(frames));
    return h("path", { class: `${kind} ${role}`, d });
  };

  /** Something to drag, or to move with the arrow keys. `gesture` says what a place would do. */
  handle(label, role, place, gesture, text) {
    const { talk } = this.stage;
    const [x, y] = this.pixels(place.map((v) => clamp(v, 0, SPAN)));
    const onpointerdown = (event) => {
      event.stopPropagation();
      this.drag(event, { from: place, move: (to) => talk.try(gesture(to)) });
    };
    const onkeydown = (event) => {
      if (!arrowOf(event)) return;
      event.preventDefault();
      event.stopPropagation();
      talk.tryByKey(gesture(nudged(place, arrowOf(event))));
    };
    const style = `translate: ${this.left + x}px ${y}px`;
    const named = {
      role: "application",
      tabindex: 0,
      "aria-label": `${label}. Arrow keys move it.`,
    };
    const properties = { class: `handle ${role}`, style, onpointerdown, onkeydown, ...named };
    return h("div", properties, text && h("span", {}, text));
  }

  ticks() {
    const [width, height] = this.inner;
    const marks = this.axes.map(({ ticks }, k) => {
      const placed = ticks.map(([place, text]) => [this.pixels([place, place])[k], text]);
      const room = k ? 16 : LETTER_WIDTH * Math.max(...ticks.map(([, text]) => text.length)) + 8;
      const every = Math.ceil(room / Math.abs(placed.at(-1)?.[0] - placed.at(-2)?.[0])) || 1;
      return placed.filter(([at], i) => i % every === 0 && at > -1 && at < this.inner[k] + 1);
    });
    const grid = [
      ...marks[0].map(([x]) => `M${Math.round(x) + 0.5},0V${height}`),
      ...marks[1].map(([y]) => `M0,${Math.round(y) + 0.5}H${width}`),
    ];
    const labels = [
      marks[0].map(([x, text]) => {
        const within = Math.min(x, width - (text.length * LETTER_WIDTH) / 2);
        return h("text", { x: within, y: height + 14, "text-anchor": "middle" }, text);
      }),
      marks[1].map(([y, text]) =>
        h("text", { x: -6, y: clamp(y + 4, 9, height + 2), "text-anchor": "end" }, text),
      ),
    ];
    return { grid: grid.join(""), labels };
  }

  /** `drawn` is clipped to the picture, and `above` is laid over it. `bare` has no axes. */
  view({ drawn, above = [], titles = this.axes.map((axis) => axis.title), bare, ...properties }) {
    const [width, height] = this.inner;
    const ref = (element) => {
      if (element === this.element) return;
      this.watcher.disconnect();
      this.watcher.observe((this.element = element));
      // A finger on something that can be dragged must not scroll the page.
      const hold = (event) => this.holdsTouch && event.preventDefault();
      element.addEventListener("touchmove", hold, { passive: false });
    };
    const picture = () => {
      if (bare) return h("svg", { "aria-hidden": true }, h("g", {}, drawn()));
      const { grid, labels } = this.ticks();
      const ground = h("rect", { class: "ground", width, height });
      const inside = h(
        "svg",
        { width, height },
        ground,
        h("path", { class: "grid", d: grid }),
        drawn(),
      );
      const edge = h("rect", {
        class: "edge",
        x: 0.5,
        y: 0.5,
        width: width - 1,
        height: height - 1,
      });
      const transform = `translate(${this.left})`;
      return h("svg", { "aria-hidden": true }, h("g", { transform }, inside, edge, labels));
    };
    return h(
      "div",
      { class: "figure", style: `--left: ${this.left}px` },
      h("div", { class: "title up" }, titles[1]),
      h(
        "div",
        { class: "plot", ref, ...properties },
        width > 1 && height > 1 && [picture(), above],
      ),
      h("div", { class: "title across" }, titles[0]),
    );
  }
}

export const panel = (name, heading, tools, figure, foot) =>
  h(
    "section",
    { class: `panel ${name}` },
    h("header", {}, heading, h("div", { class: "tools" }, tools)),
    figure,
    h("footer", {}, foot),
  );
