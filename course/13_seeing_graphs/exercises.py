import io
import tempfile
from contextlib import redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np

import tutorlib.tf.compat.v1 as tf
from tutorlib.exercises import (
    as_placeholder,
    assume,
    build_graph,
    choice,
    exercise,
    method,
    predict,
    repair,
    right,
    wrong,
)


@predict(
    "value",
    in_graph=True,
    title="Nested name",
    hints=[
        "A node takes the prefix of every block that is open when it is made.",
        "Look at the indentation: the `mast` block has ended before `total` is made.",
    ],
    why="Only `coast` is still open. Where a node's inputs were made has no effect on its name.",
)
def nested_name():
    """The graph starts empty. What is the name at the end? Write it in quotes."""
    with tf.name_scope("coast"):
        with tf.name_scope("mast"):
            speeds = tf.constant([4.0, 6.0], name="speeds")
        total = tf.reduce_sum(speeds, name="total")
    return total.op.name


nested_name.mistake("The `mast` block ended a line earlier.", answer="coast/mast/total")
nested_name.mistake("The prefix is part of the name, and stays after the block.", answer="total")
nested_name.mistake("That is the tensor's name. `.op` is the node.", answer="coast/total:0")
nested_name.mistake("`mast` has ended by then, and `coast` is still open.", answer="mast/total")
nested_name.mistake(
    "That is the constant's name. The code asks about `total`.", answer="coast/mast/speeds"
)


def some_speeds(rng):
    return rng.numbers(rng.length(), 0, 12, step=0.25) + rng.pick([0, 0, 0, 0, 150, 0])


def nodes_between(start, end):
    """The nodes that `end` needs, other than the one that makes `start`, in the order made."""
    needed = {end.op}
    for node in reversed(end.graph.get_operations()):
        if node in needed:
            needed |= {tensor.op for tensor in node.inputs}
    return [node for node in end.graph.get_operations() if node in needed - {start.op}]


def folded(answer, wind):
    result = answer(wind)
    for node in nodes_between(wind, result) if isinstance(result, tf.Tensor) else []:
        assert not node.name.startswith("gustiness_1/"), (
            f'One of your nodes is called `{node.name}`. The name "gustiness" was taken by then, '
            "so that block got a new one. Use the name once, for one block that holds every step."
        )
        assert "gustiness" in node.name.split("/"), (
            f'One of your nodes is called `{node.name}`, so it is not in the scope "gustiness". '
            "Make them all inside one block with exactly that name. Even `-` makes a node."
        )
    return result


@build_graph(
    given=lambda rng: {"wind": as_placeholder(some_speeds(rng))},
    assumes=[assume.not_negative("wind", say="`wind` is a vector of speeds, none negative.")],
    observe=folded,
    title="In a folder",
    hints=[
        "Open `with tf.name_scope(...)`, and build inside it.",
        "The subtraction is a node too, so it belongs inside the block.",
    ],
    why="All three steps are made inside the block, so a viewer can fold them into one box.",
)
def in_a_folder(wind):
    """Return a tensor for the greatest speed in `wind` minus the mean speed.

    Make every node that this needs inside a name scope called "gustiness".
    """
    with tf.name_scope("gustiness"):
        return tf.reduce_max(wind) - tf.reduce_mean(wind)


@in_a_folder.mistake("That is the greatest speed minus the **least**. Take off the mean speed.")
def _(wind):
    with tf.name_scope("gustiness"):
        return tf.reduce_max(wind) - tf.reduce_min(wind)


@in_a_folder.mistake("That is the mean minus the greatest. Subtract the other way round.")
def _(wind):
    with tf.name_scope("gustiness"):
        return tf.reduce_mean(wind) - tf.reduce_max(wind)


@in_a_folder.mistake("That is the greatest speed minus the **total**. Take off the mean speed.")
def _(wind):
    with tf.name_scope("gustiness"):
        return tf.reduce_max(wind) - tf.reduce_sum(wind)


