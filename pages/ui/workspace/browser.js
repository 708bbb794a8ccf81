// The browser's half of the talk in browser.py. It keeps the workspace, writes the address, and
// holds a click back until what was typed before it has arrived.
// It is joined to frontend.js and storage.js as one module, which lasts as long as the tab.

const PIECE_BYTES = 6 * 2 ** 20; // As base64, well under Streamlit's limit for one message.
const DIGEST_LENGTH = 64;

let server; // The means to send, from the first of the components on the page.
let status = { turn: 0 }; // Streamlit repeats this in every message.
const say = (news) => server.setStateValue("status", (status = { ...status, ...news }));
const askForRun = () => (say({ turn: status.turn + 1 }), status.turn);

function receive(component) {
  const { data } = component;
  if (data instanceof Uint8Array) return void inTurn(() => keepFile(data));
  if (!("page" in data)) server = component;
  if (data.greet) return void inTurn(greet);

  movesHeard = data.moves;
  if (data.work) inTurn(() => keepWork(data.work));
  if (data.held?.length) inTurn(() => askForMissing(data.held));
  if (data.forget) inTurn(forget);
  if (data.need) inTurn(() => sendPiece(data.need));
  if ("page" in data) {
    page = data.page;
    unfinished = Boolean(data.need || data.go || data.forget);
    if (data.go) goTo(data.go);
    if (data.address) writeAddress(data);
  }
  release(data);
  showBusy();
}

// Storage

let queue = Promise.resolve();
let queued = 0;
let unfinished = false; // The page on screen is only a step on the way to another.
let written; // This tab's document, as of the last write that worked.
const unwritten = new Map(); // What storage refused. It still survives a lost connection.

/** Storage is used one job at a time, in order. */
function inTurn(job) {
  queued += 1;
  showBusy();
  queue = queue
    .then(job)
    .catch(console.error)
    .then(() => ((queued -= 1), showBusy()));
}

const troubleOf = (error) => (error?.name === "QuotaExceededError" ? "full" : "blocked");

async function keep(key, value, write) {
  let trouble = "";
  try {
    await write();
    unwritten.delete(key);
  } catch (error) {
    unwritten.set(key, value);
    trouble = troubleOf(error);
  }
  const changed = trouble !== (status.trouble ?? "");
  if (changed && (trouble || !unwritten.size)) say({ trouble });
}

async function greet() {
  unfinished = true;
  try {
    if (!unwritten.has(WORK)) written = await readItem(WORK);
  } catch (error) {
    status.trouble = troubleOf(error);
  }
  say({});
  server.setTriggerValue("greeting", {
    work: unwritten.get(WORK) ?? written ?? null,
    query: location.search,
    moves: moves(),
  });
}

async function keepWork(work) {
  if (work === (unwritten.get(WORK) ?? written)) return;
  for (const key of unwritten.keys()) {
    if (key !== WORK && !work.includes(key)) unwritten.delete(key);
  }
  await keep(WORK, work, async () => {
    await writeWork(written, work);
    written = work;
  });
}

function keepFile(message) {
  const digest = new TextDecoder().decode(message.subarray(0, DIGEST_LENGTH));
  const bytes = message.slice(DIGEST_LENGTH);
  return keep(digest, bytes, () => writeFile(digest, bytes));
}

async function askForMissing(held) {
  const digests = await missingFiles(held.filter((key) => !unwritten.has(key))).catch(() => []);
  if (digests.length) say({ wish: { count: Date.now(), digests } });
}

async function sendPiece({ digest, start }) {
  const bytes = unwritten.get(digest) ?? (await readItem(digest).catch(() => {})) ?? [];
  const end = start + PIECE_BYTES;
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes.slice(start, end)]));
  await new Promise((resolve) => (reader.onloadend = resolve));
  const text = reader.result.split(",")[1] ?? "";
  server.setTriggerValue("piece", { digest, start, text, last: end >= bytes.length });
}

const startAfresh = () => location.replace(pathOf("home"));
let tabs;
try {
  tabs = new BroadcastChannel("regression-lab");
  tabs.onmessage = startAfresh;
} catch {
  // Where storage is blocked this can be too, and then the tabs share nothing to forget.
}

