"""Read the numbers that a widget states, and make up formulas to give it."""

import re

NUMBER = r"-?(?:\d[\d.]*\d|\d|inf|nan)(?:e-?\d+)?"


def stated(widget, pattern):
    """The numbers that stand at each # of a pattern in the caption, ignoring bold marks."""
    caption = widget.picture.caption.replace("**", "")
    found = re.search(re.escape(pattern).replace(r"\#", f"({NUMBER})"), caption)
    assert found, f"{pattern!r} is not in {caption!r}, at {widget.settings}"
    numbers = [float(number) for number in found.groups()]
    return numbers[0] if len(numbers) == 1 else numbers


def formula(random, names=("x",), depth=3):
    """Text with small whole numbers, so that corners and gaps fall on the sliders' stops."""
    if depth == 0 or random.random() < 0.15:
        name = random.choice(names)
        return random.choice([name, name, f"({name} - 1)", str(random.randint(1, 3))])
    one, other = (formula(random, names, depth - 1) for _ in range(2))
    if random.random() < 0.5:
        calls = ["abs", "abs", "relu", "sin", "cos", "tanh", "sigmoid", "square", "exp", "log"]
        return f"{random.choice([*calls, 'sqrt'])}({one})"
    return f"({one} {random.choice('++--**/')} {other})"