@in_a_folder.mistake(
    "Python's `max` needs the values now, and a graph has none. Use `tf.reduce_max`."
)
def _(wind):
    with tf.name_scope("gustiness"):
        return max(wind) - tf.reduce_mean(wind)


@in_a_folder.mistake(
    "That is the furthest that any speed lies from the mean, even **below** it. Only the greatest "
    "speed counts."
)
def _(wind):
    with tf.name_scope("gustiness"):
        return tf.reduce_max(tf.abs(wind - tf.reduce_mean(wind)))


empty_tensorboard = choice(
    "A program makes `writer = tf.summary.FileWriter(folder, tf.get_default_graph())` on its first "
    "line. Then it builds a graph, and closes the writer. Why does TensorBoard show no nodes?",
    right(
        "The graph was written when the writer was made, and it was empty then.",
        "The writer saves the graph as it is at that moment. Make it after the graph is built.",
    ),
    wrong(
        "The writer has to be given a session.",
        "A graph is complete without one. The lesson's writer had no session.",
    ),
    wrong(
        "The nodes are not in name scopes.",
        "Scopes only tidy the picture. Nodes outside any scope are shown too.",
    ),
    wrong(
        "The program ended, so TensorBoard lost its connection to it.",
        "There is no connection. TensorBoard reads files, at any time.",
    ),
    hints=["TensorBoard sees only what is in the file.", "Which line puts the graph in the file?"],
    title="An empty TensorBoard",
)


def reading_the_log(answer, readings):
    with tempfile.TemporaryDirectory() as folder:
        answer(readings, folder)
        files = sorted(Path(folder).glob("*tfevents*"))
        events = [event for file in files for event in tf.train.summary_iterator(str(file))]
    assert files, "There is no event file in `folder`. The writer must write to that very folder."
    events.sort(key=lambda event: event.step)
    points = [(event.step, value) for event in events for value in event.summary.value]
    assert points, "The event file holds no summary: no record has reached it."
    return {
        "the labels": ", ".join(sorted({value.tag for _, value in points})),
        "the steps": [step for step, _ in points],
        "the values": [value.simple_value for _, value in points],
    }


def some_readings(rng):
    readings = rng.numbers(rng.length(), -5, 20, step=0.25) * rng.pick([1, 1, 1, 1, 1, 301])
    return {"readings": readings.tolist()}


RUN_AND_CLOSE = "Get each record from a session, and close the writer at the end."


@repair(
    given=some_readings,
    method=[
        method.session(RUN_AND_CLOSE),
        method.calls(
            "compat.v1.summary.FileWriter.close",
            "compat.v1.summary.FileWriter.flush",
            say=RUN_AND_CLOSE,
            seen="The writer was left open, so its last records might never reach the file.",
        ),
    ],
    observe=reading_the_log,
    in_graph=True,
    trials=10,
    title="Log readings",
    prompt="This runs without an error, but TensorBoard has no curve to draw.",
    hints=[
        "Running a summary only gives you a record. Who has to be handed it?",
        "`writer.add_summary(record, step)`, inside the loop.",
    ],
    why="The session makes each record, and the writer files it under its step.",
)
def log_readings(readings, folder):
    """Write each of the readings to `folder` as the scalar "wind", at steps 0, 1, 2, ..."""
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for step in range(len(readings)):
            record = session.run(summary, {reading: readings[step]})
            writer.add_summary(record, step)
    writer.close()


@log_readings.starter
def _(readings, folder):
    """Write each of the readings to `folder` as the scalar "wind", at steps 0, 1, 2, ..."""
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for step in range(len(readings)):
            session.run(summary, {reading: readings[step]})
    writer.close()


@log_readings.mistake(
    "Every point lands on step 0. The step that `add_summary` gets should go up by 1 with "
    "each reading."
)
def _(readings, folder):
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for each in readings:
            writer.add_summary(session.run(summary, {reading: each}))
    writer.close()