async function forget() {
  await clearStorage().catch(() => {});
  tabs?.postMessage("forgotten");
  startAfresh();
}

onReconnect(askForRun); // The server may have restarted, or dropped the session.

// The address

let page = "home";
let root; // The app's own path, which differs from host to host.
let lastGo;
let retraced = false; // The last thing done was Back or Forward,
let movesHeard = 0; // and the server has heard of this many.
const moves = () => status.move?.count ?? 0;
addNoStepsWhile(() => retraced && movesHeard < moves());
addEventListener("click", () => (retraced = false), true);

function pathOf(name) {
  root ??= location.pathname.replace(new RegExp(`(/${page})?/?$`), "");
  return `${root}/${name === "home" ? "" : name}`;
}

const pageInAddress = () =>
  location.pathname.slice(pathOf("home").length).replace(/\/$/, "") || "home";

function writeAddress({ address, replace }) {
  // The learner may have gone elsewhere while this was on its way.
  if (movesHeard < moves()) return;
  if (pageInAddress() !== page && retraced) {
    // In a run of quick moves, Streamlit can lose track of the page.
    openAddress();
    reportMove();
  }
  if (pageInAddress() !== page) return;
  const now = new URLSearchParams(location.search);
  const embedding = [...now].filter(([name]) => name.startsWith("embed"));
  const query = String(new URLSearchParams([...Object.entries(address), ...embedding]));
  if (query === String(now)) return;
  const search = query && `?${query}`;
  history[replace ? "replaceState" : "pushState"]({}, "", location.pathname + search);
  tellHost(search);
}

function goTo({ page: name, run }) {
  if (run === lastGo) return;
  lastGo = run;
  history.pushState({}, "", pathOf(name));
  retraced = false;
  openAddress();
}

function reportMove() {
  retraced = true;
  say({ move: { count: moves() + 1, page: pageInAddress(), query: location.search } });
}

const openAddress = () => dispatchEvent(new PopStateEvent("popstate")); // Streamlit listens.
addEventListener("popstate", (event) => event.isTrusted && reportMove());

// Clicks that must wait

let unsent = 0; // How long what was typed may take to be sent, in milliseconds, if anything was.
let waiting = [];

for (const type of ["input", "drop", "keydown", "pointerdown"]) {
  const note = (event) => (unsent = Math.max(unsent, sendingDelay(event)));
  addEventListener(type, note, true);
}
addEventListener("mousedown", keepFocus, true);
addEventListener("click", holdClick, true);

/** Leaving a box redraws the page, which could move a button from under a half-made click. */
function keepFocus(event) {
  if (unsent && event.button === 0 && event.target.closest?.(ACTIONS)) event.preventDefault();
}

async function holdClick(event) {
  const target = event.target.closest?.(ACTIONS);
  if (!target || !event.isTrusted || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // A download is made by the run that drew its button, so that run must be the latest.
  const until = target.matches(DOWNLOADS) ? "finished" : "heard";
  if (until === "heard" && !unsent && !waiting.length && !isUploading()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  target.focus({ preventScroll: true });
  const click = { target, label: target.textContent, until, turn: Infinity };
  waiting.push(click);
  showBusy();

  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const delay = unsent;
  unsent = 0;
  while (isUploading()) await pause(100);
  await pause(delay);
  click.turn = askForRun(); // Its message carries the value of every widget.
}

function release(data) {
  const due = waiting.filter(({ until, turn }) => (data[until] ?? data.finished) >= turn);
  waiting = waiting.filter((click) => !due.includes(click));
  for (const { target, label } of due) {
    const redrawn = [...document.querySelectorAll(ACTIONS)].find((e) => e.textContent === label);
    (target.isConnected ? target : redrawn)?.click();
  }
}

function showBusy() {
  const html = document.documentElement;
  html.toggleAttribute("data-click-waiting", waiting.length > 0);
  html.toggleAttribute("data-busy", unfinished || queued > 0 || waiting.length > 0);
}

// Starting

export default function () {
  if (window.workspaceInbox?.push === receive) return;
  const early = window.workspaceInbox ?? [];
  // The server came back with a newer version of this program, and the older one still listens.
  if (!Array.isArray(early)) return location.reload();
  window.workspaceInbox = { push: receive };
  early.forEach(receive);
}
