// Plays descent. `position` counts the reel's stops, and lies between two while it glides.

import { between, button, clamp, h, prefersStillness } from "./dom.js";
import { pointOf } from "./plot.js";

const ICONS = {
  Play: "M5 3l9 5-9 5z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  "Step back": "M4 4h1.6v8H4zM12.5 4v8L6 8z",
  "Step forward": "M10.4 4H12v8h-1.6zM3.5 4v8L10 8z",
};
const OPENING_PAUSE = 450;

/** The first steps are the long ones, so they are given time to be seen. */
const millisecondsAt = (stop) => 45 + 520 / (1 + 0.45 * stop);

export class Player {
  position = 0;
  playing = false;

  constructor(stage) {
    this.stage = stage;
  }

  get last() {
    return this.reel.stops.length - 1;
  }

  /** The last stop that has been reached. */
  get stop() {
    return Math.floor(this.position);
  }

  load(reel, replay) {
    const same = JSON.stringify(reel) === JSON.stringify(this.reel);
    this.reel = reel;
    if (replay && !prefersStillness()) this.play(0, OPENING_PAUSE);
    else if (replay || !same || this.stage.talk.trial) this.seek(this.last);
  }

  play(from, delay = 0) {
    Object.assign(this, { position: from, playing: true, time: performance.now() + delay });
    this.stage.redraw();
  }

  seek(stop) {
    Object.assign(this, { position: clamp(stop, 0, this.last), playing: false });
    this.stage.redraw();
  }

  advance(now) {
    if (!this.playing) return;
    // A tab that was hidden takes up where it left off.
    this.position += clamp(now - this.time, 0, 100) / millisecondsAt(this.stop);
    this.time = Math.max(now, this.time);
    if (this.position >= this.last) this.seek(this.last);
    this.stage.redraw();
  }

  /** The shape for this moment. Frames that are made alike glide into each other. */
  shapeOf(frames) {
    const [from, to] = [frames[this.stop], frames[this.stop + 1]];
    const alike = to?.length === from.length && from.every((p, i) => p.length === to[i].length);
    const share = this.position - this.stop;
    if (!alike || !share) return from;
    return from.map((piece, i) => piece.map((v, k) => between(v, to[i][k], share)));
  }

  /** As much of a path, of points of any size, as has been travelled. */
  travelled(points) {
    const { stops } = this.reel;
    const reach = between(
      stops[this.stop],
      stops[this.stop + 1] ?? stops[this.stop],
      this.position % 1,
    );
    const [from, to] = [points[Math.floor(reach)], points[Math.ceil(reach)]];
    const head = from.map((v, k) => between(v, to[k], reach % 1));
    return [...points.slice(0, Math.floor(reach) + 1), head];
  }

  /** The stop whose point on a path is nearest across to `x`. */
  nearest(path, x) {
    const distances = this.reel.stops.map((i) => Math.abs(pointOf(path, i)[0] - x));
    return distances.indexOf(Math.min(...distances));
  }

  view() {
    const icon = (name, onclick, properties) =>
      button(h("svg", { viewBox: "0 0 16 16" }, h("path", { d: ICONS[name] })), onclick, {
        "aria-label": name,
        title: name,
        ...properties,
      });
    const resume = () => this.play(this.position < this.last ? this.position : 0);
    const label = this.reel.labels[this.stop];
    return h(
      "div",
      { class: "transport" },
      this.playing
        ? icon("Pause", () => this.seek(Math.round(this.position)), { class: "main" })
        : icon("Play", resume, { class: "main" }),
      icon("Step back", () => this.seek(Math.ceil(this.position) - 1)),
      icon("Step forward", () => this.seek(this.stop + 1)),
      h("span", { class: "step" }, label),
      h("input", {
        type: "range",
        "aria-label": "Step",
        "aria-valuetext": label,
        max: this.last,
        value: this.stop,
        style: `--filled: ${this.stop / (this.last || 1)}`,
        oninput: ({ target }) => this.seek(Number(target.value)),
      }),
    );
  }
}