@log_readings.mistake(
    "Only the last reading is in the file. Every reading's record must be added, all to the "
    "same writer."
)
def _(readings, folder):
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for each in readings:
            record = session.run(summary, {reading: each})
    writer.add_summary(record, len(readings) - 1)
    writer.close()


@log_readings.mistake(
    "Each reading has a label of its own, so there is no one curve. Every `tf.summary.scalar` "
    "makes a new node with a new name: make one, before the loop."
)
def _(readings, folder):
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for step, each in enumerate(readings):
            writer.add_summary(session.run(tf.summary.scalar("wind", each)), step)
    writer.close()


@log_readings.mistake("The values are right, but your steps start at 1. The first is step 0.")
def _(readings, folder):
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for step, each in enumerate(readings):
            writer.add_summary(session.run(summary, {reading: each}), step + 1)
    writer.close()


@log_readings.mistake(
    "A reading that comes again is filed under the step at which it **first** came. Count the "
    "steps, rather than looking each reading up."
)
def _(readings, folder):
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for each in readings:
            writer.add_summary(session.run(summary, {reading: each}), readings.index(each))
    writer.close()


def devices_and_value(answer, wind):
    speeds = tf.placeholder(tf.float32, shape=[None])
    total = answer(speeds)
    assert isinstance(total, tf.Tensor), "Return the tensor for the sum."
    fed, steps = {speeds.op}, []
    for node in nodes_between(speeds, total):
        if any(tensor.op in fed for tensor in node.inputs):
            fed.add(node)
            steps += [tensor for tensor in node.outputs if tensor.dtype.is_floating]
    # A node's job is known by what it gives for these speeds, whichever op it is.
    sample = np.array([2.0, 3.0, 5.0])
    with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as session:
        value = session.run(total, {speeds: wind})
        held = session.run(steps, {speeds: sample})

    def holding(numbers):
        return [
            step
            for step, each in zip(steps, held, strict=True)
            if np.size(each) == np.size(numbers) and np.allclose(np.ravel(each), numbers)
        ]

    cubes, copies = holding(sample**3), {step.op for step in holding(sample)}
    cubing = fed.intersection(nodes_between(speeds, cubes[0])) - copies if cubes else []
    return {
        "value": value,
        "device of the cubing": devices_of(cubing) or "none: no tensor holds the cubes",
        "device of the sum": devices_of(holding(np.sum(sample**3))[:1] or [total]),
    }


def devices_of(nodes):
    return ", ".join(sorted({node.device or "no preference" for node in nodes}))


@exercise(
    given=lambda rng: {"wind": some_speeds(rng).tolist()},
    assumes=[assume.not_negative("wind", say="`wind` is a vector of speeds, none negative.")],
    observe=devices_and_value,
    trials=10,
    title="Cube on the GPU",
    in_graph=True,
    hints=[
        "Use two `with tf.device(...)` blocks, one after the other.",
        "Make `wind ** 3` in the first, and `tf.reduce_sum` of that in the second.",
    ],
    why="A node takes the device of the block in which it is made, wherever its inputs are.",
)
def cube_on_the_gpu(wind):
    """Cube each speed on "/gpu:0", and add up the cubes on "/cpu:0". Return the sum's tensor."""
    with tf.device("/gpu:0"):
        cubes = wind**3
    with tf.device("/cpu:0"):
        return tf.reduce_sum(cubes)


@cube_on_the_gpu.mistake(
    'The sum is on the GPU too. Its node must be made inside a block for "/cpu:0".'
)
def _(wind):
    with tf.device("/gpu:0"):
        return tf.reduce_sum(wind**3)


@cube_on_the_gpu.mistake(
    "The sum has no preference, which is not the same as the CPU. Its node must be made "
    'inside a block for "/cpu:0".'
)
def _(wind):
    with tf.device("/gpu:0"):
        cubes = wind**3
    return tf.reduce_sum(cubes)


