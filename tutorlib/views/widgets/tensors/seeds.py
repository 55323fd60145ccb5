"""Lesson 04: a seed is the place where a fixed stream of random numbers starts."""

from functools import partial

from tutorlib import tf
from tutorlib.language import phrase, tr
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Widget

DRAW = None
MOST_LINES = 8
# What is said of a draw: beside it, and in the caption.
FRESH = (
    phrase("seed {seed}, draw {number}"),
    phrase("Draw {number} after `set_seed({seed})` gave **new numbers**."),
)
REPEATED = (
    phrase("seed {seed}, draw {number}, again"),
    phrase("Draw {number} after `set_seed({seed})` gave **the same numbers** as before."),
)


def seeds(seed: int = 7, other: int = 8) -> Widget:
    """Set a seed and draw numbers, in any order, and see which draws come out the same.

    explore.seeds()
    explore.seeds(2024, 1)
    """
    actions = {phrase("Draw"): DRAW, f"set_seed({seed})": seed, f"set_seed({other})": other}
    start = ["Draw", "Draw", f"set_seed({seed})", "Draw"]
    return Widget(
        phrase("Replay the randomness"),
        partial(paint, seed),
        presses=Buttons("", actions, start, reset=phrase("Start again")),
    )


def paint(first_seed: int, presses: list[int | None]) -> draw.Picture:
    lines: list[list[draw.Drawing]] = []
    seen: set[tuple[int, ...]] = set()
    for press in [first_seed, *presses]:
        if press is not DRAW:
            tf.random.set_seed(press)
            seed, position = press, 0
            lines.append([draw.code(f"tf.random.set_seed({seed})", size=13, bold=True)])
            caption = tr("The stream of seed {seed} is at its start. Press **Draw**.", seed=seed)
            continue
        numbers = tf.random.uniform([4], 0, 100, tf.int32)
        position += 1
        drawn = tuple(numbers.numpy().tolist())
        is_repeat = drawn in seen
        seen.add(drawn)
        place, news = REPEATED if is_repeat else FRESH
        lines.append(draw_line(drawn, tr(place, seed=seed, number=position), is_repeat))
        caption = tr(news, seed=seed, number=position)
    earlier = [[draw.text("⋮", colour=draw.MUTED)]] * (len(lines) > MOST_LINES)
    table = draw.grid([*earlier, *lines[-MOST_LINES:]], gap=14, row_gap=6, align="start")
    return draw.Picture(table, caption)


def draw_line(drawn: tuple[int, ...], place: str, is_repeat: bool) -> list[draw.Drawing]:
    mark = draw.PICKED if is_repeat else draw.PLAIN
    return [
        draw.code("tf.random.uniform([4], 0, 100, tf.int32)", size=13, colour=draw.MUTED),
        draw.row(*(draw.cell(str(number), mark) for number in drawn), gap=2),
        draw.text(place, size=12, bold=is_repeat),
    ]
