from collections import defaultdict

from tutorlib.exercises.drills.answers import RANK
from tutorlib.exercises.drills.question import Question
from tutorlib.views import draw


def _rank(rng):
    x = tuple(rng.sample(range(2, 10), rng.randrange(1, 5)))
    return Question("What is the **rank**?", "x", RANK, "Count.", len(x), lambda: draw.text("x"), {"x": x})


FORMS = defaultdict(lambda: [_rank])
