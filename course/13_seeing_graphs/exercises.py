import os
import tempfile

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


@predict(
    "value",
    in_graph=True,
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


def folded(answer, wind):
    graph = tf.get_default_graph()
    before = len(graph.get_operations())
    result = answer(wind)
    added = graph.get_operations()[before:]
    inside = all(node.name.startswith("gustiness/") for node in added)
    return {"value": result, 'every new node is inside "gustiness"': inside}


@build_graph(
    given=lambda rng: {"wind": as_placeholder(rng.permutation([2.0, 5.0, 9.0]) + rng.integers(5))},
    observe=folded,
    hints=[
        "Open `with tf.name_scope(...)`, and build inside it.",
        "The subtraction is a node too, so it belongs inside the block.",
    ],
    why="All three steps are made inside the block, so a viewer can fold them into one box.",
)
def in_a_folder(wind):
    """Return a tensor for the greatest speed in `wind` less the mean speed.

    Make every node that this needs inside a name scope called "gustiness".
    """
    with tf.name_scope("gustiness"):
        return tf.reduce_max(wind) - tf.reduce_mean(wind)


@in_a_folder.mistake(
    "The value is right, but a node was made outside `with tf.name_scope(...)`. Even `-` is one."
)
def _(wind):
    with tf.name_scope("gustiness"):
        greatest, mean = tf.reduce_max(wind), tf.reduce_mean(wind)
    return greatest - mean


@in_a_folder.mistake("Python's `max` needs the values now. Use `tf.reduce_max`.")
def _(wind):
    with tf.name_scope("gustiness"):
        return max(wind) - tf.reduce_mean(wind)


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
        files = [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
        events = [event for file in files for event in tf.train.summary_iterator(file)]
    points = [(event.step, value) for event in events for value in event.summary.value]
    return {
        "steps": [step for step, _ in points],
        "values": [value.simple_value for _, value in points],
        "labels": sorted({value.tag for _, value in points}),
    }


@repair(
    given=lambda rng: {"readings": (rng.choice(20, 3, replace=False) + 3.5).tolist()},
    observe=reading_the_log,
    in_graph=True,
    trials=2,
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


@log_readings.mistake("With no step, every point lands on step 0. Pass `step` to `add_summary`.")
def _(readings, folder):
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for each in readings:
            writer.add_summary(session.run(summary, {reading: each}))
    writer.close()


@log_readings.mistake("Only the last record is added. `add_summary` belongs inside the loop.")
def _(readings, folder):
    reading = tf.placeholder(tf.float32, shape=[])
    summary = tf.summary.scalar("wind", reading)
    writer = tf.summary.FileWriter(folder)
    with tf.Session() as session:
        for each in readings:
            record = session.run(summary, {reading: each})
    writer.add_summary(record, len(readings) - 1)
    writer.close()


def devices_and_value(answer, speeds):
    wind = tf.placeholder(tf.float32, shape=[None])
    total = answer(wind)
    assert tf.is_tensor(total) and total.op.inputs, "Return the tensor for the sum."
    with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as session:
        value = float(session.run(total, {wind: speeds}))
    return {
        "value": value,
        "device of the cubes": total.op.inputs[0].device or "no preference",
        "device of the sum": total.device or "no preference",
    }


@exercise(
    given=lambda rng: {"speeds": (rng.integers(2, 6, 3) * 1.0).tolist()},
    observe=devices_and_value,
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
    "Both nodes were made in the GPU's block. The sum needs a block of its own."
)
def _(wind):
    with tf.device("/gpu:0"):
        return tf.reduce_sum(wind**3)


@cube_on_the_gpu.mistake('Outside any block the sum has no preference. Ask for "/cpu:0".')
def _(wind):
    with tf.device("/gpu:0"):
        cubes = wind**3
    return tf.reduce_sum(cubes)


best_cut = choice(
    "The first line must run at the farm, and the last at head office. Which tensor should be "
    "the one to travel?\n\n"
    "```python\n"
    "readings = tf.placeholder(tf.float32, shape=[24, 1000])\n"
    "cubes = readings ** 3\n"
    "hourly = tf.reduce_sum(cubes, axis=1)\n"
    "shares = hourly[:, tf.newaxis] * tf.fill([50], 0.02)   # 50 towns\n"
    "bills = shares * 0.3\n"
    "```",
    wrong("`readings`", "That is 24,000 numbers. Let the farm boil them down first."),
    wrong("`cubes`", "Cubing keeps the shape, so that is still 24,000 numbers."),
    right("`hourly`", "Just after the reduction the edge is at its thinnest: 24 numbers."),
    wrong("`shares`", "Broadcasting has made it large again: 24 × 50 is 1,200 numbers."),
    hints=["Work out the shape of each tensor.", "Multiply out each shape, and take the least."],
    title="The best cut",
)


def on_a_split_graph(answer, names):
    with tf.Graph().as_default() as graph:
        with tf.device("/cpu:0"):
            start = tf.constant(1.0, name=names[0])
            near = tf.square(start, name=names[1])
        with tf.device("/gpu:0"):
            far = tf.add(near, near, name=names[2])
            further = tf.multiply(far, near, name=names[3])
        with tf.device("/cpu:0"):
            tf.add(further, start, name=names[4])
    found = answer(graph)
    assert isinstance(found, list | set | tuple), "Return a list or a set."
    assert all(isinstance(name, str) for name in found), "Return each tensor's `.name`."
    return sorted(found)


@exercise(
    given=lambda rng: {"names": rng.permutation(["hill", "bay", "moor", "cape", "isle"]).tolist()},
    observe=on_a_split_graph,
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


@crossing.mistake("Those are the nodes that receive. Collect the names of the tensors they read.")
def _(graph):
    nodes = graph.get_operations()
    return {node.name for node in nodes for x in node.inputs if x.device != node.device}


@crossing.mistake("Those are the names of the nodes that send. A tensor's name ends in `:0`.")
def _(graph):
    nodes = graph.get_operations()
    return {x.op.name for node in nodes for x in node.inputs if x.device != node.device}


@crossing.mistake("Nothing was found. A node's outputs are on its own device: look at its inputs.")
def _(graph):
    nodes = graph.get_operations()
    return {x.name for node in nodes for x in node.outputs if x.device != node.device}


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


def only_values(answer, readings):
    result = answer(readings)
    assert not tf.is_tensor(result), "Return the value that `run` gives."
    return result


def some_readings(count):
    return lambda rng: {"readings": (rng.integers(2, 12, count) * 1.0).tolist()}


@repair(
    given=[some_readings(2), some_readings(4)],
    observe=only_values,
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


@calibrate.mistake("The feed fits now. But `initialise` was made before `offset`, so it misses it.")
def _(readings):
    raw = tf.placeholder(tf.float32, shape=[None])
    initialise = tf.global_variables_initializer()
    offset = tf.Variable(0.5)
    with tf.Session() as session:
        session.run(initialise)
        return session.run(raw + offset, {raw: readings})


@calibrate.mistake("The placeholder still fixes the shape. Any number of readings is `[None]`.")
def _(readings):
    raw = tf.placeholder(tf.float32, shape=[3])
    offset = tf.Variable(0.5)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return session.run(raw + offset, {raw: readings})


def three_days(rng):
    peak = float(rng.integers(10, 20))
    return {"days": [[peak - 6, peak], [peak - 2, 3.0, peak - 4], [peak + 5]]}


def kept_in_a_variable(answer, days):
    records = answer(days)
    assert isinstance(records, list), "Return a list."
    assert not any(map(tf.is_tensor, records)), "Return the values that `run` gives."
    assert tf.global_variables(), "Keep the record in a `tf.Variable`, in the default graph."
    return records


@exercise(
    given=three_days,
    observe=kept_in_a_variable,
    in_graph=True,
    match="values",
    prompt=(
        "A placeholder, a variable, an assignment and a session: the whole part in one function. "
        "`tf.maximum(a, b)` gives the greater of two tensors."
    ),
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
    "That is each day's own strongest gust. Compare it with the record, and `assign` the greater."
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


@record_gusts.mistake("Python's `max` and `if` need values now. Let a node choose: `tf.maximum`.")
def _(days):
    speeds = tf.placeholder(tf.float32, shape=[None])
    record = tf.Variable(0.0)
    update = record.assign(max(record, tf.reduce_max(speeds)))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [session.run(update, {speeds: day}) for day in days]
