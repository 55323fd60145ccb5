import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import (
    as_placeholder,
    assume,
    build_graph,
    choice,
    exercise,
    predict,
    repair,
    right,
    wrong,
)

what_a_line_does = choice(
    "Eager execution is off. What does the line `double = cost * 2` do?",
    wrong(
        "It works out 46 and stores it in `double`.",
        "That is eager execution. Here `cost` has no value yet, so there is nothing to double.",
    ),
    wrong(
        "It raises an error, because `cost` has no value.",
        "Only asking for the value fails. Building more of the plan on top of `cost` is fine.",
    ),
    right(
        "It adds a multiplication to the graph, and `double` stands for its result.",
        "Every op extends the plan and returns a symbolic tensor. The arithmetic comes later.",
    ),
    wrong(
        "It changes the `cost` node so that it gives twice as much.",
        "A node never changes once it is made. The new step is added after it.",
    ),
    hints=["What did `print(cost)` show?", "`*` is another way to write `tf.multiply`."],
    title="What a line does",
)


@predict(
    "value",
    in_graph=True,
    title="Count the nodes",
    hints=[
        "Each `*` or `+` that touches a tensor is one node.",
        "`side` is one node however often it is used. What has to happen to the plain number?",
    ],
    why="There are two constants, `side` and the 1, and two computing nodes, for `*` and `+`.",
)
def count_the_nodes():
    """The graph starts empty. How many nodes does it hold after these lines?"""
    side = tf.constant(4)
    slabs = side * side + 1
    return len(slabs.graph.get_operations())


count_the_nodes.mistake(
    "One short. Besides `side` and the two operators, the plain number 1 needs a constant node.",
    answer=3,
)
count_the_nodes.mistake(
    "One too many. `side` is one node, however often it is used, and the name `slabs` adds none.",
    answer=5,
)
count_the_nodes.mistake(
    "There are two lines, but one line can add several nodes. Count the constants and the "
    "operators.",
    answer=2,
)
count_the_nodes.mistake("That is what `slabs` would come to. The question counts nodes.", answer=17)


def some_gardens(rng):
    scale = rng.pick([1] * 6 + [100])
    inner = rng.numbers(rng.length(), 0, 9 * scale)
    outer = inner + rng.numbers(len(inner), 0, 12 * scale)
    return {"outer": as_placeholder(outer), "inner": as_placeholder(inner)}


@build_graph(
    given=some_gardens,
    assumes=[
        assume.that(
            lambda outer, inner: ((inner >= 0) & (inner <= outer)).all(),
            "The sides are int32, and each pond fits in its lawn.",
        )
    ],
    match="any dtype",
    title="Border area",
    prompt=(
        "A square pond sits in a square lawn of grass. You only build the graph. The check runs "
        "it, on several gardens at once."
    ),
    hints=[
        "Write it just as you would eagerly: the same operators work on symbolic tensors.",
        "The grass is the big square's area minus the small square's area.",
    ],
    why="The code is the same as eager code. Only the moment at which it is computed differs.",
)
def border_area(outer, inner):
    """`outer` and `inner` are symbolic tensors: the sides of the lawn and of the pond.

    Return a tensor for the area of grass that is left around the pond.
    """
    return tf.square(outer) - tf.square(inner)


@border_area.mistake(
    "That is the square of the difference between the sides. Square each side first, and then "
    "subtract."
)
def _(outer, inner):
    return tf.square(outer - inner)


@border_area.mistake("That subtracts lengths. The area of a square is its side times itself.")
def _(outer, inner):
    return outer - inner


@border_area.mistake("That takes the lawn from the pond. The lawn, `outer`, is the larger.")
def _(outer, inner):
    return inner**2 - outer**2


@border_area.mistake("In Python `^` is not a power. Write `outer ** 2`, or use `tf.square`.")
def _(outer, inner):
    return outer ^ 2 - inner ^ 2


@border_area.mistake("A symbolic tensor has no values for `.numpy()` to give. Keep to tf ops.")
def _(outer, inner):
    return outer.numpy() ** 2 - inner.numpy() ** 2


@border_area.mistake(
    "That adds the pond to the lawn. The grass is what is left when the pond is taken away."
)
def _(outer, inner):
    return tf.square(outer) + tf.square(inner)


@border_area.mistake("The lawn's side is squared, but the pond's is not. Both are areas.")
def _(outer, inner):
    return tf.square(outer) - inner


@border_area.mistake("The pond's side is squared, but the lawn's is not. Both are areas.")
def _(outer, inner):
    return outer - tf.square(inner)


@border_area.mistake(
    "That is twice the difference between the sides. An area is a side squared: `** 2`, with "
    "two stars."
)
def _(outer, inner):
    return outer * 2 - inner * 2


