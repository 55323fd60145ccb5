"""How long a learner waits for a picture.

    python -m tests.benchmarks.repaint [WIDGET ...]

Opens each widget in JupyterLab and works every control in Chromium. A repaint is timed from the
input event to the first frame after the new picture is in the page. A bare ipywidgets slider that
rewrites one word, timed in the same run, shows how much of that is Jupyter's own.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.browser import lab
from tutorlib import explore, tf
from tutorlib.views.showing import view_of

BARE = """
import ipywidgets as w
slider, stage = w.IntSlider(), w.HTML().add_class("tl-stage")
slider.observe(lambda change: setattr(stage, "value", str(change.new)), "value")
w.VBox([slider, stage]).add_class("tl-widget")
"""

# Each control offers a way to make its nth move. A move that changes nothing is not counted.
MEASURE = """async widget => {
  const all = selector => [...widget.querySelectorAll(selector)];
  const choose = (menu, n) => {
    menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
    menu.dispatchEvent(new Event("change", {bubbles: true}));
  };
  const nudge = (handle, n) => handle.dispatchEvent(
    new KeyboardEvent("keydown", {key: n % 2 ? "ArrowLeft" : "ArrowRight", bubbles: true}));
  const kinds = [
    [".noUi-handle", nudge],
    [".widget-toggle-buttons", group => (
      group.querySelector(".mod-active + button") ?? group.querySelector("button")).click()],
    ["input[type=checkbox]", box => box.click()],
    [".tl-control:not(:has(.tl-main)) > button", button => button.click()],
    ["select", choose],
  ];
  const stage = widget.querySelector(".tl-stage"), times = [];
  const pause = ms => new Promise(done => setTimeout(done, ms));
  for (const [selector, move] of kinds)
    for (let at = 0; at < Math.min(3, all(selector).length); at++)
      for (let n = 0; n < 6 && all(selector)[at]; n++) {
        let watcher;
        const painted = new Promise(done => {
          watcher = new MutationObserver(
            () => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
          watcher.observe(stage, {childList: true, subtree: true});
        });
        const began = performance.now();
        move(all(selector)[at], n);
        const ended = await Promise.race([painted, pause(1500)]);
        watcher.disconnect();
        if (ended) times.push(ended - began);
        await pause(30);
      }
  return times;
}"""


def repaints(names):
    sources = {"(bare ipywidgets)": BARE}
    sources |= {name: f"from tutorlib import explore\nexplore.{name}()" for name in names}
    with tempfile.TemporaryDirectory() as folder:
        path = lab.write_notebook(Path(folder, "repaint.ipynb"), "")
        with lab.opened(path) as notebook:
            for name, source in sources.items():
                notebook.run(notebook.cells.first, source)
                widget = notebook.page.locator(".tl-widget")
                widget.locator(".tl-stage").wait_for(state="attached")
                notebook.page.wait_for_timeout(300)
                yield name, widget.evaluate(MEASURE)


def tangled_graph(nodes, scopes):
    choose = random.Random(0).choice
    with tf.Graph().as_default() as graph:
        tensors = [tf.constant(1.0)]
        for at in range(nodes - 1):
            scope = f"part{at * scopes // nodes}/" if scopes else ""
            tensors.append(tf.add(choose(tensors), choose(tensors), name=f"{scope}sum{at}"))
    return graph


def large_things():
    yield "60000×28×28 tensor", tf.constant(np.ones((60000, 28, 28), np.float32))
    yield "1,000 nodes, no scopes", tangled_graph(1000, 0)
    yield "1,000 nodes, 38 scopes", tangled_graph(1000, 38)


def main(names):
    for label, thing in large_things():
        began = time.perf_counter()
        view_of(thing)._repr_mimebundle_()
        print(f"show: {label:28}{1000 * (time.perf_counter() - began):7.0f} ms")
    print(f"\n{'widget':24}{'moves':>6}{'median':>10}{'slowest':>10}{'÷ bare':>8}")
    bare = None
    for name, times in repaints(names or dir(explore)):
        if not times:
            print(f"{name:24}     0  (only a Job, which sets its own pace)")
            continue
        median = statistics.median(times)
        bare = bare or median
        row = f"{name:24}{len(times):6}{median:7.0f} ms{max(times):7.0f} ms{median / bare:8.1f}"
        print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