@cube_on_the_gpu.mistake("That cubes the total. Cube each speed first, and add up afterwards.")
def _(wind):
    with tf.device("/cpu:0"):
        total = tf.reduce_sum(wind)
    with tf.device("/gpu:0"):
        return total**3


@cube_on_the_gpu.mistake("That adds up three times each speed. A cube is `wind ** 3`.")
def _(wind):
    with tf.device("/gpu:0"):
        cubes = wind * 3
    with tf.device("/cpu:0"):
        return tf.reduce_sum(cubes)


@cube_on_the_gpu.mistake("That adds up the squares of the speeds. A cube is `wind ** 3`.")
def _(wind):
    with tf.device("/gpu:0"):
        cubes = tf.square(wind)
    with tf.device("/cpu:0"):
        return tf.reduce_sum(cubes)


@cube_on_the_gpu.mistake("That is the mean of the cubes. Add them up.")
def _(wind):
    with tf.device("/gpu:0"):
        cubes = wind**3
    with tf.device("/cpu:0"):
        return tf.reduce_mean(cubes)


best_cut = choice(
    "The first line must run at the farm, and the last at the main office. Which tensor should be "
    "the one to travel?\n\n"
    "```python\n"
    "readings = tf.placeholder(tf.float32, shape=[24, 1000])\n"
    "cubes = readings ** 3\n"
    "hourly = tf.reduce_sum(cubes, axis=1)\n"
    "shares = hourly[:, tf.newaxis] * tf.fill([50], 0.02)   # 50 towns\n"
    "bills = shares * 0.3\n"
    "```",
    wrong("`readings`", "That is 24,000 numbers. Let the farm reduce them first."),
    wrong("`cubes`", "Cubing keeps the shape, so that is still 24,000 numbers."),
    right("`hourly`", "Just after the reduction the edge is at its thinnest: 24 numbers."),
    wrong("`shares`", "Broadcasting has made it large again: 24 × 50 is 1,200 numbers."),
    hints=["Work out the shape of each tensor.", "Multiply out each shape, and take the least."],
    title="The best cut",
)


def a_split_graph(rng):
    """Each node's name, device and inputs. A node with one input splits it into two outputs."""
    devices = rng.pick(
        [
            ["/cpu:0", "/gpu:0"],
            ["/cpu:0", "/gpu:0", "/gpu:1"],
            ["/cpu:0", "/cpu:1", "/gpu:0"],
            ["/gpu:0", "/gpu:1"],
            ["/gpu:0"],
        ]
    )
    nodes, tensors = [], []
    for number in range(rng.length(least=4, large=20)):
        name = f"{rng.choice(['hill', 'bay', 'moor', 'north/cape', 'south/isle'])}{number}"
        count = rng.choice([0, 1, 1, 2, 2, 3]) if tensors else 0
        inputs = [tensors[rng.integers(len(tensors))] for _ in range(count)]
        nodes.append({"name": name, "device": str(rng.choice(devices)), "inputs": inputs})
        tensors += [f"{name}:0", f"{name}:1"] if count == 1 else [f"{name}:0"]
    return {"nodes": nodes}


def on_a_split_graph(answer, nodes):
    with tf.Graph().as_default() as graph:
        for node in nodes:
            inputs = [graph.get_tensor_by_name(name) for name in node["inputs"]]
            with tf.device(node["device"]):
                if not inputs:
                    tf.constant([], name=node["name"])  # empty, so it can be split again and again
                elif len(inputs) == 1:
                    tf.split(inputs[0], 2, name=node["name"])
                else:
                    tf.add_n(inputs, name=node["name"])
    found = answer(graph)
    if found is None:
        return found
    assert isinstance(found, list | set | frozenset | tuple), "Return a list or a set."
    assert all(isinstance(name, str) for name in found), "Return each tensor's `.name`, a string."
    return sorted(found)


