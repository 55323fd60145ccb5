"""The part of the browser edition that runs in the browser, under Pyodide."""
