"""The visual language: every colour has a meaning, a light value and a dark value."""

_PALETTE = {
    # name: (in a light theme, in a dark theme)
    "paper": ("#fcfcfd", "#1b1d22"),
    "ink": ("#1f2430", "#e8eaf0"),
    "muted": ("#5f6878", "#a3abbb"),
    "rule": ("#c9ced8", "#4a505d"),
    "blue": ("#1d64c8", "#74b0ff"),
    "orange": ("#b8510a", "#ffa65c"),
    "teal": ("#08786f", "#4fd1c0"),
    "purple": ("#7c45c9", "#c3a0ff"),
    "pink": ("#c02a7b", "#ff8ac4"),
    "olive": ("#6a7011", "#c5cf5a"),
    "gold": ("#8f6500", "#ffd24d"),
    "glow": ("#ffc61a", "#b38600"),
    "green": ("#1b7a36", "#68d483"),
    "red": ("#c62b2b", "#ff8a80"),
}


def _colour(name: str) -> str:
    return f"var(--{name})"


PAPER, INK, MUTED, RULE = map(_colour, ("paper", "ink", "muted", "rule"))
SERIES = tuple(map(_colour, ("blue", "orange", "teal", "purple", "pink", "olive")))
BLUE, ORANGE, TEAL, PURPLE, PINK, OLIVE = SERIES
FOCUS = _colour("gold")  # lines and words that say "look here"
GLOW = _colour("glow")  # the highlighter behind them
GOOD, BAD = _colour("green"), _colour("red")
VALUE, GRADIENT = BLUE, PINK  # what flows forward, and what flows back

WIDTH = 660  # what a notebook has room for in a window 800 pixels wide


def axis_colour(axis: int) -> str:
    """The colour that an axis (counted from 0) has in every picture of the course."""
    return SERIES[axis % len(SERIES)]


def series_colour(number: int) -> str:
    """A colour for the nth class, batch or curve."""
    return SERIES[number % len(SERIES)]


def _variables(dark: bool) -> str:
    return ";".join(f"--{name}:{pair[dark]}" for name, pair in _PALETTE.items())


# For macOS, Windows and Linux. Left to itself, a browser may choose a Japanese font or a serif one.
_CHINESE = "'PingFang SC','Microsoft YaHei','Noto Sans CJK SC','WenQuanYi Micro Hei'"
MONO_FONT = f"Menlo,Consolas,'Liberation Mono','DejaVu Sans Mono',{_CHINESE},monospace"
_TEXT_FONT = f"'Helvetica Neue',Arial,'Liberation Sans',{_CHINESE},sans-serif"
_FONTS = f".tl text{{font-family:{_TEXT_FONT};white-space:pre}}.tl .m{{font-family:{MONO_FONT}}}"

# An <img> cannot see the page's classes, but it is told the page's colour scheme.
IMAGE_CSS = (
    f".tl{{{_variables(False)}}}@media(prefers-color-scheme:dark){{.tl{{{_variables(True)}}}}}"
    + _FONTS
)
PAGE_CSS = (
    f".tl{{{_variables(False)}}}"
    f"[data-jp-theme-light=false] .tl,.vscode-dark .tl,[theme=dark] .tl{{{_variables(True)}}}"
    + _FONTS
)