@border_area.mistake(
    "That takes the width of the grass as a whole number, and loses a half when the sides differ "
    "by an odd amount. Subtract the two areas."
)
def _(outer, inner):
    width = (outer - inner) // 2
    return 4 * width * (inner + width)


def on_a_small_graph(answer, inputs):
    pair, tensors = tf.constant([5, 3], name="pair"), {}
    for node in sorted({name.partition(":")[0] for name in inputs}, reverse=True):
        if f"{node}:1" in inputs:
            outputs = tf.unstack(pair, name=node)
        else:
            outputs = [tf.reduce_sum(pair, name=node)]
        tensors |= {tensor.name: tensor for tensor in outputs}
    feeding = [tensors[name] for name in inputs]
    last = tf.stack(feeding, name="bill") if feeding else tf.constant(1, name="bill")
    tf.negative(last, name="refund")
    found = answer(last)
    assert isinstance(found, list | tuple), "Return a list."
    assert all(isinstance(name, str) for name in found), (
        "Each item of the list should be a string: a node's `.name`."
    )
    return found


def some_inputs(rng):
    names = ["sand:0", "gravel:0", "slab_10:0", "shed/roof:0", "apart:0", "apart:1", "cement:0"]
    count = rng.pick([2, 0, 1, 3, 2, 7, 5, 12])
    return {"inputs": rng.choice(names, count, replace=count > len(names)).tolist()}


def one_input_twice(rng):
    return {"inputs": [str(rng.choice(["sand:0", "gravel:0"]))] * 2}


@exercise(
    given=[some_inputs, one_input_twice],
    observe=on_a_small_graph,
    in_graph=True,
    title="Made from",
    prompt="The check builds a small graph, with names of its own, and passes one of its tensors. "
    "Give one name for each input of that tensor's node.",
    hints=[
        "`tensor.op` is the node that makes a tensor, and a node's `.inputs` are tensors again.",
        "Go tensor, node, input tensors, and then to the node of each: `each.op.name`.",
    ],
    why="Nodes and edges alternate, so one step back is `.op`, then `.inputs`, then `.op` again.",
)
def made_from(tensor):
    """Return a list of the names of the nodes that feed this tensor's node, in order.

    For the patio's `cost`, that is ["paving", "edging"].
    """
    return [each.op.name for each in tensor.op.inputs]


@made_from.mistake(
    "Those are the names of tensors, with an output number after the colon. Go on to each "
    "tensor's `.op`."
)
def _(tensor):
    return [each.name for each in tensor.op.inputs]


@made_from.mistake(
    "Those are the nodes' types, which say what they do. The task asks for each one's `.name`."
)
def _(tensor):
    return [each.op.type for each in tensor.op.inputs]


@made_from.mistake("An edge has no inputs, but its node has: start from `tensor.op`.")
def _(tensor):
    return [each.op.name for each in tensor.inputs]


@made_from.mistake(
    "Those are the right names, in alphabetical order. Keep them in the order of the node's inputs."
)
def _(tensor):
    return sorted(each.op.name for each in tensor.op.inputs)


@made_from.mistake(
    "A node that feeds two inputs is listed only once. Give one name for each input."
)
def _(tensor):
    return list(dict.fromkeys(each.op.name for each in tensor.op.inputs))


@made_from.mistake(
    "A node's second output ends in `:1`, and that is still there. Ask each tensor's `.op` for "
    "its name."
)
def _(tensor):
    return [each.name.replace(":0", "") for each in tensor.op.inputs]


@made_from.mistake(
    "A name that ends in 0 has lost that too, along with the `:0`. Ask each tensor's `.op` for "
    "its name."
)
def _(tensor):
    return [each.name.rstrip(":0") for each in tensor.op.inputs]


@predict(
    "value",
    in_graph=True,
    title="The third name",
    hints=[
        "The first node gets the name it asks for. Each later one gets a number, starting at 1.",
        "`slab` is a tensor, so its name also says which output of its node it is.",
    ],
    why="The nodes are `slab`, `slab_1` and `slab_2`, and the tensor is output 0 of the last.",
)
def third_slab():
    """The graph starts empty. What is the name at the end? Write it in quotes."""
    for size in [30, 45, 60]:
        slab = tf.constant(size, name="slab")
    return slab.name


third_slab.mistake("That is the node's name. A tensor's adds its output number.", answer="slab_2")
third_slab.mistake(
    "The first is plain `slab`, so the second is `slab_1`. And a tensor's name has a colon.",
    answer="slab_3",
)
third_slab.mistake("No two nodes share a name, and a tensor's name has a colon.", answer="slab")
third_slab.mistake("The first is plain `slab`, so the second is `slab_1`.", answer="slab_3:0")
third_slab.mistake(
    "That is the first tensor's name. The old nodes stay, and keep their names, so the later ones "
    "need new names.",
    answer="slab:0",
)
third_slab.mistake(
    "The number after the colon counts one node's outputs. These are three nodes.", answer="slab:2"
)
third_slab.mistake(
    "That is the second tensor's name. The loop goes round three times.", answer="slab_1:0"
)


