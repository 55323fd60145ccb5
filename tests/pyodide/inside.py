"""The half of these tests that runs under Pyodide: cells, in JupyterLite's own kernel."""

import json
import os
from pathlib import Path


class Page:
    """Takes a kernel's outputs as a notebook does."""

    def __init__(self, lite):
        self.outputs = []
        for stream in (lite.stdout_stream, lite.stderr_stream):
            stream.publish_stream_callback = self.write
        shell = lite.ipython_shell
        shell.display_pub.display_data_callback = lambda data, *_: self.display(data)
        shell.display_pub.clear_output_callback = lambda wait: self.outputs.clear()
        shell.displayhook.publish_execution_result = lambda count, data, _: self.display(data)

    def write(self, name, text):
        if self.outputs and self.outputs[-1].get("name") == name:
            self.outputs[-1]["text"] += text
        else:
            self.outputs.append({"name": name, "text": text})

    def display(self, data):
        self.outputs.append({"data": data})


def original(path):
    return Path("/job/originals", path).read_bytes()


async def main():
    import pyodide_kernel as lite
    from js import processorSeconds

    from tutorlib.site.inside.kernel import fit

    job = json.loads(Path("/job/job.json").read_bytes())
    os.environ.update(job["environment"])
    os.chdir("/job")
    # JupyterLite's worker would set these two.
    lite.ipython_shell.send_comm = lambda *_: None
    lite.kernel_instance._parent_header = {}
    page, results = Page(lite), []
    fit(lite.ipython_shell, lite.stdout_stream, lite.stderr_stream, original)
    for source in job["cells"]:
        Path("/job/running.txt").write_text(source, encoding="utf-8")
        page.outputs, began = [], processorSeconds()
        reply = await lite.kernel_instance.run(source)
        error = "\n".join(reply.get("traceback", []))
        seconds = processorSeconds() - began
        results.append({"outputs": page.outputs, "error": error, "seconds": seconds})
    Path("/job/results.json").write_text(json.dumps(results), encoding="utf-8")
