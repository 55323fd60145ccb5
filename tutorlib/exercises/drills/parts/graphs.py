"""Questions on graphs, sessions, placeholders, variables and scopes."""

from collections.abc import Iterable
from random import Random
from typing import Any

from tutorlib.exercises.drills.answers import FAILS, NUMBER, SHAPE, TEXT, Form, Kind
from tutorlib.exercises.drills.parts._common import WHAT_VALUE, becomes, lengths, sizes
from tutorlib.exercises.drills.parts._small_graphs import SmallGraph
from tutorlib.exercises.drills.question import Names, Question, run
from tutorlib.language import listed, phrase, sentences, tr
from tutorlib.views import draw
from tutorlib.views.draw.diagram import Arrow, Box, diagram
from tutorlib.views.widgets.graphs.feed_shapes import comparison

WHAT_NAME = phrase("The graph starts empty. What **name** does the last line give?")
WORDS = ["price", "width", "total", "speed", "rate", "score", "size", "cost", "depth", "mass"]
SCOPES = ["north", "south", "shop", "farm", "layer", "model", "input", "loss"]


def _some_of(names: Iterable[str]) -> Form:
    return Form(Kind.SOME, options={name: name for name in names})


def _nodes(names: Names) -> list[Any]:
    return names["tf"].get_default_graph().get_operations()


def _reached(names: Names, fetches: Iterable[str]) -> list[str]:
    """The Python names of the nodes that the real graph leads back to from these fetches."""
    found = [names[fetch].op for fetch in fetches]
    for node in found:
        found += [tensor.op for tensor in node.inputs]
    return [name for name, value in names.items() if getattr(value, "op", None) in found]


def count_nodes(rng: Random) -> Question:
    m, n, k = rng.sample(range(2, 10), 3)
    first, second = rng.sample("+-*", 2)
    last, numbers, ops = rng.choice(
        [
            (f"a {first} b", 0, 1),
            (f"(a {first} b) {second} a", 0, 2),
            (f"(a {first} b) {second} {k}", 1, 2),
            (f"(a {first} {k}) {second} (b {first} {m})", 2, 3),
            (f"(a {first} b) {second} (a {first} b)", 0, 3),
            (f"a {first} ({k} + {n})", 1, 1),
        ]
    )
    code = f'a = tf.constant({m}, name="a")\nb = tf.constant({n}, name="b")\nc = {last}'
    why = tr(
        "Each `tf.constant` is a node, and so is each operator that has a tensor beside it. A "
        "Python number that meets a tensor becomes one more constant. Constants: {constants}. "
        "Operators: {operators}.",
        constants=2 + numbers,
        operators=ops,
    )

    def picture() -> draw.Drawing:
        from tutorlib import explore, tf

        with tf.Graph().as_default() as graph:
            run(code, {"tf": tf})
        return explore.graph(graph).picture.drawing

    return Question(
        tr("The graph starts empty. How many **nodes** does it have after this?"),
        code,
        NUMBER,
        why,
        2 + numbers + ops,
        picture,
        observe=lambda names: len(_nodes(names)),
        in_graph=True,
    )


def edges_leaving(rng: Random) -> Question:
    graph = SmallGraph.random(rng, 2, rng.randint(3, 4))
    name = rng.choice(
        [name for name in graph.names if any(name in i for _, i in graph.ops.values())]
    )
    users = [op for op in graph.ops if name in graph.inputs(op)]
    return Question(
        tr("Which nodes take `{name}` **directly** as an input?", name=name),
        graph.code(),
        _some_of(graph.ops),
        tr("An edge goes from `{name}` to each node whose own line uses `{name}`.", name=name),
        users,
        lambda: graph.drawing([name, *users], dict.fromkeys(users, tr("takes {name}", name=name))),
        observe=lambda names: [
            op for op in graph.ops if any(each is names[name] for each in names[op].op.inputs)
        ],
        in_graph=True,
    )


