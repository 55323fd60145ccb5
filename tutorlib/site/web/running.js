// Tell the learner how Python is, and give them a way out when it is stuck or has crashed.
// Python cannot be interrupted in a browser, so the way out is always a new one.

import { banner, pythonStatus, reload } from "./notices.js";
import { named } from "./site.js";
import { words } from "./words.js";

const SECONDS_BEFORE_OFFER = 10;

// runtime/kernel.js reports on this.
export const channel = named(`python ${Math.random()}`);
const reports = new BroadcastChannel(channel);

export function watchPython(page, panel) {
  const session = panel.sessionContext;
  let isStarted = false;
  let offer, withdraw, markReady;
  const ready = new Promise((resolve) => (markReady = resolve));

  async function restart(advice) {
    // Select the cell that was running, which is where the advice begins.
    const running = panel.content.widgets.findIndex((cell) => cell.model.executionState === "running");
    if (running >= 0) panel.content.activeCellIndex = running;
    banner(advice);
    await session.restartKernel();
  }

  function stop() {
    if (session.session?.kernel?.status === "busy") return restart(words.stopped);
  }

  function follow(_session, state) {
    clearTimeout(offer);
    withdraw?.();
    if (state === "busy") {
      const show = () => (withdraw = banner(words.stillRunning, { [words.stop]: stop }));
      offer = setTimeout(show, SECONDS_BEFORE_OFFER * 1000);
    }
    isStarted = state === "idle" || (state === "busy" && isStarted);
    pythonStatus(isStarted || !session.session ? "" : words.starting);
    document.documentElement.dataset.python = isStarted ? state : "starting";
    if (isStarted) markReady();
  }

  reports.onmessage = ({ data }) => {
    if (data === "crashed") restart(words.crashed);
    else banner(words.didNotStart, { [words.reload]: reload });
  };
  session.statusChanged.connect(follow);
  follow(session, session.session?.kernel?.status);
  page.addEventListener("stop", () => session.shutdown());
  return { ready, commands: { "notebook:interrupt-kernel": stop, "kernelmenu:interrupt": stop } };
}
