// The cost's landscape, with descent's path. From above, its starting point can be dragged.

import { Bowl, pathAndMinimum, shade } from "./bowl.js";
import { Glide, h, remembering, select, toggle } from "./dom.js";
import { Plot, arrowOf, loop, pairs, panel, pointOf } from "./plot.js";

const TURN_PER_PIXEL = 0.01;
const TURN_PER_KEY = 0.15;

export class MapPanel {
  bowl = new Bowl();
  rings = remembering();

  constructor(stage) {
    Object.assign(this, { stage, talk: stage.talk, plot: new Plot(stage) });
    this.lift = new Glide(0, 700, stage.redraw);
  }

  startAt = (place) => ({ start: this.plot.valuesAt(place) });

  fromAbove(map) {
    const { plot, stage, talk } = this;
    const ring = (points, i) => {
      const d = loop(pairs(points).map(plot.pixels));
      return h("path", { class: "ring", d, style: shade((i + 1) / map.rings.length) });
    };
    const held = talk.pending("start")?.start;
    const start = held ? plot.placeAt(held) : pointOf(map.path, 0);
    const move = (place) => talk.try(this.startAt(place));
    const movable = stage.has("start");
    return {
      drawn: () => [
        this.rings([map, `${plot.inner} ${plot.shown}`], () => h("g", {}, map.rings.map(ring))),
        pathAndMinimum(
          stage.player.travelled(pairs(map.path)).map(plot.pixels),
          plot.pixels(map.lowest),
        ),
      ],
      above: movable && plot.handle("Starting point", "start", start, this.startAt, "start"),
      role: "group",
      "aria-label": `The cost over ${map.x.title} and ${map.y.title}, with descent's path.`,
      "data-cursor": movable ? "add" : null,
      // A finger has the handle. Elsewhere it is scrolling.
      onpointerdown: (event) =>
        movable && event.pointerType !== "touch" && plot.drag(event, { move, click: move }),
    };
  }

  asBowl(map, lift) {
    const { bowl, plot, stage } = this;
    const turn = (across, up) => (bowl.turn(across, up), stage.redraw());
    return {
      bare: true,
      drawn: () => bowl.view(map, plot, stage.player, lift),
      role: "application",
      tabindex: 0,
      "aria-label": "The cost as a bowl, with descent's path. Arrow keys turn it.",
      "data-cursor": "turn",
      onpointerdown: (down) => {
        let last = down;
        const move = (_, event) => {
          turn(...["clientX", "clientY"].map((k) => TURN_PER_PIXEL * (event[k] - last[k])));
          last = event;
        };
        plot.drag(down, { move });
      },
      onkeydown: (event) => {
        if (!arrowOf(event)) return;
        event.preventDefault();
        turn(TURN_PER_KEY * arrowOf(event)[0], -TURN_PER_KEY * arrowOf(event)[1]);
      },
    };
  }

  /** With more than two parameters, each axis' title chooses one. */
  titles(map) {
    if (map.parameters.length < 3 || !this.stage.has("axes")) return [map.x.title, map.y.title];
    return ["Across the map", "Up the map"].map((label, k) => {
      const others = map.parameters.filter(([j]) => j !== map.pair[1 - k]);
      const choose = (j) => this.talk.make({ look: { pair: map.pair.with(k, j) } });
      return select(label, others, map.pair[k], choose);
    });
  }

  view(map) {
    const { plot, stage, talk } = this;
    plot.frame(map);
    const raised = Number(Boolean(map.heights));
    if (raised !== this.lift.to) this.lift.send(raised);
    if (raised) this.raisedMap = map;
    const lift = this.lift.value;
    // While it sinks back, the bowl is drawn from the last heights that were sent.
    const look = lift > 0 ? this.asBowl(raised ? map : this.raisedMap, lift) : this.fromAbove(map);
    const turn = (changes) => () => talk.make({ look: changes });
    const tools = [
      map.scaled !== null &&
        stage.has("axes") &&
        toggle(
          "Scaled",
          map.scaled,
          turn({ scaled: !map.scaled }),
          "The weights that descent works with",
        ),
      stage.has("bowl") && toggle("3D", raised, turn({ bowl: !raised }), "The cost as a bowl"),
    ];
    // In the bowl, up is the cost, and both parameters lie along the floor.
    const [across, up] = this.titles(map);
    const titles = raised ? [[across, " and ", up], "cost J"] : [across, up];
    const heading = h(
      "span",
      { class: "reading" },
      map.readings[stage.player.stop].map((part) => h("span", {}, part, " ")),
    );
    return panel(
      "map",
      heading,
      tools,
      plot.view({ ...look, titles }),
      stage.note(map.note),
    );
  }
}