@exercise(
    given=a_split_graph,
    assumes=[
        assume.that(lambda nodes: all(node["device"] for node in nodes), "Every node has a device.")
    ],
    observe=on_a_split_graph,
    title="Which tensors cross?",
    in_graph=True,
    prompt=(
        "Find the edges that the widget would draw in red. Both nodes and tensors have a "
        "`.device`, and a tensor's is that of the node that makes it."
    ),
    hints=[
        "Loop over `graph.get_operations()`, and inside that over each node's `.inputs`.",
        "An input crosses if `tensor.device != node.device`. A `set` keeps each name once.",
    ],
    why="A tensor is on its own node's device, so it crosses if any reader is elsewhere.",
)
def crossing(graph):
    """Return the names of the tensors that are read on another device than the one that makes them.

    Give each name once, in a list or a set, in any order.
    """
    names = set()
    for node in graph.get_operations():
        for tensor in node.inputs:
            if tensor.device != node.device:
                names.add(tensor.name)
    return names


@crossing.mistake("A tensor that is read several times is sent only once. Drop the repeats.")
def _(graph):
    nodes = graph.get_operations()
    return [x.name for node in nodes for x in node.inputs if x.device != node.device]


@crossing.mistake(
    "Those are the nodes that receive. Collect the names of the tensors that they read."
)
def _(graph):
    nodes = graph.get_operations()
    return {node.name for node in nodes for x in node.inputs if x.device != node.device}


@crossing.mistake(
    "Those are the names of the nodes that send. A tensor's name ends in `:0`, or `:1` for a "
    "second output."
)
def _(graph):
    nodes = graph.get_operations()
    return {x.op.name for node in nodes for x in node.inputs if x.device != node.device}


@crossing.mistake(
    "Nothing was found, in any graph. A tensor crosses when it is an **input** of a node on "
    "another device, and that may be any node in the graph."
)
def _(graph):
    nodes = graph.get_operations()
    return {x.name for node in nodes for x in node.outputs if x.device != node.device}


@crossing.mistake(
    "Those are the tensors that the receiving nodes **make**. Name the ones they read."
)
def _(graph):
    nodes = graph.get_operations()
    return {n.outputs[0].name for n in nodes for x in n.inputs if x.device != n.device}


@crossing.mistake("Those are the tensors that are read on their **own** device. Find the others.")
def _(graph):
    nodes = graph.get_operations()
    return {x.name for node in nodes for x in node.inputs if x.device == node.device}


@crossing.mistake("That finds only what crosses into a node's **first** input. Look at them all.")
def _(graph):
    nodes = graph.get_operations()
    return {x.name for node in nodes for x in node.inputs[:1] if x.device != node.device}


@crossing.mistake("That misses what goes between two GPUs, or two CPUs. Compare the whole devices.")
def _(graph):
    nodes = graph.get_operations()
    return {x.name for n in nodes for x in n.inputs if ("GPU" in x.device) != ("GPU" in n.device)}


@crossing.mistake("That always names a node's first output. Some nodes have a second, `:1`.")
def _(graph):
    nodes = graph.get_operations()
    return {f"{x.op.name}:0" for node in nodes for x in node.inputs if x.device != node.device}


@crossing.mistake(
    "That finds only what goes from a CPU to a GPU. Any two devices count, either way."
)
def _(graph):
    nodes = graph.get_operations()
    return {x.name for n in nodes for x in n.inputs if "CPU" in x.device and "GPU" in n.device}


@crossing.mistake("That looks at only a node's first and last inputs. Some nodes have three.")
def _(graph):
    ends = [(n, x) for n in graph.get_operations() for x in [*n.inputs[:1], *n.inputs[-1:]]]
    return {x.name for node, x in ends if x.device != node.device}


@crossing.mistake("That looks at only a node's first two inputs. Some nodes have three.")
def _(graph):
    nodes = graph.get_operations()
    return {x.name for node in nodes for x in node.inputs[:2] if x.device != node.device}


