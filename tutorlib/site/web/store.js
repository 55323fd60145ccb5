// The files that the learner has saved, in the IndexedDB database that JupyterLite also uses.
// Each is a record as Jupyter's contents API has it.

export const databaseOf = (root) => `tutorlib ${root.pathname} files`;

// With all of JupyterLite's tables there from the start, no tab ever has to upgrade the database.
const TABLES = ["files", "counters", "checkpoints", "local-forage-detect-blob-support"];

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export async function openStore(root) {
  const request = indexedDB.open(databaseOf(root));
  request.onupgradeneeded = () => TABLES.forEach((name) => request.result.createObjectStore(name));
  const database = await result(request);
  const files = () => database.transaction("files").objectStore("files");
  return {
    all: () => result(files().getAll()),
    paths: () => result(files().getAllKeys()),

    // All or nothing. It is handed to the browser before this returns, so it outlives the page.
    change: (records, deleted = []) =>
      new Promise((resolve, reject) => {
        const transaction = database.transaction("files", "readwrite");
        records.forEach((each) => transaction.objectStore("files").put(each, each.path));
        deleted.forEach((path) => transaction.objectStore("files").delete(path));
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
        transaction.commit();
      }),
  };
}

export function record(path, type, format, content, size) {
  const now = new Date().toISOString();
  const mimetype = { json: "application/json", text: "text/plain" }[format] ?? "application/octet-stream";
  const name = path.split("/").pop();
  return { name, path, type, format, content, size, mimetype, created: now, last_modified: now, writable: true };
}

export function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

export const base64Of = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

// JupyterLite turns this into text or JSON for whoever asks, so a damaged notebook is kept too.
export function recordOfBytes(path, bytes) {
  return record(path, path.endsWith(".ipynb") ? "notebook" : "file", "base64", base64Of(bytes), bytes.length);
}

// One of the site's own files, as it is before the learner saves over it.
export async function fetchServed(root, path) {
  const response = await fetch(`${root}files/${path.split("/").map(encodeURIComponent).join("/")}`);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
