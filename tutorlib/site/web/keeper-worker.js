// A Python of its own, which runs one of inside/keeper.py's jobs on a copy of the learner's folder,
// and answers with what the job changed.

import { download, startPython } from "../runtime/python.js";
import { bytesOf, fetchServed, record, recordOfBytes } from "./store.js";

const FOLDER = "/lessons";
const ZIP = "/work.zip";
const started = startPython({}, (name) => {
  try {
    return download(name);
  } catch (error) {
    cutOff(error);
  }
});

// A job may pass over a file that it cannot read. If the connection is to blame, none of it counts.
let isCutOff = false;
function cutOff(error) {
  isCutOff = true;
  throw error;
}

function* walk(FS, folder = "") {
  for (const name of FS.readdir(`${FOLDER}/${folder}`).filter((each) => !/^\.\.?$/.test(each))) {
    const isFolder = FS.isDir(FS.stat(`${FOLDER}/${folder}${name}`).mode);
    yield [folder + name, isFolder];
    if (isFolder) yield* walk(FS, `${folder}${name}/`);
  }
}

const same = (one, other) => one?.length === other.length && one.every((byte, at) => byte === other[at]);

function changes(FS, before, saved) {
  const after = new Map(walk(FS));
  const known = new Set(saved.map((each) => each.path));
  const records = [];
  for (const [path, isFolder] of after) {
    const bytes = isFolder ? null : FS.readFile(`${FOLDER}/${path}`);
    if (isFolder && !known.has(path)) records.push(record(path, "directory", "json", null, 0));
    if (!isFolder && !same(before.get(path), bytes)) records.push(recordOfBytes(path, bytes));
  }
  return { records, deleted: [...before.keys()].filter((path) => !after.has(path)) };
}

async function run({ job, served, saved, zip, language, languageRoot }) {
  const withBytes = async (path) => [path, await fetchServed(languageRoot, path).catch(cutOff)];
  const files = new Map(await Promise.all(served.map(withBytes)));
  saved.filter((each) => each.type !== "directory").forEach((each) => files.set(each.path, bytesOf(each)));
  const python = await started;
  const { FS } = python;
  python.pyimport("shutil").rmtree(FOLDER, true);
  FS.mkdirTree(FOLDER);
  for (const [path, bytes] of files) {
    FS.mkdirTree(python.PATH.dirname(`${FOLDER}/${path}`));
    FS.writeFile(`${FOLDER}/${path}`, bytes);
  }
  FS.writeFile(ZIP, new Uint8Array((await zip?.arrayBuffer()) ?? 0));
  const answer = JSON.parse(python.pyimport("tutorlib.site.inside.keeper").run(job, FOLDER, ZIP, zip?.name ?? "", language));
  return { ...answer, ...changes(FS, files, saved), zip: new Blob([FS.readFile(ZIP)], { type: "application/zip" }) };
}

onmessage = async ({ data, ports: [page] }) => {
  const answer = await run(data).catch((error) => ({ error: String(error).trim().split("\n").pop(), broken: true }));
  page.postMessage(isCutOff ? { isCutOff, broken: true } : answer);
};