@crossing.mistake(
    "That looks at only each tensor's **first** reader. It crosses if any reader is elsewhere."
)
def _(graph):
    made = [x for node in graph.get_operations() for x in node.outputs if x.consumers()]
    return {x.name for x in made if x.consumers()[0].device != x.device}


@crossing.mistake("That stops at each node's first input that crosses. The others may cross too.")
def _(graph):
    crossed = [[x.name for x in n.inputs if x.device != n.device] for n in graph.get_operations()]
    return {names[0] for names in crossed if names}


what_lives_where = choice(
    "You close a session, and open a new one on the same graph. What is still there?",
    wrong("The values that you last fed.", "A feed lasts for one run, even within one session."),
    wrong("The values of the variables.", "They lived in the old session, and went with it."),
    right(
        "The nodes, with their names, devices and constants.",
        "Those are the plan, and belong to the graph. A session holds only the variables' values.",
    ),
    wrong("Nothing: the graph must be built again.", "Any number of sessions can run one graph."),
    hints=[
        "Which things are part of the plan?",
        "Think of the design of a card, and one copy of it.",
    ],
    title="What lives where",
)


@predict(
    "value",
    in_graph=True,
    title="Nodes after a loop",
    hints=[
        "Running a graph adds nothing to it. But is there any building inside the loop?",
        "`speed * 2.0` makes a constant and a multiplication, each time that Python reaches it.",
    ],
    why="One placeholder, and two more nodes on each of three passes. So build before a loop.",
)
def nodes_after_a_loop():
    """The graph starts empty. How many nodes does it hold at the end?"""
    speed = tf.placeholder(tf.float32)
    with tf.Session() as session:
        for reading in [4.0, 6.0, 5.0]:
            session.run(speed * 2.0, {speed: reading})
        return len(session.graph.get_operations())


nodes_after_a_loop.mistake(
    "`speed * 2.0` is inside the loop, so it is built three times.", answer=3
)
nodes_after_a_loop.mistake("Every pass builds a new constant too, even for the same 2.0.", answer=5)
nodes_after_a_loop.mistake("Each `2.0` becomes a constant node as well.", answer=4)
nodes_after_a_loop.mistake("The loop makes six nodes. The placeholder is a node too.", answer=6)
nodes_after_a_loop.mistake("Running adds no node, but `speed * 2.0` builds some.", answer=1)


def only_values(answer, **inputs):
    result = answer(*inputs.values())
    assert not any(map(tf.is_tensor, tf.nest.flatten(result))), (
        "You returned a tensor, which holds no value in a graph. Return what `session.run` gives."
    )
    is_flat = isinstance(result, list) and all(map(np.isscalar, result))
    return np.array(result) if is_flat else result  # one vector reads better on a card


def a_placeholder(say):
    return [
        method.runs("Placeholder*", say=say, seen="No placeholder was made."),
        method.session_runs("Placeholder*", say=say, seen="No run used the placeholder."),
    ]


KEEP_THE_PARTS = "Have the session add the variable to the placeholder."


@repair(
    title="Correct the readings",
    given=[some_readings, lambda rng: {"readings": []}],
    observe=only_values,
    method=[
        method.session(KEEP_THE_PARTS),
        *a_placeholder(KEEP_THE_PARTS),
        method.runs("Variable*", say=KEEP_THE_PARTS, seen="No variable was made."),
        method.session_runs(
            "ReadVariableOp", "Assign*", say=KEEP_THE_PARTS, seen="No run read the variable."
        ),
        method.session_runs(
            "*Add*", "Sub", say=KEEP_THE_PARTS, seen="The adding was not done by a node."
        ),
    ],
    in_graph=True,
    match="values",
    prompt="There are two faults here. Mend one, and the error will tell you of the other.",
    hints=[
        "The placeholder must take a list of any length.",
        "An initializer covers only the variables that exist when it is made.",
    ],
    why="`[None]` takes any number of readings, and the initializer is made after the variable.",
)
def calibrate(readings):
    """Return the values of any number of readings, each raised by an offset of 0.5."""
    raw = tf.placeholder(tf.float32, shape=[None])
    offset = tf.Variable(0.5)
    initialise = tf.global_variables_initializer()
    with tf.Session() as session:
        session.run(initialise)
        return session.run(raw + offset, {raw: readings})


