// The data with both fits. Its dots can be pointed at, dragged, added and removed.

import { button, clamp, h, select, toggle } from "./dom.js";
import { Plot, SPAN, arrowOf, nudged, pairs, panel, pointOf } from "./plot.js";

const REACH = { mouse: 12, touch: 22, pen: 14 };
const TRAIL = 8;
const KEYS = "Arrow keys choose a row, Shift and an arrow move it, and Delete removes it.";
const LONGEST_NOTE = 125;

/** Classes differ in shape as well as in colour. */
const classRole = (k) => `class-${k} ${k % 2 ? "diamond" : ""}`;
const classMark = (k) => h("i", { class: `class ${classRole(k)}` });

export class DataPanel {
  chosen = null; // A row's number. Its tip stays up, and offers to remove it.
  hovered = null;
  adding = null; // A position among the kinds of dot that can be added.

  constructor(stage) {
    Object.assign(this, { stage, talk: stage.talk, plot: new Plot(stage) });
  }

  get editable() {
    return this.stage.has("edit");
  }

  set(state) {
    Object.assign(this, state);
    this.stage.redraw();
  }

  /** Where a row's dot is, or is being taken. */
  placeOf(row) {
    const { dots, moves } = this.data;
    const place = pointOf(dots.places, dots.rows.indexOf(row));
    const moving = this.talk.pending("move");
    if (moving?.move !== row) return place;
    return this.plot.placeAt(moving.to).map((to, k) => (moves[k] ? to : place[k]));
  }

  rowNear(event) {
    const [x, y] = this.plot.pointer(event);
    const distances = this.points.map((point) => Math.hypot(point[0] - x, point[1] - y));
    const least = Math.min(...distances);
    const near = least <= (REACH[event.pointerType] ?? REACH.mouse);
    return near ? this.data.dots.rows[distances.indexOf(least)] : null;
  }

  moved = (row, place) => ({ move: row, to: this.plot.valuesAt(place) });
  add = (kind, place) =>
    this.talk.make({ add: this.data.additions[kind], at: this.plot.valuesAt(place) });

  remove(row) {
    this.talk.make({ remove: row });
    this.set({ chosen: null, hovered: null });
  }

  press = (event) => {
    const row = this.adding === null ? this.rowNear(event) : null;
    const movable = row !== null && this.editable && this.data.moves.includes(true);
    this.plot.holdsTouch = movable;
    this.plot.drag(event, {
      from: movable ? this.placeOf(row) : undefined,
      move: (place) => {
        if (!movable) return;
        this.set({ chosen: null, hovered: row });
        this.talk.try(this.moved(row, place));
      },
      click: (place) =>
        this.adding === null ? this.set({ chosen: row }) : this.add(this.adding, place),
    });
  };

  key = (event) => {
    if (event.target !== event.currentTarget) return;
    const { rows, places } = this.data.dots;
    const [arrow, row] = [arrowOf(event), this.chosen];
    const editing = this.editable && rows.includes(row);
    if (arrow && event.shiftKey && editing) {
      this.talk.tryByKey(this.moved(row, nudged(this.placeOf(row), arrow)));
    } else if (arrow) {
      this.talk.finish();
      const across = rows.map((_, i) => i).sort((a, b) => places[2 * a] - places[2 * b]);
      const at = across.indexOf(rows.indexOf(row));
      this.set({ chosen: rows[across[clamp(at + arrow[0] + arrow[1], 0, rows.length - 1)]] });
    } else if (["Delete", "Backspace"].includes(event.key) && editing) this.remove(row);
    else if (event.key === "Enter" && this.adding !== null)
      this.add(this.adding, [SPAN / 2, SPAN / 2]);
    else if (event.key === "Escape") this.set({ chosen: null, adding: null });
    else return;
    event.preventDefault();
  };

  dotLayers() {
    const { rows, classes } = this.data.dots;
    const size = rows.length > 250 ? "many" : rows.length > 90 ? "several" : "few";
    const mark = (k, [x, y]) => (k % 2 ? `M${x - 0.01},${y - 0.01}l0.02,0.02` : `M${x},${y}h0`);
    return (classes ? this.data.classes : [null]).map((_, k) => {
      const own = this.points.filter((_, i) => !classes || classes[i] === k);
      const role = classes ? classRole(k) : "";
      return h("path", { class: `rows ${size} ${role}`, d: own.map((p) => mark(k, p)).join("") });
    });
  }

  /** The first few steps stay faintly in view, so that an overshoot can be seen at a glance. */
  trail({ kind, frames }) {
    if (kind !== "line" || !frames) return [];
    const past = frames.slice(0, Math.min(TRAIL, Math.ceil(this.stage.player.position)));
    return h("path", { class: "line trail", d: this.plot.outline(kind, past.flat()) });
  }

  /** Says where descent's fit has gone, if none of it can be seen. */
  absence() {
    const { frames } = this.data.overlay.find((layer) => layer.frames) ?? {};
    const heights = frames && pairs(this.stage.player.shapeOf(frames).flat()).map(([, y]) => y);
    const side = (text, name) => h("div", { class: `absence ${name}` }, text);
    if (!heights || !this.stage.player.stop) return false;
    if (!heights.length) return side("Descent has no boundary in view", "above");
    if (heights.every((y) => y > SPAN)) return side("↑ Descent is off the chart", "above");
    return heights.every((y) => y < 0) && side("↓ Descent is off the chart", "below");
  }