def repeated_name(rng: Random) -> Question:
    words = rng.sample(WORDS, 2)
    asked = [rng.choice([words[0], *words]) for _ in range(rng.randint(2, 4))]
    given = [
        word + f"_{n}" * bool(n) for at, word in enumerate(asked) for n in [asked[:at].count(word)]
    ]
    lines = [
        f'{"abcd"[at]} = tf.constant({rng.randrange(10)}, name="{word}")'
        for at, word in enumerate(asked)
    ]
    of_node = rng.random() < 0.4
    answer = given[-1] + ":0" * (not of_node)
    rows = [
        [draw.code("abcd"[at]), draw.cell(name), draw.arrow(), draw.code(f"{name}:0")]
        for at, name in enumerate(given)
    ]
    return Question(
        tr(WHAT_NAME),
        "\n".join([*lines, f"{'abcd'[len(asked) - 1]}{'.op' * of_node}.name"]),
        TEXT,
        tr(
            "A name that is taken gets `_1`, then `_2`. That is the name of the node, `.op`. Its "
            "tensor's name adds `:0`, for output 0."
        ),
        answer,
        lambda: draw.grid([["", tr("node"), "", tr("tensor")], *rows], row_gap=0, align="start"),
        in_graph=True,
    )


def _fetching(fetches: list[str], feeds: str = "") -> str:
    names = ", ".join(fetches)
    return f"session.run([{names}]{feeds})" if fetches[1:] else f"session.run({names}{feeds})"


def which_nodes_run(rng: Random) -> Question:
    while True:
        graph = SmallGraph.random(rng, rng.randint(2, 3), 4)
        fetches = sorted(rng.sample(list(graph.ops), rng.choice([1, 1, 2])))
        if 3 < len(needed := graph.needed(fetches)) < len(graph.names):
            break
    return Question(
        tr("Which nodes **run**? Choose all of them, constants too."),
        graph.code(_fetching(fetches)),
        _some_of(graph.names),
        tr(
            "Follow the arrows back from what is fetched. The fetches and their ancestors run, and "
            "the other nodes are skipped."
        ),
        needed,
        lambda: graph.drawing(needed, dict.fromkeys(fetches, tr("fetch"))),
        observe=lambda names: _reached(names, fetches),
        in_graph=True,
    )


def value_of_a_run(rng: Random, are_fed: bool = False) -> Question:
    graph = SmallGraph.random(rng, 2, 3, are_fed)
    fetch = rng.choice(list(graph.ops)[1:])
    feeds = ", ".join(f"{name}: {value}" for name, value in graph.values.items())
    needed = graph.needed([fetch])
    worked = listed(
        tr("`{name}` is {value}", context="a node's value", name=name, value=graph.value(name))
        for name in needed
    )
    return Question(
        tr(WHAT_VALUE),
        graph.code(_fetching([fetch], f", {{{feeds}}}" * are_fed)),
        NUMBER,
        tr("The values flow along the arrows: {values}.", values=worked),
        graph.value(fetch),
        lambda: graph.drawing(needed, {fetch: tr("fetch")}, with_values=True),
        in_graph=True,
    )


def times_run(rng: Random) -> Question:
    graph = SmallGraph.random(rng, 2, 3)
    runs = [
        sorted(rng.sample(list(graph.ops), rng.choice([1, 1, 2]))) for _ in range(rng.randint(2, 3))
    ]
    name = rng.choice(list(graph.ops)[:2])

    def one_run(fetches: list[str]) -> draw.Drawing:
        cells = [
            draw.cell(each, draw.PICKED if each == name else draw.PLAIN)
            if each in graph.needed(fetches)
            else draw.cell(each, draw.GHOST)
            for each in graph.names
        ]
        return draw.row(*cells, gap=4)

    return Question(
        tr("How many **times** does the node `{name}` run in all?", name=name),
        graph.code(*map(_fetching, runs)),
        NUMBER,
        tr(
            "A node runs once in each call that needs it, however many fetches use it. Nothing is "
            "remembered from one call to the next."
        ),
        sum(name in graph.needed(fetches) for fetches in runs),
        lambda: draw.grid(
            [[draw.code(_fetching(each)), one_run(each)] for each in runs], align="start"
        ),
        observe=lambda names: sum(name in _reached(names, fetches) for fetches in runs),
        in_graph=True,
    )


