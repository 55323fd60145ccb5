// node run.mjs RUNTIME PACKAGES: each line of input names a folder that holds a job for inside.py.
// Each job gets a new Python. They share a process, so that it compiles the WebAssembly only once.

import fs from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

const [runtime, packages] = process.argv.slice(2).map((name) => fs.realpathSync(name));
const { startLessonPython } = await import(pathToFileURL(`${runtime}/python.js`));
const read = (name) => new Uint8Array(fs.readFileSync(`${runtime}/${name}`));

globalThis.processorSeconds = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
};

for await (const folder of createInterface({ input: process.stdin })) {
  // Packs are unpacked into PACKAGES and compiled there, so only the first job pays for that.
  const fsInit = async (FS, { sitePackages }) => {
    const tests = fileURLToPath(new URL("..", import.meta.url));
    for (const [inside, root] of [[sitePackages, packages], ["/job", folder], ["/project/tests", tests]]) {
      FS.mkdirTree(inside);
      FS.mount(FS.filesystems.NODEFS, { root }, inside);
    }
  };
  const options = { fsInit, stdin: () => null, stdout: console.error, env: { PYTHONHASHSEED: "0" } };
  const python = await startLessonPython(options, read);
  await python.runPythonAsync(`
    import sys
    sys.dont_write_bytecode = False
    sys.path.append("/project")
    from tests.pyodide.inside import main
    await main()
  `);
  console.log("done");
}