@calibrate.starter
def _(readings):
    """Return the values of any number of readings, each raised by an offset of 0.5."""
    raw = tf.placeholder(tf.float32, shape=[3])
    initialise = tf.global_variables_initializer()
    offset = tf.Variable(0.5)
    with tf.Session() as session:
        session.run(initialise)
        return session.run(raw + offset, {raw: readings})


@calibrate.mistake(
    "The feed fits now, but the variable has no value. The session must first run an initializer, "
    "and one that was made **after** the variable."
)
def _(readings):
    raw = tf.placeholder(tf.float32, shape=[None])
    initialise = tf.global_variables_initializer()
    offset = tf.Variable(0.5)
    with tf.Session() as session:
        session.run(initialise)
        return session.run(raw + offset, {raw: readings})


@calibrate.mistake(
    "The placeholder still takes exactly 3 readings. Any number of them is `[None]`."
)
def _(readings):
    raw = tf.placeholder(tf.float32, shape=[3])
    offset = tf.Variable(0.5)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return session.run(raw + offset, {raw: readings})


@calibrate.mistake(
    "The placeholder takes a single number, and `readings` is a list. Any length is `[None]`."
)
def _(readings):
    raw = tf.placeholder(tf.float32, shape=[])
    offset = tf.Variable(0.5)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return session.run(raw + offset, {raw: readings})


def some_days(rng):
    lengths = [rng.length() for _ in range(rng.length(large=12))]
    days = [rng.numbers(length, 0, 20, step=0.25) for length in lengths]
    days[-1] *= rng.pick([1, 1, 101, 1, 1])
    days[0] *= rng.pick([1, 1, 1, 0])  # a calm first day shows where the record starts
    return {"days": [day.tolist() for day in days]}


def ignores_its_variable(answer):
    """Whether the right record comes back although the variable was changed on the way."""
    honest_run, changed = tf.Session.run, []

    def run(session, *args, **kwargs):
        result = honest_run(session, *args, **kwargs)
        for variable in session.graph.get_collection("variables"):
            with suppress(tf.errors.FailedPreconditionError):
                held = honest_run(session, variable)
                if variable.name not in changed and np.max(held) > 0:
                    changed.append(variable.name)
                    start = {variable.initializer.inputs[1]: np.full_like(held, 100)}
                    honest_run(session, variable.initializer, start)
        return result

    tf.reset_default_graph()
    with patch.object(tf.Session, "run", run), redirect_stdout(io.StringIO()), suppress(Exception):
        return bool(answer([[1.0], [3.0], [2.0]])[-1] == 3 and changed)
    return False


def kept_in_a_variable(answer, days):
    records = only_values(answer, days=days)
    assert not ignores_its_variable(answer), (
        "The check also tried three days of its own, and set your variable to 100 after the "
        "first. Your last record took no notice, so Python is keeping the record. Each new record "
        "must come from what the **variable** holds."
    )
    return records


THE_WHOLE_PART = "Use a placeholder, an assignment and a session. Only a variable may remember."


