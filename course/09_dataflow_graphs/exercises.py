import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import (
    as_placeholder,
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


count_the_nodes.mistake("The plain number 1 needs a constant node of its own.", answer=3)
count_the_nodes.mistake(
    "`side * side` has two arrows from one node. Using a tensor again does not copy its node.",
    answer=5,
)
count_the_nodes.mistake("Count operators, not lines: one line can add several nodes.", answer=2)
count_the_nodes.mistake("That is what `slabs` would come to. The question counts nodes.", answer=17)


@build_graph(
    given=lambda rng: {
        "outer": as_placeholder(rng.integers(6, 10, 3)),
        "inner": as_placeholder(rng.integers(2, 6, 3)),
    },
    prompt=(
        "A square pond sits in a square lawn. You only build the graph. The check runs it, on "
        "three gardens at once."
    ),
    hints=[
        "Write it just as you would eagerly: the same operators work on symbolic tensors.",
        "The grass is the big square's area less the small square's area.",
    ],
    why="The code is the same as eager code. Only the moment at which it is computed differs.",
)
def border_area(outer, inner):
    """`outer` and `inner` are symbolic tensors: the sides of the lawn and of the pond.

    Return a tensor for the area of grass that is left around the pond.
    """
    return tf.square(outer) - tf.square(inner)


@border_area.mistake("That subtracts the sides and then squares. Square each side first.")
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


def on_a_small_graph(answer, names):
    start = tf.constant(1, name=names[0])
    left, right = tf.negative(start, name=names[1]), tf.square(start, name=names[2])
    found = answer(tf.add(left, right, name=names[3]))
    assert isinstance(found, list | tuple), "Return a list."
    assert all(isinstance(name, str) for name in found), "Return each node's `.name`, not the node."
    return found


@exercise(
    given=lambda rng: {"names": rng.permutation(["sand", "gravel", "slabs", "cement"]).tolist()},
    observe=on_a_small_graph,
    in_graph=True,
    prompt="The check builds a small graph, with names of its own, and passes its last tensor.",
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


@made_from.mistake("A name that ends in `:0` is a tensor's. Go on to each tensor's `.op`.")
def _(tensor):
    return [each.name for each in tensor.op.inputs]


@made_from.mistake("A `.type` says what a node does. The task asks for its `.name`.")
def _(tensor):
    return [each.op.type for each in tensor.op.inputs]


@made_from.mistake("An edge has no inputs, but its node has: start from `tensor.op`.")
def _(tensor):
    return [each.op.name for each in tensor.inputs]


@predict(
    "value",
    in_graph=True,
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
    "The Python name `slab` is reused, but the old nodes stay, and keep their names.",
    answer="slab:0",
)
third_slab.mistake(
    "The number after the colon counts one node's outputs. These are three nodes.", answer="slab:2"
)


def name_and_value(answer, length, width):
    tensor = answer(length, width)
    assert tf.is_tensor(tensor), "Return the tensor that the last op gives you."
    return {"name of the last node": tensor.op.name, "value": tensor}


@build_graph(
    given=lambda rng: {
        "length": as_placeholder(rng.integers(5, 10, 2)),
        "width": as_placeholder(rng.integers(2, 5, 2)),
    },
    observe=name_and_value,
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
    "The last step has no name. Pass `name=` to it: the graph cannot see Python's names."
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


def where_the_nodes_went(answer, side):
    graph = answer(side)
    assert isinstance(graph, tf.Graph), "Return the graph itself."
    return {
        "nodes in the returned graph": [node.name for node in graph.get_operations()],
        "nodes in the default graph": len(tf.get_default_graph().get_operations()),
    }


@repair(
    given=lambda rng: {"side": int(rng.integers(2, 9))},
    observe=where_the_nodes_went,
    prompt="This makes a new graph, but returns it empty. Where did the two nodes go?",
    in_graph=True,
    hints=[
        "Making a graph does not make it the default.",
        "Put both ops inside `with graph.as_default():`.",
    ],
    why="Ops join whichever graph is the default when they are called.",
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


@own_graph.mistake("That returns the default graph, with your nodes added to it. Use the new one.")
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


@own_graph.mistake("Nearly. The block opens with `with graph.as_default():`.")
def _(side):
    graph = tf.Graph()
    with graph:
        tf.square(tf.constant(side, name="side"), name="floor")
    return graph


@own_graph.mistake(
    "Each `tf.Graph()` makes another graph. You fill one, and return a different one."
)
def _(side):
    with tf.Graph().as_default():
        tf.square(tf.constant(side, name="side"), name="floor")
    return tf.Graph()


def on_a_strangers_graph(answer, additions, squarings):
    with tf.Graph().as_default() as graph:
        value = tf.constant(1)
        for _ in range(additions):
            value = value + 1
        for _ in range(squarings):
            value = tf.square(value)
    counts = answer(graph)
    assert isinstance(counts, dict), "Return a dict."
    assert all(isinstance(kind, str) for kind in counts), "Each key should be a node's `.type`."
    return dict(sorted(counts.items()))


@exercise(
    given=lambda rng: {"additions": int(rng.integers(2, 5)), "squarings": int(rng.integers(2, 5))},
    observe=on_a_strangers_graph,
    in_graph=True,
    prompt=(
        "For a first look at a stranger's graph, count its nodes by type. The check hands you one "
        "that does some additions and then some squarings."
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


@census.mistake("Every name is different, so each count is 1. Count by `.type`.")
def _(graph):
    return {node.name: 1 for node in graph.get_operations()}


@census.mistake("That counts the default graph. Ask the `graph` that you were given.")
def _(graph):
    return {node.type: 1 for node in tf.get_default_graph().get_operations()}


@census.mistake("The types are right, but every count stays at 1. Add one for each node.")
def _(graph):
    return {node.type: 1 for node in graph.get_operations()}


@census.mistake("A type seen for the first time has no count to add to. Try `counts.get(kind, 0)`.")
def _(graph):
    counts = {}
    for node in graph.get_operations():
        counts[node.type] += 1
    return counts


@census.mistake("Loop over the graph's list of nodes, `graph.get_operations()`.")
def _(graph):
    return {node.type: 1 for node in graph}