def what_must_be_fed(rng: Random) -> Question:
    graph = SmallGraph.random(rng, 4, 3, are_fed=True)
    fetch = rng.choice(list(graph.ops)[1:])
    needed = graph.needed([fetch])
    fed = [name for name in needed if name in graph.values]

    def is_missed(names: Names, left_out: str) -> bool:
        try:
            names["session"].run(names[fetch], {names[n]: 1 for n in graph.values if n != left_out})
        except names["tf"].errors.InvalidArgumentError:
            return True
        return False

    return Question(
        tr("Which placeholders **must be fed** to fetch `{fetch}`?", fetch=fetch),
        graph.code(),
        _some_of(graph.values),
        tr(
            "Follow the arrows back from `{fetch}`. Only the placeholders that you reach need a "
            "value.",
            fetch=fetch,
        ),
        fed,
        lambda: graph.drawing(needed, dict.fromkeys(fed, tr("feed")) | {fetch: tr("fetch")}),
        observe=lambda names: [name for name in graph.values if is_missed(names, name)],
        in_graph=True,
    )


def does_the_feed_fit(rng: Random) -> Question:
    shape = sizes(rng, rng.randint(1, 3))
    declared = tuple(
        None if rng.random() < (0.2 if at else 0.7) else n for at, n in enumerate(shape)
    )
    fed = rng.choice(
        [shape, shape, shape[::-1], shape[1:], (1, *shape), (*shape[:-1], 1), (1, *shape[1:])]
    )
    fits = len(fed) == len(shape) and all(
        d in (None, n) for d, n in zip(declared, fed, strict=True)
    )
    why = tr("The ranks are equal. An axis of `None` takes any length, and any other must match.")
    if len(fed) != len(shape):
        why = tr(
            "The placeholder has rank {rank}, and the feed has rank {fed_rank}.",
            rank=len(shape),
            fed_rank=len(fed),
        )
    elif not fits:
        why = tr("A length that is not `None` must match exactly. A feed is never broadcast.")
    return Question(
        tr("What is the **shape** of the array that the run returns?"),
        f"x = tf.placeholder(tf.float32, shape={list(declared)})\n"
        f"session.run(x * 2, {{x: np.ones({fed})}})",
        Form(Kind.SHAPE, may_fail=True),
        why,
        list(fed) if fits else FAILS,
        lambda: comparison(declared, fed),
        in_graph=True,
    )


def static_shape(rng: Random) -> Question:
    m, n = sizes(rng, 2)
    result: Any
    axes: Any
    code, result, axes, why = rng.choice(
        [
            (f"x * {n}", [None, m], [0, 1], tr("Working element by element changes no length.")),
            (
                "tf.reduce_sum(x, axis=0)",
                [m],
                [1],
                tr("The unknown axis is the one that disappears."),
            ),
            (
                "tf.reduce_sum(x, axis=1)",
                [None],
                [0],
                tr("Axis 1 disappears, and axis 0 is still unknown."),
            ),
            (
                f"x @ tf.ones([{m}, {n}])",
                [None, n],
                [0, None],
                tr("The number of rows is still unknown."),
            ),
            ("tf.transpose(x)", [m, None], [1, 0], tr("The unknown length moves with its axis.")),
        ]
    )
    return Question(
        tr("What is the **static shape**, `y.shape`? Write `None` for a length that is not known."),
        f"x = tf.placeholder(tf.float32, shape=[None, {m}])\ny = {code}",
        SHAPE,
        why,
        result,
        lambda: becomes(lengths([None, m]), code, lengths(result, axes)),
        observe=lambda names: names["y"],
        in_graph=True,
    )