def name_and_value(answer, length, width):
    tensor = answer(length, width)
    assert tf.is_tensor(tensor), "Return the tensor that the last op gives you."
    return {"name of the last node": tensor.op.name, "its value": tensor}


@build_graph(
    given=lambda rng: {
        "length": as_placeholder(rng.number(1, 30)),
        "width": as_placeholder(rng.number(1, 30)),
    },
    assumes=[assume.positive("length", "width", say="The two sides are positive int32 scalars.")],
    match="any dtype",
    observe=name_and_value,
    title="Named fence",
    hints=[
        "The fence is twice the sum of the two sides.",
        "An operator such as `*` cannot take a name. Use `tf.multiply(..., name=...)` last.",
    ],
    why="Only `name=` reaches the graph, so the last step is written as a function call.",
)
def named_fence(length, width):
    """Return a tensor for the length of a fence round all four sides of a plot.

    The node that makes it must be named "fence".
    """
    return tf.multiply(length + width, 2, name="fence")


@named_fence.mistake(
    "The last node has a name that TensorFlow made up. Pass `name=` to the last step: the graph "
    "cannot see Python's names."
)
def _(length, width):
    fence = (length + width) * 2
    return fence


@named_fence.mistake("The name is right, but that fences only two of the four sides.")
def _(length, width):
    return tf.add(length, width, name="fence")


@named_fence.mistake("The name is right, but that is the area. A fence goes round the edge.")
def _(length, width):
    return tf.multiply(length, width, name="fence")


@named_fence.mistake("A node is named when it is made, and never after. Pass `name=` to the op.")
def _(length, width):
    fence = (length + width) * 2
    fence.name = "fence"
    return fence


@named_fence.mistake(
    'An earlier node has already taken the name "fence", so the last one got a number. Name only '
    "the last step."
)
def _(length, width):
    return tf.multiply(tf.add(length, width, name="fence"), 2, name="fence")


@named_fence.mistake(
    "The name is right, but that counts the width only once. Double the **sum** of the two sides."
)
def _(length, width):
    return tf.add(2 * length, width, name="fence")


@named_fence.mistake(
    "The name is right, but that counts the length only once. Double the **sum** of the two sides."
)
def _(length, width):
    return tf.add(length, 2 * width, name="fence")


def where_the_nodes_went(answer, side):
    default = tf.get_default_graph()
    graph = answer(side)
    assert isinstance(graph, tf.Graph), "Return the graph itself."
    assert graph not in (default, tf.get_default_graph()), (
        "You returned the default graph. Make a separate one, and leave the default as it is."
    )
    names, strays = ([node.name for node in each.get_operations()] for each in (graph, default))
    assert not strays, f"The default graph gained the nodes `{strays}`. Your graph has `{names}`."
    assert {"side", "floor"} <= set(names), (
        f'Your graph needs the nodes "side" and "floor", and has `{names}`.'
    )
    assert answer(side) is not graph, "Two calls returned the same graph. Make a new one each time."
    assert graph.get_operation_by_name("side").type == "Const", (
        'The node "side" should be a constant.'
    )
    with tf.Session(graph=graph) as session:
        held, floor = session.run(["side:0", "floor:0"])
        longer = session.run("floor:0", {"side:0": held + 1})
    return {"side": held, "floor": floor, "floor, if the node side gave 1 more": longer}


@repair(
    given=lambda rng: {"side": rng.number(1, 12, step=rng.pick([1, 0.5]))},
    trials=8,
    assumes=[assume.positive("side", say="")],
    match="values",
    observe=where_the_nodes_went,
    title="Own graph",
    prompt='This makes a new graph, but returns it empty. It should hold the constant "side" and '
    'its square, "floor". Where did the two nodes go?',
    in_graph=True,
    hints=[
        "Making a graph does not make it the default.",
        "Put both ops inside `with graph.as_default():`.",
    ],
    why="A new constant joins the default graph, and the ops that use it follow it there.",
)
def own_graph(side):
    """Return a new graph that holds the nodes "side" and "floor". Add nothing to any other."""
    graph = tf.Graph()
    with graph.as_default():
        tf.square(tf.constant(side, name="side"), name="floor")
    return graph


@own_graph.starter
def _(side):
    """Return a new graph that holds the nodes "side" and "floor". Add nothing to any other."""
    graph = tf.Graph()
    tf.square(tf.constant(side, name="side"), name="floor")
    return graph


