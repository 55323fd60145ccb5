"""Questions on tracing."""

from random import Random

from tutorlib.exercises.drills.answers import NUMBER, NUMBERS
from tutorlib.exercises.drills.question import Question
from tutorlib.language import sentences, tr
from tutorlib.views import draw

Call = tuple[str, str]  # an argument, and what tf.function tells it apart by


def _signature(dtype: str, shape: tuple[int | None, ...]) -> str:
    return tr("{dtype}, shape {shape}", dtype=dtype, shape=shape)


def _argument(rng: Random, kind: str) -> Call:
    m, n = rng.randint(1, 9), rng.randint(1, 9)
    few = rng.randint(2, 4)
    return {
        "python": (str(few), tr("the Python value {value}", value=few)),
        "int": (f"tf.constant({m})", _signature("int32", ())),
        "float": (f"tf.constant({m}.0)", _signature("float32", ())),
        "one": (f"tf.constant([{m}.0])", _signature("float32", (1,))),
        "two": (f"tf.constant([{m}.0, {n}.0])", _signature("float32", (2,))),
        "many": (f"tf.ones([{few}])", _signature("float32", (few,))),
    }[kind]


def _calls(rng: Random, kinds: list[str]) -> list[Call]:
    chosen = rng.sample(kinds, rng.randint(2, 3))
    return [_argument(rng, rng.choice(chosen)) for _ in range(rng.randint(3, 5))]


def _traces(calls: list[Call]) -> draw.Drawing:
    keys = [key for _, key in calls]
    rows = [
        [
            draw.code(f"f({argument})"),
            draw.text(key, colour=draw.MUTED),
            draw.cell(tr("reuses", context="what a call of a tf.function does"), draw.GHOST)
            if key in keys[:at]
            else draw.cell(tr("traces", context="what a call of a tf.function does"), draw.PICKED),
        ]
        for at, (argument, key) in enumerate(calls)
    ]
    return draw.grid(rows, row_gap=4, align="start")


def _count_traces(decorator: str, calls: list[Call], why: str) -> Question:
    lines = [decorator, "def f(x):", '    print("tracing")', "    return x * 2", ""]
    return Question(
        tr("How many **times** is `tracing` printed?"),
        "\n".join([*lines, *(f"f({argument})" for argument, _ in calls)]),
        NUMBER,
        sentences(tr("Python's `print` runs only while the function is traced."), why),
        len({key for _, key in calls}),
        lambda: _traces(calls),
        setup="printed = []\nprint = printed.append",
        observe=lambda names: len(names["printed"]),
    )


def traces_of_calls(rng: Random) -> Question:
    why = tr("It is traced for each new dtype or shape of a tensor, and for each new Python value.")
    calls = _calls(rng, ["python", "python", "int", "float", "one", "two", "many"])
    return _count_traces("@tf.function", calls, why)


def traces_with_a_signature(rng: Random) -> Question:
    calls = [
        (argument, _signature("float32", (None,)))
        for argument, _ in _calls(rng, ["one", "two", "many"])
    ]
    decorator = "@tf.function(input_signature=[tf.TensorSpec([None], tf.float32)])"
    return _count_traces(
        decorator, calls, tr("Every call fits the signature, so one trace serves them all.")
    )


def python_against_ops(rng: Random) -> Question:
    calls = _calls(rng, ["python", "int", "float", "two"])
    traces = len({key for _, key in calls})
    lines = [
        "notes, count = [], tf.Variable(0)\n",
        "@tf.function\ndef f(x):\n    notes.append(1)\n    count.assign_add(1)\n",
        *(f"f({argument})" for argument, _ in calls),
        "[len(notes), int(count)]",
    ]
    return Question(
        tr("What are the two **values** of the last line?"),
        "\n".join(lines),
        NUMBERS,
        tr(
            "`append` is Python, so it runs once for each trace. `assign_add` is an op in the "
            "graph, so it runs once for each call."
        ),
        [traces, len(calls)],
        lambda: _traces(calls),
    )


FORMS = {"tracing": [*[traces_of_calls] * 4, traces_with_a_signature, *[python_against_ops] * 2]}