def variable_after_runs(rng: Random, sessions: tuple[str, ...] = ("session",)) -> Question:
    start, up, reset = rng.randrange(10), rng.randint(2, 5), rng.randrange(20, 60, 10)
    lines = [f"v = tf.Variable({start})", f"up = v.assign_add({up})"]
    if len(sessions) > 1:
        lines.append("one, two = tf.Session(), tf.Session()")
    held: dict[str, int | None] = dict.fromkeys(sessions)
    rows: list[list[Any]] = [["", *(tr("v in {session}", session=name) for name in sessions)]]

    def do(line: str, session: str = "", value: int | None = None) -> None:
        held.update({session: value} if session else {})
        cells = [
            draw.cell(tr("empty", context="a variable with no value"), draw.GHOST)
            if value is None
            else draw.cell(str(value), draw.PICKED if name == session else draw.PLAIN)
            for name, value in held.items()
        ]
        lines.append(line)
        rows.append([draw.code(line), *cells])

    ready = sessions[:1] if rng.random() < 0.2 else sessions
    for session in ready:
        do(f"{session}.run(v.initializer)", session, start)
    for _ in range(rng.randint(2, 4)):
        session = rng.choice(ready)
        now = held[session] or 0
        steps: list[tuple[Any, ...]] = [
            *[(f"{session}.run(up)", session, now + up)] * 5,
            (f"{session}.run(v.assign({reset}))", session, reset),
            (f"{session}.run(v.initializer)", session, start),
            *[(f"v.assign({reset})",), (f"v.assign_sub({up})",)],
        ]
        do(*rng.choice(steps))
    asked = rng.choice(sessions)
    why = tr(
        "An assignment changes the variable each time that it is run, and not when it is built."
    )
    if len(sessions) > 1:
        why = sentences(
            tr("Each session has its own copy of `v`, which is empty until it is initialised."), why
        )
    return Question(
        tr(WHAT_VALUE),
        "\n".join([*lines, f"{asked}.run(v)"]),
        Form(Kind.NUMBER, may_fail=len(sessions) > 1),
        why,
        FAILS if held[asked] is None else held[asked],
        lambda: draw.grid(rows, row_gap=3, align="start"),
        in_graph=True,
    )


def count_trainable(rng: Random) -> Question:
    kinds = [("Variable", "", True)] * 3 + [
        ("Variable", ", trainable=False", False),
        ("constant", "", False),
    ]
    chosen = {name: rng.choice(kinds) for name in rng.sample(WORDS, rng.randint(3, 5))}
    lines = [
        f"{name} = tf.{maker}({rng.randrange(10)}.0{more})"
        for name, (maker, more, _) in chosen.items()
    ]
    cells = [
        draw.cell(name, draw.PICKED if kind[2] else draw.GHOST) for name, kind in chosen.items()
    ]
    return Question(
        tr("The graph starts empty. What is the **value** of the last line?"),
        "\n".join([*lines, "len(tf.trainable_variables())"]),
        NUMBER,
        tr(
            "A variable is trainable unless it was made with `trainable=False`. A constant never "
            "is."
        ),
        sum(is_trainable for *_, is_trainable in chosen.values()),
        lambda: draw.row(*cells, gap=6),
        in_graph=True,
    )


def _in_folders(paths: list[list[str]], asked: int) -> draw.Drawing:
    boxes = [
        Box(
            at,
            path[-1],
            kind="constant",
            frames=tuple("/".join(path[:n]) for n in range(1, len(path))),
            state="now" * (at == asked),
        )
        for at, path in enumerate(paths)
    ]
    return diagram(boxes, [])