@own_graph.mistake(
    "You returned the default graph. Return a separate one, whose nodes were made inside "
    "`with graph.as_default():`."
)
def _(side):
    tf.square(tf.constant(side, name="side"), name="floor")
    return tf.get_default_graph()


@own_graph.mistake(
    "The nodes still join the old graph. Make both inside a `with graph.as_default():` block."
)
def _(side):
    graph = tf.Graph()
    graph.as_default()
    tf.square(tf.constant(side, name="side"), name="floor")
    return graph


@own_graph.mistake("A graph cannot open a block by itself. Write `with graph.as_default():`.")
def _(side):
    graph = tf.Graph()
    with graph:
        tf.square(tf.constant(side, name="side"), name="floor")
    return graph


@own_graph.mistake(
    "The graph that you returned is empty. Each `tf.Graph()` makes a new one, so return the "
    "very graph in which the nodes were made."
)
def _(side):
    with tf.Graph().as_default():
        tf.square(tf.constant(side, name="side"), name="floor")
    return tf.Graph()


@own_graph.mistake(
    '"floor" has the right value, but it is not worked out from the node "side". Square that '
    "node's own tensor, not another copy of the number."
)
def _(side):
    with tf.Graph().as_default() as graph:
        tf.constant(side, name="side")
        tf.square(side, name="floor")
    return graph


def on_a_strangers_graph(answer, types):
    tf.placeholder(tf.int32)  # so that the default graph's count is not that of an empty one
    makers = {
        "Const": lambda: tf.constant([5, 3]),
        "AddV2": lambda: pair + pair,
        "Mul": lambda: tf.multiply(pair, pair, name="paving"),
        "Square": lambda: tf.square(pair),
        "Unpack": lambda: tf.unstack(pair),
        "NoOp": tf.no_op,
    }
    with tf.Graph().as_default() as graph:
        pair = tf.constant([5, 3], name="sides") if types else None
        for kind in types[1:]:
            makers[kind]()
    counts = answer(graph)
    assert isinstance(counts, dict), "Return a dict."
    assert all(isinstance(kind, str) for kind in counts), "Each key should be a node's `.type`."
    return dict(sorted(counts.items()))


def some_types(rng):
    count = rng.length(0)
    others = rng.choice(["Const", "AddV2", "Mul", "Square", "Unpack", "NoOp"], count).tolist()
    return {"types": ["Const", *others][:count]}  # the others need a constant to work on


@exercise(
    given=some_types,
    title="Count the nodes by type",
    observe=on_a_strangers_graph,
    in_graph=True,
    prompt=(
        "For a first look at a stranger's graph, count its nodes by type. The check builds a "
        "graph of its own, and hands it to you."
    ),
    hints=[
        "`graph.get_operations()` lists the nodes, and each has a `.type`.",
        "Start with `counts = {}`. Then `counts.get(kind, 0) + 1` is the new count for a kind.",
    ],
    why="A graph is ordinary data, which Python can loop over without running any of it.",
)
def census(graph):
    """Return a dict that says how many nodes of each type `graph` has.

    For the patio, that is {"Const": 2, "Mul": 1, "AddV2": 2}.
    """
    counts = {}
    for node in graph.get_operations():
        counts[node.type] = counts.get(node.type, 0) + 1
    return counts


@census.mistake(
    "The keys are the nodes' names, which all differ, so each count is 1. Count by `.type`."
)
def _(graph):
    return {node.name: 1 for node in graph.get_operations()}


@census.mistake("That counts the default graph. Ask the `graph` that you were given.")
def _(graph):
    return {node.type: 1 for node in tf.get_default_graph().get_operations()}


@census.mistake(
    "The types are right, but every count is 1. A type's count must grow with each node of "
    "that type."
)
def _(graph):
    return {node.type: 1 for node in graph.get_operations()}


@census.mistake(
    "A type seen for the first time has no count yet. `counts.get(kind, 0)` gives 0 for it."
)
def _(graph):
    counts = {}
    for node in graph.get_operations():
        counts[node.type] += 1
    return counts


@census.mistake("Loop over the graph's list of nodes, `graph.get_operations()`.")
def _(graph):
    return {node.type: 1 for node in graph}


@census.mistake("Every count is one short. The first node of a type counts too.")
def _(graph):
    types = [node.type for node in graph.get_operations()]
    return {kind: types.count(kind) - 1 for kind in types}


@census.mistake(
    "Each count covers only the last unbroken run of that type. Nodes of one type need not stand "
    "together."
)
def _(graph):
    from itertools import groupby

    runs = groupby(node.type for node in graph.get_operations())
    return {kind: len(list(run)) for kind, run in runs}


@census.mistake("Every count is one too high. A type's count is 0 until its first node is counted.")
def _(graph):
    types = [node.type for node in graph.get_operations()]
    return {kind: types.count(kind) + 1 for kind in types}
