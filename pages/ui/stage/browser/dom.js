// Elements as plain descriptions, and a way to make the page match them. Text is only ever text.

const SVG = "http://www.w3.org/2000/svg";

/** Properties are attributes, apart from `on…` (listeners), `value`, and `ref` (told the element). */
export const h = (tag, properties = {}, ...children) => ({ tag, properties, children });

/** Elements are reused by position, so a child that is false still keeps its place. */
export function patch(parent, children) {
  const wanted = children.flat(Infinity);
  wanted.forEach((child, i) => {
    const old = parent.childNodes[i];
    const node = old && old.localName === child?.tag ? old : create(parent, child?.tag);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    if (child?.tag) update(node, child);
    else if (node.textContent !== (child || "")) node.textContent = child || "";
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function create(parent, tag) {
  if (!tag) return document.createTextNode("");
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, description) {
  if (description === node.description) return;
  const { properties, children } = description;
  const before = node.description?.properties ?? {};
  node.description = description;
  patch(node, children);
  for (const name in { ...before, ...properties }) {
    const value = properties[name];
    if (name === "ref") value?.(node);
    // A listener's result is dropped, since false would cancel the event.
    else if (name.startsWith("on")) node[name] = value ? (event) => void value(event) : null;
    else if (name === "value") node.value === String(value) || (node.value = value);
    else if (value === before[name]) continue;
    else if (value == null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}

/** Describes something afresh only when one of its inputs has changed. */
export function remembering() {
  let known, description;
  return (inputs, describe) => {
    if (inputs.some((input, i) => input !== known?.[i])) description = describe();
    known = inputs;
    return description;
  };
}

/** A message comes as its own words and the user's names, in turn. */
export const words = (runs) =>
  runs.map((run, i) => h("span", { class: i % 2 ? "named" : null }, run));

export const button = (label, onclick, properties = {}) =>
  h("button", { type: "button", onclick, ...properties }, label);

export const toggle = (label, pressed, onclick, title) =>
  button(label, onclick, { "aria-pressed": Boolean(pressed), title });

/** `options` pairs each value, which may be any JSON, with its label. */
export function select(label, options, chosen, choose) {
  const onchange = ({ target }) => choose(options[target.selectedIndex][0]);
  return h(
    "select",
    { "aria-label": label, onchange, value: JSON.stringify(chosen) },
    options.map(([value, text]) => h("option", { value: JSON.stringify(value) }, text)),
  );
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const between = (from, to, share) => from + (to - from) * share;
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A number that glides to where it is sent, and asks for a redraw until it is there. */
export class Glide {
  constructor(value, milliseconds, redraw) {
    Object.assign(this, { from: value, to: value, since: -Infinity, milliseconds, redraw });
  }

  send(to, from = this.value) {
    Object.assign(this, { from, to, since: prefersStillness() ? -Infinity : performance.now() });
  }

  get value() {
    const time = (performance.now() - this.since) / this.milliseconds;
    if (time >= 1) return this.to;
    this.redraw();
    return between(this.from, this.to, 1 - (1 - time) ** 3);
  }
}
