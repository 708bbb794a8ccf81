// The stage: it draws what Python sends, and reports what the learner does. It knows no regression.

import { CostPanel } from "./cost.js";
import { DataPanel } from "./data.js";
import { Dial } from "./dials.js";
import { h, patch, remembering, words } from "./dom.js";
import { MapPanel } from "./map.js";
import { Player } from "./player.js";
import { tableView, verdictView } from "./report.js";
import { Talk } from "./talk.js";

/** These change the way that descent goes, so it is played again. */
const isWorthReplaying = (gesture) =>
  gesture.dial === "alpha" || "start" in gesture || "fix" in gesture;

const stages = new Map();
const tables = new Map();

class Stage {
  listening = new AbortController();
  dials = {};
  table = remembering();

  constructor(name, root) {
    this.root = root;
    this.talk = new Talk(name, this.take, this.redraw);
    this.player = new Player(this);
    this.panels = { data: new DataPanel(this), map: new MapPanel(this), cost: new CostPanel(this) };
    this.root.toggleAttribute("data-busy", true);
    addEventListener("stage-answer", () => this.talk.hear(), this.listening);
    const page = root.closest(".stMainBlockContainer") ?? document.body;
    const watcher = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));
    watcher.observe(page);
    this.listening.signal.onabort = () => watcher.disconnect();
    this.measure();
    // Keys that were moving something have finished, if the learner has turned to another thing.
    this.root.addEventListener("focusout", () => this.talk.finishKeys());
  }

  has = (tool) => this.drawing.tools.includes(tool);
  note = (text) => this.drawing.notes && text;

  take = ({ drawing, isTrial, refusal }, made) => {
    this.refusal = refusal;
    if (drawing) {
      const isNew = drawing.subject !== this.drawing?.subject;
      const replay = !isTrial && !refusal && (isNew || made.some(isWorthReplaying));
      this.drawing = drawing;
      this.player.load(drawing.reel, replay && this.has("play") && !this.talk.trial);
      this.root.dispatchEvent(new CustomEvent("stage-refit", { bubbles: true }));
    }
    this.redraw();
  };

  /** The pictures take what is left of the window, under whatever the page has above them. */
  measure() {
    let above = this.root.getBoundingClientRect().top;
    for (let box = this.root; box; box = box.parentElement) above += box.scrollTop;
    this.root.style.setProperty("--above", `${Math.round(above)}px`);
  }

  /** However often it is asked for, the stage is drawn once for each of the display's frames. */
  redraw = () => {
    if (this.talk.busy) this.root.toggleAttribute("data-busy", true);
    this.frame ||= requestAnimationFrame((now) => {
      this.frame = 0;
      if (this.listening.signal.aborted) return;
      this.player.advance(now);
      this.draw();
    });
  };

  draw() {
    const { drawing, talk } = this;
    if (!drawing) return;
    const panels = Object.entries(this.panels).filter(([name]) => drawing[name]);
    const dials = drawing.dials.map((dial) =>
      (this.dials[dial.name] ??= new Dial(this)).view(dial),
    );
    const style = drawing.height && `--picture: ${drawing.height}px`;
    patch(this.root, [
      h(
        "div",
        { class: "panels", style },
        panels.map(([name, each]) => each.view(drawing[name])),
      ),
      h("div", { class: "controls" }, this.has("play") && this.player.view(), dials),
      this.refusal && h("div", { class: "refusal", role: "alert" }, words(this.refusal)),
      drawing.verdict && verdictView(drawing.verdict, talk),
      h("div", { class: "footnote" }, drawing.map && this.note(drawing.map.note)),
    ]);
    const table = tables.get(talk.name);
    if (table && drawing.table)
      patch(table, [this.table([drawing], () => tableView(drawing.table, drawing.methods, talk))]);
    this.root.toggleAttribute("data-busy", talk.busy);
    this.root.toggleAttribute("data-waiting", talk.done.length > 0);
  }
}

/** The table is a component apart, so that the page can put things between it and the verdict. */
export default function (component) {
  const { parentElement } = component;
  const { name, isTable } = component.data;
  let root = parentElement.querySelector(".stage");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = isTable ? "stage comparison" : "stage pictures";
    if (isTable) tables.set(name, root);
    else stages.set(name, new Stage(name, root));
  }
  const stage = stages.get(name);
  if (!isTable) Object.assign(stage.talk, { page: component }).hear();
  stage?.redraw();
  return () => isTable || stage.listening.abort();
}