  lineHandles() {
    const { plot } = this;
    const held = this.talk.pending("line")?.line;
    const places = pairs(this.data.handles).map(([x, y], i) => [
      x,
      held ? plot.placeOf(held[i], 1) : y,
    ]);
    return ["Left", "Right"].map((side, i) => {
      const gesture = (to) => ({
        line: places.map((place, k) => plot.valuesAt(k === i ? to : place)[1]),
      });
      return plot.handle(`${side} handle of your line`, "own", places[i], gesture);
    });
  }

  tip(row) {
    const { rows, tips } = this.data.dots;
    const [x, y] = this.plot.pixels(this.placeOf(row));
    const [width, height] = this.plot.inner;
    const known = tips && !this.talk.pending("move");
    const [head, ...cells] = known ? tips[rows.indexOf(row)].split(" · ") : [`Row ${row}`];
    const across =
      x < width / 2 ? `left: ${this.plot.left + x + 14}px` : `right: ${width - x + 14}px`;
    const up = y < height / 2 ? `top: ${y + 6}px` : `bottom: ${height - y + 24}px`;
    const removable = row === this.chosen && this.editable;
    const onpointerdown = (event) => event.stopPropagation();
    return h(
      "div",
      { class: "tip", role: "status", style: `${across}; ${up}` },
      h("strong", {}, head),
      cells.map((cell) => h("div", {}, cell)),
      removable && button("Remove", () => this.remove(row), { onpointerdown }),
      removable && h("div", { class: "keys" }, KEYS),
    );
  }

  tools() {
    const { additions, offersLine, handles, edited } = this.data;
    const adder = (label, kind) => {
      const choose = (event) => {
        this.set({ adding: this.adding === kind ? null : kind, chosen: null });
        if (!event.detail) this.plot.element.focus();
      };
      const name = label === null ? "Add a row" : `Add a row of ${label}`;
      const face = label === null ? "+ Row" : ["+ ", classMark(this.data.classes.indexOf(label))];
      const title = `${name}: press this, then click in the picture or press Enter`;
      return button(face, choose, {
        "aria-pressed": this.adding === kind,
        "aria-label": name,
        title,
      });
    };
    const holdLine = () => this.talk.make({ look: { own_line: !handles } });
    return [
      this.editable && edited && button("Undo", () => this.talk.make({ undo: true })),
      offersLine &&
        this.stage.has("line") &&
        toggle("Your line", handles, holdLine, "Fit it by hand"),
      this.editable && additions.map(adder),
    ];
  }

  legend() {
    const key = (mark, label) => h("span", { class: "key" }, mark, label);
    return h(
      "div",
      { class: "legend" },
      key(h("i", { class: "descent" }), "Descent"),
      key(h("i", { class: "exact" }), "Exact"),
      this.data.classes.map((label, k) => key(classMark(k), label)),
    );
  }

  /** Python's note, and as many hints as there is room for. */
  note() {
    if (this.adding !== null) return "Click in the picture to add a row.";
    const { note, moves, overlay } = this.data;
    const hints = [
      this.editable && moves.includes(true) && "Drag a dot, and both fits follow.",
      overlay.some(({ kind, frames }) => frames && kind === "line") &&
        "Faint lines are the first steps.",
    ];
    const add = (text, hint) =>
      text.length + hint.length < LONGEST_NOTE ? `${text} ${hint}` : text;
    return hints.filter(Boolean).reduce(add, note);
  }

  view(data) {
    const { plot, stage } = this;
    this.data = data;
    plot.frame(data);
    const { rows, places } = data.dots;
    if (this.adding >= data.additions.length) this.adding = null;
    const taken = this.talk.pending("move")?.move;
    this.points = rows.map((row, i) =>
      plot.pixels(row === taken ? this.placeOf(row) : pointOf(places, i)),
    );
    const row = [this.chosen, this.hovered].find((each) => rows.includes(each));
    const [cx, cy] = row ? this.points[rows.indexOf(row)] : [];

    const along = (way) => this.talk.make({ look: { along: way } });
    const ways = data.ways.map(([way, name]) => [
      way,
      `${way}` === `${data.along}` ? data.x.title : name,
    ]);
    const chooser =
      ways.length > 1 && stage.has("axes") && select("Draw along", ways, data.along, along);
    const trails = data.overlay.map((layer) => this.trail(layer));
    // A sure prediction falls on its own row's dot, and would hide that row's class.
    const isUnderRows = ({ kind }) => kind === "dots" && data.classes.length > 0;
    const figure = plot.view({
      drawn: () => [
        h("g", {}, data.layers.map(plot.layer), trails),
        h("g", {}, data.overlay.filter(isUnderRows).map(plot.layer)),
        h("g", {}, this.dotLayers()),
        h("g", {}, data.overlay.filter((layer) => !isUnderRows(layer)).map(plot.layer)),
        row && h("circle", { class: "halo", cx, cy, r: 8 }),
      ],
      above: [
        h("div", {}, data.handles && this.lineHandles()),
        this.absence(),
        row && this.tip(row),
      ],
      titles: [chooser || data.x.title, data.y.title],
      role: "application",
      tabindex: 0,
      "aria-label": `${data.y.title} against ${data.x.title}, with both fits. ${KEYS}`,
      "data-cursor": this.adding !== null ? "add" : this.hovered && this.editable ? "grab" : null,
      onpointerdown: this.press,
      onpointermove: (event) => {
        const hovered = plot.dragging ? this.hovered : this.rowNear(event);
        if (hovered !== this.hovered) this.set({ hovered });
      },
      onpointerleave: () => plot.dragging || this.set({ hovered: null }),
      onkeydown: this.key,
    });
    return panel("data", this.legend(), this.tools(), figure, stage.note(this.note()));
  }
}
