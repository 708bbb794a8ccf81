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

const isUploading = () => Boolean(document.querySelector("[data-testid=stFileChipIconSpinner]"));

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
