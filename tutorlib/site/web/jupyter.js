// A page of Jupyter: a notebook, another file, or the list of files.

import { mendDrive } from "./drive.js";
import { downloadInOurLanguage, fetchInOurLanguage } from "./language.js";
import { block, status } from "./notices.js";
import { keepAll } from "./offline.js";
import { joinLinesOnOpening } from "./opening.js";
import { openPage } from "./page.js";
import { linkCommands, returnToPlace } from "./place.js";
import { addRunButtons } from "./run-buttons.js";
import { channel, watchPython } from "./running.js";
import { saveEveryChange } from "./saving.js";
import { addressOf, languageRoot, pause, root, site } from "./site.js";
import { databaseOf } from "./store.js";
import { takeFile, withFolder } from "./tabs.js";
import { words } from "./words.js";
import { upgrade } from "./work.js";

const SECONDS_BEFORE_KEEPING = 20;
const MENUS = "@jupyterlab/translation-extension:plugin";
const kind = document.body.dataset.notebook;
const at = (path) => root.pathname + path;

function configuration(page) {
  const kernel = {
    pyodideUrl: at("runtime/kernel.js"),
    disablePyPIFallback: true,
    loadPyodideOptions: {
      packages: ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"],
      env: { JPY_SESSION_NAME: `/drive/${page.path}` },
      channel,
      language: site.language,
      lessons: `${languageRoot}files/`,
    },
  };
  return {
    ...site.jupyter,
    appName: [site.titles[page.path] ?? page.path, site.title].filter(Boolean).join(" · "), // the tab's title
    appUrl: `/${kind}`,
    notebookPage: kind,
    baseUrl: at(""),
    fullStaticUrl: at("build"),
    fullLabextensionsUrl: at("extensions"),
    settingsUrl: at("build/schemas"),
    settingsOverrides: { ...site.jupyter.settingsOverrides, [MENUS]: { locale: site.locale } },
    contentsStorageName: databaseOf(root),
    litePluginSettings: { "@jupyterlite/pyodide-kernel-extension:kernel": kernel },
    federated_extensions: [...site.jupyter.federated_extensions, OURS],
  };
}

// Jupyter takes us for one of its extensions, and so hands us the app and its shared modules.
const OURS = { name: "tutorlib", load: "../../tutorlib/extension.js", extension: "./extension" };

function startJupyter(page) {
  fetchInOurLanguage();
  document.getElementById("jupyter-config-data").textContent = JSON.stringify(configuration(page));
  return new Promise((resolve, onerror) => {
    window.tutorlibJoined = resolve;
    document.head.append(Object.assign(document.createElement("script"), { src: at(`build/${kind}/bundle.js`), onerror }));
  });
}

// `commands` maps some of Jupyter's commands to what is done in their place.
function replaceCommands(app, commands) {
  const execute = app.commands.execute.bind(app.commands);
  app.commands.execute = async (id, args) => (commands[id] ? commands[id](args) : execute(id, args));
}

async function openedDocument(app) {
  while (!app.shell.currentWidget?.context) await pause(0.02);
  await app.shell.currentWidget.context.ready;
  return app.shell.currentWidget;
}

async function firstCheck(notebook) {
  const isRun = ({ model }) => model.executionCount && model.sharedModel.source.startsWith("check(");
  do await pause(2);
  while (!notebook.widgets.some(isRun));
}

async function exists(page) {
  return site.files.includes(page.path) || (await page.store.paths()).includes(page.path);
}

openPage(async (page) => {
  status(words.loading);
  const moved = (await upgrade(page))[page.path];
  if (moved) return location.replace(addressOf(moved));
  if (kind !== "tree") {
    if (!(await exists(page))) {
      return block(words.noSuchFile, [page.path ?? ""], { [words.allLessons]: () => location.assign(root) });
    }
    const giveWay = () => page.stop(words.elsewhere, words.elsewhereAdvice, words.carryOnHere);
    await withFolder(() => takeFile(page.path, giveWay));
  }
  const hash = location.hash;
  const { app, shared } = await startJupyter(page);
  joinLinesOnOpening(app.serviceManager.contents);
  downloadInOurLanguage(app.serviceManager.contents);
  await mendDrive(page, shared);
  if (kind === "tree") return status("");
  const panel = await openedDocument(app);
  saveEveryChange(page, panel.context);
  navigator.storage.persist();
  if (kind === "edit") return;
  const python = watchPython(page, panel);
  replaceCommands(app, { ...linkCommands(page, panel), ...python.commands });
  addRunButtons(app, panel.content);
  returnToPlace(page, panel.content, hash);
  // The rest of the site waits until this lesson has all that it needs from the connection.
  await python.ready;
  await Promise.race([firstCheck(panel.content), pause(SECONDS_BEFORE_KEEPING)]);
  keepAll();
});
