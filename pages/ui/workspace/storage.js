// The learner's work in IndexedDB: one JSON document, and each file under its digest.

const STORE = "items";
const WORK = "work";
const OPENING_MILLISECONDS = 5000;

const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Runs `act` on the store as one transaction, which other tabs wait for. */
async function withStore(mode, act) {
  const opening = indexedDB.open("regression-lab", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const tooSlow = new Promise((_, reject) => setTimeout(reject, OPENING_MILLISECONDS));
  const database = await Promise.race([answer(opening), tooSlow]);
  try {
    const transaction = database.transaction(STORE, mode);
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [result] = await Promise.all([act(transaction.objectStore(STORE)), done]);
    return result;
  } finally {
    database.close();
  }
}

const readItem = (key) => withStore("readonly", (store) => answer(store.get(key)));
const writeFile = (digest, bytes) => withStore("readwrite", (store) => store.put(bytes, digest));
const clearStorage = () => withStore("readwrite", (store) => store.clear());

/** Stores what this tab changed between two documents, and drops the files no longer named. */
const writeWork = (before, after) =>
  withStore("readwrite", async (store) => {
    const stored = await answer(store.get(WORK));
    const parsed = [stored, before, after].map((text) => text && JSON.parse(text));
    const merged = JSON.stringify(merge(...parsed) ?? parsed[2]);
    store.put(merged, WORK);
    for (const key of await answer(store.getAllKeys())) {
      if (key !== WORK && !merged.includes(key)) store.delete(key);
    }
  });

/** Those of the files that the stored document names, but the store lacks. */
const missingFiles = (digests) =>
  withStore("readonly", async (store) => {
    const [work, keys] = await Promise.all([answer(store.get(WORK)), answer(store.getAllKeys())]);
    return digests.filter((digest) => work?.includes(digest) && !keys.includes(digest));
  });

const isObject = (value) => value instanceof Object && !Array.isArray(value);

/** A three-way merge: what this tab changed is taken from it, and the rest stays as stored. */
function merge(stored, before, after) {
  if (JSON.stringify(before) === JSON.stringify(after)) return stored;
  if (!isObject(stored) || !isObject(after)) return after;
  const maps = [stored, isObject(before) ? before : {}, after].map(
    (object) => new Map(Object.entries(object)),
  );
  const keys = new Set([...maps[0].keys(), ...maps[2].keys()]);
  return Object.fromEntries([...keys].map((key) => [key, merge(...maps.map((m) => m.get(key)))]));
}
