"""Questions on the Python that the course uses. Python itself supplies the answers."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from tutorlib.exercises.drills.answers import NUMBER, NUMBERS, TEXT
from tutorlib.exercises.drills.parts._common import chain, table
from tutorlib.exercises.drills.question import Question
from tutorlib.language import phrase, tr
from tutorlib.views import draw

LAST_LINE = phrase("In Python, what does the last line give?")
TUTORIAL = phrase("https://docs.python.org/3/tutorial/")


def indexing(rng: Random) -> Question:
    rows = [rng.sample(range(low, low + 10), 3) for low in (10, 20)]
    row, column = rng.randrange(2), rng.choice([0, 1, -1])
    return Question(
        tr(LAST_LINE),
        f"rows = {rows}\nrows[{row}][{column}]",
        NUMBER,
        tr(
            "Places count from 0, and -1 is the last. `rows[{row}]` is `{values}`.",
            row=row,
            values=rows[row],
        ),
        rows[row][column],
        lambda: draw.tensor(rows, {(row, column % 3): draw.PICKED}),
    )


def slicing(rng: Random) -> Question:
    prices, start = rng.sample(range(10, 40), 6), rng.randint(1, 3)
    stop = start + 2
    return Question(
        tr(LAST_LINE),
        f"prices = {prices}\nprices[{start}:{stop}]",
        NUMBERS,
        tr(
            "A slice starts at place {start}, counting from 0, and stops before place {stop}.",
            start=start,
            stop=stop,
        ),
        [prices[start], prices[start + 1]],
        lambda: draw.tensor(prices, {(at,): draw.PICKED for at in range(start, stop)}),
    )


def functions(rng: Random) -> Question:
    price, usual, count = rng.randint(2, 9), rng.randint(1, 3), rng.randint(4, 6)
    return Question(
        tr(LAST_LINE),
        f"def cost(price, count={usual}):\n    return price * count\n\n"
        f"cost({price}) + cost(1, count={count})",
        NUMBER,
        tr(
            "The first call leaves `count` at {usual}, and returns {first}. The second sets it to "
            "{count}, and returns {count}.",
            usual=usual,
            first=price * usual,
            count=count,
        ),
        price * usual + count,
        lambda: table(
            {
                "price": [price, 1],
                "count": [usual, count],
                tr("returns", context="a row of a function's results"): [price * usual, count],
            }
        ),
    )


def loops(rng: Random) -> Question:
    start, turns = rng.randrange(10, 60, 10), rng.randint(3, 5)
    totals = [start + step * (step + 1) // 2 for step in range(turns)]
    return Question(
        tr(LAST_LINE),
        f"total = {start}\nfor step in range({turns}):\n    total += step\ntotal",
        NUMBER,
        tr(
            "`range({turns})` gives 0 to {last}, and `+=` adds each of them to `total`.",
            turns=turns,
            last=turns - 1,
        ),
        totals[-1],
        lambda: table({"step": range(turns), "total": totals}, [turns - 1]),
    )


def comprehensions(rng: Random) -> Question:
    sizes, times = rng.sample(range(1, 10), 4), rng.choice([2, 3, 10])
    limit = sorted(sizes)[1]
    kept = [at for at, size in enumerate(sizes) if size > limit]
    return Question(
        tr(LAST_LINE),
        f"[{times} * size for size in {sizes} if size > {limit}]",
        NUMBERS,
        tr(
            "It makes a new list: `{times} * size` for each size that is above {limit}, in order.",
            times=times,
            limit=limit,
        ),
        [times * sizes[at] for at in kept],
        lambda: table({"size": sizes, f"{times} * size": [times * size for size in sizes]}, kept),
    )


def format_strings(rng: Random) -> Question:
    whole, tenths = rng.randint(1, 9), rng.randint(1, 8)
    loss, text = f"{whole}.{tenths}{rng.randint(6, 9)}1", f"{whole}.{tenths + 1}"
    return Question(
        tr("In Python, what **text** does the last line give?"),
        f'loss = {loss}\nf"{{loss:.1f}}"',
        TEXT,
        tr(
            "In an f-string, a name in braces stands for its value. `:.1f` rounds it to 1 decimal "
            "place."
        ),
        text,
        lambda: chain(loss, (":.1f", text)),
    )


class Skill(NamedTuple):
    title: str
    page: str  # of Python's own tutorial
    question: Callable[[Random], Question]


SKILLS = {
    "indexing": Skill(phrase("Lists and their indexes"), "introduction.html#lists", indexing),
    "slicing": Skill(phrase("Slices"), "introduction.html#lists", slicing),
    "functions": Skill(phrase("Functions"), "controlflow.html#defining-functions", functions),
    "loops": Skill(phrase("Loops and range"), "controlflow.html#for-statements", loops),
    "comprehensions": Skill(
        phrase("List comprehensions"), "datastructures.html#list-comprehensions", comprehensions
    ),
    "format_strings": Skill(
        phrase("Format strings"), "inputoutput.html#formatted-string-literals", format_strings
    ),
}
