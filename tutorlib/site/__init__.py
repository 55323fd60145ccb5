"""The browser edition: the course as a static site, where Python runs in the learner's browser.

packages      fetches the pinned wheels and npm packages
runtime       makes them into Python for a browser; distribution adds matplotlib and h5py
jupyter       unpacks JupyterLite's pages; contents is the folder of lessons that they show
pages         fills in our own pages, from web/ and words
languages     says which languages there are; each has its own lessons, pages and menus
build         puts it all together; destination writes it, and preview serves it
inside/       the Python that runs in the browser
"""

# A site, or a part of one: each file's content, by its path.
Files = dict[str, bytes]
