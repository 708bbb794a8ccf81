// A slider over the values that Python offers, with a box for any other.

import { h, toggle } from "./dom.js";

const spelled = (value) => String(Number(value.toPrecision(12)));

export class Dial {
  typing = null; // The box's text, from the first key until it is sent.

  constructor(stage) {
    this.stage = stage;
    this.talk = stage.talk;
  }

  slide = ({ target }) => {
    const gesture = { dial: this.dial.name, value: this.dial.stops[target.value] };
    if (this.byPointer) this.talk.try(gesture);
    else this.talk.tryByKey(gesture);
  };

  press = () => {
    const listening = new AbortController();
    const end = (act) => () => (listening.abort(), (this.byPointer = false), act());
    this.byPointer = true;
    // A tap moves the slider only after the finger has lifted.
    addEventListener("pointerup", () => setTimeout(end(() => this.talk.finish())), listening);
    addEventListener(
      "pointercancel",
      end(() => this.talk.cancel()),
      listening,
    );
  };

  submit = () => {
    const typed = this.typing;
    this.typing = null;
    if (typed !== null) this.talk.make({ dial: this.dial.name, typed });
  };

  view(latest) {
    const gesture = this.talk.pending("dial");
    const own = gesture?.dial === latest.name ? gesture : null;
    const held = this.dial?.stops.includes(own?.value);
    // The stops stay as they were under a drag, or the thumb would slip from the pointer.
    const dial = (this.dial = held ? this.dial : latest);
    const { name, label, stops, limit } = dial;
    const at = held ? stops.indexOf(own.value) : dial.at;
    const auto = dial.auto && !held;
    const share = (position) => position / (stops.length - 1);
    const over = limit && stops.findIndex((stop) => stop >= limit.value);
    const switchAuto = () => this.talk.make({ dial: name, value: auto ? stops[at] : null });
    return h(
      "div",
      {
        class: `dial ${name} ${limit && at >= over ? "over" : ""}`,
        style: `--filled: ${share(at)}; --limit: ${limit ? share(over - 0.5) : 2}`,
      },
      h("span", { class: "label", title: dial.help }, label),
      "auto" in dial && toggle("auto", auto, switchAuto, dial.help),
      h("input", {
        type: "text",
        "aria-label": `${label}, typed`,
        autocomplete: "off",
        value: this.typing ?? own?.typed ?? spelled(stops[at]),
        onfocus: ({ target }) => target.select(),
        oninput: ({ target }) => (this.typing = target.value),
        onkeydown: ({ key }) => key === "Enter" && this.submit(),
        onblur: this.submit,
      }),
      h("input", {
        type: "range",
        "aria-label": label,
        "aria-valuetext": spelled(stops[at]),
        "aria-description": limit ? `${dial.help} (${limit.label})` : dial.help,
        max: stops.length - 1,
        value: at,
        onpointerdown: this.press,
        oninput: this.slide,
      }),
      limit && h("span", { class: "limit" }, limit.label),
    );
  }
}
