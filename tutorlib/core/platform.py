"""What differs when Python runs in a browser, under Pyodide."""

import sys
from collections.abc import Callable

IN_BROWSER = sys.platform == "emscripten"

# Graphviz's WebAssembly build, from DOT to JSON. The site's runtime sets it as Python starts.
graphviz: Callable[[str], str] | None = None
