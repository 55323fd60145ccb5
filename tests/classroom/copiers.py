"""Generated classes in which some students copied, and it is known who from whom."""

# ruff: noqa: E501, SIM905

import random
import re

NAMES = "a b t x y tmp out res total top low mid ans val data step part m n k".split()
# Each task is a few steps, and each step has several ways: the first is the solution's, and each
# later one is rarer. {} is the result so far.
TASKS = {
    "spread(marks)": [
        ["tf.cast({}, tf.float32)", "tf.cast({}, dtype=tf.float32)", "tf.cast({}, 'float32')",
         "tf.constant({}.numpy(), dtype=tf.float32)"],
        ["{} - tf.reduce_mean(marks, axis=1, keepdims=True)", "{} - tf.reduce_mean(marks, 1)[:, None]",
         "tf.subtract({}, tf.expand_dims(tf.reduce_mean(marks, axis=-1), 1))",
         "tf.transpose(tf.transpose({}) - tf.reduce_sum(marks, 1) / marks.shape[1])"],
        ["tf.square({})", "({}) ** 2", "tf.pow({}, 2)", "tf.abs({}) ** 2.0"],
        ["tf.reduce_mean({}, axis=1)", "tf.reduce_mean({}, 1)", "tf.math.reduce_mean({}, axis=-1)",
         "tf.reduce_sum({}, axis=1) / len(marks[0])"],
    ],
    "softmax(logits)": [
        ["{} - tf.reduce_max(logits, axis=-1, keepdims=True)", "{} - tf.reduce_max(logits)",
         "{} - tf.reshape(tf.reduce_max(logits, axis=1), (-1, 1))",
         "tf.add({}, -tf.math.reduce_max(logits, 1)[..., tf.newaxis])"],
        ["tf.exp({})", "tf.math.exp({})", "np.e ** ({})", "tf.pow(2.718281828, {})"],
        ["{0} / tf.reduce_sum({0}, axis=-1, keepdims=True)", "tf.divide({0}, tf.reduce_sum({0}, 1, True))",
         "{0} * (1 / tf.reduce_sum({0}, axis=1))[:, None]", "tf.stack([r / sum(r) for r in {0}])"],
    ],
    "loss(guesses, truth)": [
        ["tf.clip_by_value({}, 1e-7, 1.0)", "tf.maximum({}, 1e-7)", "{} + 1e-9",
         "tf.where({0} > 0, {0}, 0.0000001)"],
        ["tf.math.log({})", "-tf.math.log(1 / ({}))", "tf.math.log1p({} - 1)"],
        ["{} * tf.one_hot(truth, guesses.shape[1])", "tf.one_hot(truth, depth=guesses.shape[-1]) * {}",
         "tf.gather({}, truth, batch_dims=1)", "tf.multiply({}, tf.gather(tf.eye(len(guesses[0])), truth))"],
        ["-tf.reduce_sum({}) / len(truth)", "-1 * tf.reduce_sum({}) / truth.shape[0]",
         "tf.negative(tf.reduce_sum({})) / tf.cast(tf.size(truth), tf.float32)"],
    ],
    "tiles(image)": [
        ["tf.reshape({}, (2, 4, 2, 4))", "tf.reshape({}, [2, 4, 2, -1])",
         "tf.stack(tf.split(tf.stack(tf.split({}, 2, axis=1), axis=1), 2))"],
        ["tf.transpose({}, (0, 2, 1, 3))", "tf.transpose({}, perm=[0, 2, 1, 3])",
         "tf.einsum('abcd->acbd', {})"],
        ["tf.reshape({}, (4, 4, 4))", "tf.reshape({}, shape=[-1, 4, 4])", "tf.concat(list({}), axis=0)"],
    ],
    "unit_rows(table)": [
        ["{0} * {0}", "tf.square({})", "({}) ** 2", "tf.multiply({0}, {0})"],
        ["tf.reduce_sum({}, axis=1, keepdims=True)", "tf.reduce_sum({}, 1)[:, tf.newaxis]",
         "{} @ tf.ones((table.shape[1], 1))", "tf.expand_dims(tf.reduce_sum({}, axis=-1), axis=-1)"],
        ["table / tf.sqrt({})", "table / ({}) ** 0.5", "tf.math.divide_no_nan(table, tf.sqrt({}))",
         "table * tf.math.rsqrt({} + 1e-12)"],
    ],
}  # fmt: skip
ASIDES = [
    "print({})",
    "print({}.shape)",
    "assert {} is not None",
    "print('here', {0}.dtype, {0}.shape)",
]


def _answer(task, pick, is_named, aside=lambda value: []):
    value, lines = re.search(r"\((\w+)", task)[1], []
    for name, ways in zip(NAMES, TASKS[task], strict=False):
        value = pick(ways).format(value)
        if is_named():
            lines += [f"{name} = {value}", *aside(name)]
            value = name
    return "\n    ".join([f"def {task}:", *lines, f"return {value}"])


SOLUTIONS = [_answer(task, lambda ways: ways[0], lambda: True) for task in TASKS]


def honest(chance):
    def pick(ways):
        return chance.choices(ways, [1 / (rank + 1) for rank in range(len(ways))])[0]

    def aside(name):
        return [pick(ASIDES).format(name)] * (chance.random() < 0.1)

    return [
        solution
        if chance.random() < 0.2
        else _answer(task, pick, lambda: chance.random() < 0.6, aside)
        for task, solution in zip(TASKS, SOLUTIONS, strict=True)
    ]


def disguised(code, chance):
    """Other names, comments of their own, other spacing and other quotes."""
    names = dict(zip(NAMES, chance.sample(NAMES, len(NAMES)), strict=True))
    code = re.sub(r"(?<![.\w'])[a-z]+\b(?!=)", lambda word: names.get(word[0], word[0]), code)
    lines = [
        line + f"  # step {chance.random()}" * chance.randint(0, 1) for line in code.split("\n")
    ]
    lines.insert(1, '    """In my own words."""')
    return "\n\n".join(lines).replace(", ", ",").replace("'", '"')


def generated(seed, size, copiers, copied=1.0):
    """Each student's cells, and the pairs. A copier takes the share `copied` of the answers."""
    chance = random.Random(seed)
    students = [honest(chance) for _ in range(size)]
    chosen = chance.sample(range(size), 2 * copiers)
    pairs = list(zip(chosen[::2], chosen[1::2], strict=True))
    for source, copier in pairs:
        for at in chance.sample(range(len(TASKS)), round(copied * len(TASKS))):
            students[copier][at] = disguised(students[source][at], chance)
    return students, {tuple(sorted(pair)) for pair in pairs}
