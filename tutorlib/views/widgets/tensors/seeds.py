"""Lesson 04: a seed is the place where a fixed stream of random numbers starts."""

from functools import partial

from tutorlib import tf
from tutorlib.views import draw
from tutorlib.views.shell import Buttons, Widget

DRAW = None
MOST_LINES = 8


def seeds(seed: int = 7, other: int = 8) -> Widget:
    """Set a seed and draw numbers, in any order, and see which draws come out the same.

    explore.seeds()
    explore.seeds(2024, 1)
    """
    actions = {"Draw": DRAW, f"set_seed({seed})": seed, f"set_seed({other})": other}
    start = ["Draw", "Draw", f"set_seed({seed})", "Draw"]
    return Widget(
        "Replay the randomness",
        partial(paint, seed),
        presses=Buttons("", actions, start, reset="Start again"),
    )


def paint(first_seed: int, presses: list[int | None]) -> draw.Picture:
    lines: list[list[draw.Drawing]] = []
    seen: set[tuple[int, ...]] = set()
    for press in [first_seed, *presses]:
        if press is not DRAW:
            tf.random.set_seed(press)
            seed, position = press, 0
            lines.append([draw.code(f"tf.random.set_seed({seed})", size=13, bold=True)])
            caption = f"The stream of seed {seed} is at its start. Press **Draw**."
            continue
        numbers = tf.random.uniform([4], 0, 100, tf.int32)
        position += 1
        drawn = tuple(numbers.numpy().tolist())
        is_repeat = drawn in seen
        seen.add(drawn)
        lines.append(draw_line(drawn, f"seed {seed}, draw {position}", is_repeat))
        news = "**the same numbers** as before" if is_repeat else "**new numbers**"
        caption = f"Draw {position} after `set_seed({seed})` gave {news}."
    earlier = [[draw.text("⋮", colour=draw.MUTED)]] * (len(lines) > MOST_LINES)
    table = draw.grid([*earlier, *lines[-MOST_LINES:]], gap=14, row_gap=6, align="start")
    return draw.Picture(table, caption)


def draw_line(drawn: tuple[int, ...], place: str, is_repeat: bool) -> list[draw.Drawing]:
    mark = draw.PICKED if is_repeat else draw.PLAIN
    return [
        draw.code("tf.random.uniform([4], 0, 100, tf.int32)", size=13, colour=draw.MUTED),
        draw.row(*(draw.cell(str(number), mark) for number in drawn), gap=2),
        draw.text(place + ", again" * is_repeat, size=12, bold=is_repeat),
    ]
