// What browser.js knows of Streamlit's own page. None of it is promised. Where it stops being
// true, a click is no longer held back, or the work returns at the next click and not before.

const DOWNLOADS = ".stDownloadButton button";
const ACTIONS = `${DOWNLOADS}, .stButton button, .stFormSubmitButton button,
  a[data-testid=stTopNavLink], a[data-testid=stSidebarNavLink], a[data-testid=stPageLink-NavLink]`;

/** How long Streamlit may take to send what an event changed, in milliseconds; 0 for nothing. */
function sendingDelay({ type, target }) {
  if (target.closest?.(".stDataFrame, .gdg-input")) return 250;
  return type === "input" || type === "drop" ? 30 : 0;
}

// An uploader shows nothing for one round trip after a file is picked, and then a spinner.
let picked;
for (const type of ["input", "drop"]) {
  const note = ({ target, dataTransfer }) => {
    if ((dataTransfer ?? target).files?.length) picked = target.closest(".stFileUploader");
  };
  addEventListener(type, note, true);
}

function isUploading() {
  if (!picked?.isConnected || picked.querySelector("[data-testid=stFileChips]")) picked = null;
  return Boolean(picked || document.querySelector("[data-testid=stFileChipIconSpinner]"));
}

function onReconnect(act) {
  const attribute = "data-test-connection-state";
  const app = document.querySelector(`[${attribute}]`);
  const watcher = new MutationObserver(() => app.getAttribute(attribute) === "CONNECTED" && act());
  if (app) watcher.observe(app, { attributeFilter: [attribute] });
}

/** A host that shows the app in a frame copies the address from this message. */
function tellHost(queryParams) {
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams };
  if (parent !== window) parent.postMessage(message, "*");
}

/**
 * Streamlit adds a step to the history whenever a page arrives that the address does not name.
 * After two quick Backs the first one's page does, and that would cut off all the Forwards.
 */
function addNoStepsWhile(isRetracing) {
  const pushState = history.pushState.bind(history);
  history.pushState = (...step) => void (isRetracing() || pushState(...step));
}
