// The cost at each step. Dragging across it scrubs through the descent.

import { h } from "./dom.js";
import { Plot, pairs, panel, polyline } from "./plot.js";

export class CostPanel {
  constructor(stage) {
    Object.assign(this, { stage, plot: new Plot(stage) });
  }

  view(cost) {
    const { plot, stage } = this;
    const { player } = stage;
    plot.frame(cost);
    const scrub = ([x]) => player.seek(player.nearest(cost.path, x));
    const drawn = () => {
      const whole = pairs(cost.path).map(plot.pixels);
      const travelled = player.travelled(whole);
      const [cx, cy] = travelled.at(-1);
      return [
        h("path", { class: "under", d: `${polyline(travelled)}V${plot.inner[1]}H${whole[0][0]}Z` }),
        h("path", { class: "line trail", d: polyline(whole) }),
        h("path", { class: "line descent", d: polyline(travelled) }),
        cost.layers.map(plot.layer),
        h("circle", { class: "head", cx, cy, r: 5 }),
      ];
    };
    const figure = plot.view({
      drawn,
      role: "img",
      "aria-label": `The cost at each step. ${cost.note}`,
      "data-cursor": stage.has("play") ? "scrub" : null,
      onpointerdown: (event) =>
        stage.has("play") && plot.drag(event, { move: scrub, click: scrub }),
    });
    const heading = h("span", { class: "reading" }, cost.readings[player.stop]);
    return panel("cost", heading, [], figure, stage.note(cost.note));
  }
}