@exercise(
    given=some_days,
    assumes=[
        assume.that(lambda days: all(days), "Each day has at least one speed."),
        assume.not_negative("days", say="No speed is negative."),
    ],
    method=[
        method.session(THE_WHOLE_PART),
        method.assignment(THE_WHOLE_PART),
        method.session_runs("Assign*", say=THE_WHOLE_PART, seen="No session ran the assignment."),
        *a_placeholder(THE_WHOLE_PART),
    ],
    observe=kept_in_a_variable,
    title="The strongest wind so far",
    in_graph=True,
    match="values",
    trials=16,
    prompt="The whole part in one function. `tf.maximum(a, b)` gives the greater of two tensors.",
    hints=[
        "The placeholder has shape `[None]`. `tf.reduce_max` of it is the day's strongest gust.",
        "Assign `tf.maximum(record, strongest)` to the record, and run that once for each day.",
    ],
    why="Each day's data comes in by the placeholder, and the variable remembers across days.",
)
def record_gusts(days):
    """Each day is a list of wind speeds, of any length. Keep the strongest so far in a variable.

    The record starts at 0.0. Return a list of what it is at the end of each day.
    """
    speeds = tf.placeholder(tf.float32, shape=[None])
    record = tf.Variable(0.0)
    update = record.assign(tf.maximum(record, tf.reduce_max(speeds)))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {speeds: day}) for day in days]


@record_gusts.mistake(
    "That is each day's own strongest gust: nothing is remembered. The variable must be assigned "
    "the greater of that and the record, and be initialised only once."
)
def _(days):
    speeds = tf.placeholder(tf.float32, shape=[None])
    record = tf.Variable(0.0)
    update = record.assign(tf.reduce_max(speeds))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {speeds: day}) for day in days]


@record_gusts.mistake("The record is one number. Reduce the day's speeds to their greatest first.")
def _(days):
    speeds = tf.placeholder(tf.float32, shape=[None])
    record = tf.Variable(0.0)
    update = record.assign(tf.maximum(record, speeds))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {speeds: day}) for day in days]


@record_gusts.mistake(
    "Python cannot choose between tensors that have no values yet. Let a node choose: `tf.maximum`."
)
def _(days):
    speeds = tf.placeholder(tf.float32, shape=[None])
    record = tf.Variable(0.0)
    update = record.assign(max(record, tf.reduce_max(speeds)))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {speeds: day}) for day in days]


@record_gusts.mistake("That adds up the days' strongest gusts. A record keeps only the greatest.")
def _(days):
    return np.cumsum([max(day) for day in days]).tolist()


@record_gusts.mistake("That is the record at the very end. Return a list, with one for each day.")
def _(days):
    speeds = tf.placeholder(tf.float32, shape=[None])
    record = tf.Variable(0.0)
    update = record.assign(tf.maximum(record, tf.reduce_max(speeds)))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {speeds: day}) for day in days][-1]


@record_gusts.mistake(
    "That is the record at the **start** of each day. Each entry should take in that day's "
    "own speeds."
)
def _(days):
    return np.maximum.accumulate([0.0] + [max(day) for day in days[:-1]]).tolist()


@record_gusts.mistake("That goes by each day's **last** speed alone. Use the day's greatest.")
def _(days):
    return np.maximum.accumulate([day[-1] for day in days]).tolist()


@record_gusts.mistake("That goes by each day's **first** speed alone. Use the day's greatest.")
def _(days):
    return np.maximum.accumulate([day[0] for day in days]).tolist()


@record_gusts.mistake("That is the record for a day's **mean** speed. Use the day's greatest.")
def _(days):
    return np.maximum.accumulate([np.mean(day) for day in days]).tolist()


@record_gusts.mistake(
    "That is the record after every **speed**. Note it once, at the end of each day."
)
def _(days):
    return np.maximum.accumulate(np.concatenate(days)).tolist()


@record_gusts.mistake(
    "Every entry is the final record. Each should be the record as it stood at the end of its "
    "own day."
)
def _(days):
    return [max(map(max, days))] * len(days)


@record_gusts.mistake(
    "The starting 0.0 is in your list too. Give one entry for each day, and no more."
)
def _(days):
    return np.maximum.accumulate([0.0, *map(max, days)]).tolist()