def name_in_scopes(rng: Random) -> Question:
    outer, inner = rng.sample(SCOPES, 2)
    words = rng.sample(WORDS, 2)
    lines = [f'with tf.name_scope("{outer}"):']
    paths: list[list[str]] = []

    def add(scopes: list[str], word: str) -> None:
        lines.append(f'{"    " * len(scopes)}{"ab"[len(paths)]} = tf.constant(1, name="{word}")')
        paths.append([*scopes, word])

    why = tr("A node's name starts with each scope that is open around it, outermost first.")
    match rng.randrange(4):
        case 0:
            add([outer], words[0])
            lines.append(f'    with tf.name_scope("{inner}"):')
            add([outer, inner], rng.choice(words))
        case 1:
            lines.append(f'    with tf.name_scope("{inner}"):')
            add([outer, inner], words[0])
            add(rng.choice([[outer], []]), rng.choice(words))
        case 2:
            add([outer], words[0])
            lines.append(f'with tf.name_scope("{inner}"):')
            add([inner], words[0])
        case _:
            add([outer], words[0])
            add([outer], words[0])
            paths[1][-1] += "_1"
            why = sentences(why, tr("A name that is taken in that scope gets `_1`."))
    asked = rng.choice([0, 1, 1, 1])
    return Question(
        tr(WHAT_NAME),
        "\n".join([*lines, f"{'ab'[asked]}.name"]),
        TEXT,
        sentences(why, tr("The tensor's name adds `:0`.")),
        "/".join(paths[asked]) + ":0",
        lambda: _in_folders(paths, asked),
        in_graph=True,
    )


def values_that_cross(rng: Random) -> Question:
    rows, columns = rng.choice([10, 20, 50, 100]), rng.randint(2, 9)
    axis = rng.randrange(2)
    made = {
        "x": f"tf.ones([{rows}, {columns}])",
        "y": "tf.square(x)",
        "z": f"tf.reduce_sum(y, axis={axis})",
        "top": "tf.reduce_max(z)",
    }
    counts = {"x": rows * columns, "y": rows * columns, "z": (columns, rows)[axis]}
    order, cut = list(made), rng.choice([1, 2, 3, 3])
    devices = {name: "/gpu:0" if at < cut else "/cpu:0" for at, name in enumerate(order)}
    lines = [f"    {name} = {code}" for name, code in made.items()]
    lines.insert(cut, 'with tf.device("/cpu:0"):')
    crossing = order[cut - 1]

    def picture() -> draw.Drawing:
        boxes = [Box(name, name, frames=(devices[name],)) for name in order]
        arrows = [
            Arrow(name, order[at + 1], draw.pill(str(counts[name]), colour=colour), colour=colour)
            for at, name in enumerate(counts)
            for colour in [draw.FOCUS if name == crossing else draw.MUTED]
        ]
        return diagram(boxes, arrows)

    return Question(
        tr("How many **values** travel along the edge between the two devices?"),
        "\n".join(['with tf.device("/gpu:0"):', *lines]),
        NUMBER,
        tr(
            "Only `{name}` is made on one device and used on the other. It holds {count} values.",
            name=crossing,
            count=counts[crossing],
        ),
        counts[crossing],
        picture,
        observe=lambda names: sum(
            edge.shape.num_elements()
            for name in order[1:]
            for edge in names[name].op.inputs
            if edge.device != names[name].device
        ),
        in_graph=True,
    )


FORMS = {
    "graph": [count_nodes, count_nodes, edges_leaving, repeated_name],
    "running": [*[which_nodes_run] * 3, value_of_a_run, times_run],
    "feeding": [
        *[what_must_be_fed, does_the_feed_fit] * 2,
        static_shape,
        lambda rng: value_of_a_run(rng, are_fed=True),
    ],
    "state": [
        *[variable_after_runs, lambda rng: variable_after_runs(rng, ("one", "two"))] * 2,
        count_trainable,
    ],
    "scopes": [*[name_in_scopes] * 3, values_that_cross],
}
