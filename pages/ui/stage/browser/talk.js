// The browser's half of the talk in component.py.

// Key presses that follow each other within this time are one gesture.
const KEY_PAUSE = 600;

export class Talk {
  turn = 0;
  answered = 0;
  done = []; // Finished gestures that have not been answered.
  trial = null; // The gesture under way, as it now stands.
  unsent = false;
  page = null; // The stage's own component. A message from it reruns the whole page.

  constructor(name, onAnswer, onChange) {
    Object.assign(this, { name, onAnswer, onChange });
  }

  get courier() {
    return globalThis.stageCouriers?.get(this.name);
  }

  /** Whether what is on screen is still to be replaced. */
  get busy() {
    return this.answered < this.turn || this.trial !== null;
  }

  hear() {
    const answer = this.courier?.data;
    if (!answer || answer === this.last) return;
    // A new token is a new server, or a new visit to the page. It has heard nothing of ours.
    if (answer.token !== this.last?.token) Object.assign(this, { turn: answer.turn, done: [] });
    this.last = answer;
    this.answered = answer.turn;
    this.turn = Math.max(this.turn, answer.turn);
    const made = this.done.filter(({ turn }) => turn <= answer.turn);
    this.done = this.done.slice(made.length);
    if (this.unsent && this.answered === this.turn) this.send();
    this.onAnswer(answer, made);
  }

  /** Only one trial is on its way at a time, so a slow fit skips some and never falls behind. */
  try(gesture) {
    if (JSON.stringify(gesture) === JSON.stringify(this.trial)) return;
    Object.assign(this, { trial: gesture, unsent: true });
    if (this.answered === this.turn) this.send();
    this.onChange();
  }

  tryByKey(gesture) {
    clearTimeout(this.keyTimer);
    this.try(gesture);
    this.keyTimer = setTimeout(() => this.finish(), KEY_PAUSE);
  }

  finishKeys() {
    if (this.keyTimer) this.finish();
  }

  /** End the gesture under way, if there is one. */
  finish() {
    this.keyTimer = clearTimeout(this.keyTimer);
    const gesture = this.trial;
    this.trial = null;
    if (gesture) this.make(gesture);
  }

  cancel() {
    this.keyTimer = clearTimeout(this.keyTimer);
    if (!this.trial) return;
    this.trial = null;
    this.send();
  }

  make(gesture) {
    this.finish();
    this.done.push({ ...gesture, turn: this.turn + 1 });
    this.send();
    this.onChange();
  }

  send() {
    this.turn += 1;
    this.unsent = false;
    const { turn, done, trial } = this;
    const sender = done.length ? this.page : this.courier;
    sender?.setStateValue("message", { token: this.last.token, turn, done, trial });
  }

  /** The newest unanswered gesture that has this key. What it moves is drawn there at once. */
  pending(key) {
    return [...this.done, this.trial].findLast((gesture) => gesture && key in gesture);
  }
}
