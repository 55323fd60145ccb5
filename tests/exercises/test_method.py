"""Rules of method are judged by what an answer does, on our engine and on real TensorFlow."""

import textwrap

import pytest

from tests.course.proof import verdict_on
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.trials import practice

VECTOR = 'given=lambda rng: {"x": rng.numbers(rng.length(), 1, 9, 0.5)}'
TAPED = "with tf.GradientTape(persistent=True) as t:\n    t.watch(x)\n    a, b = x**2, x**3\n"


def function(body, before=""):
    return f'{before}\ndef f(x):\n    "Task."\n{textwrap.indent(body, "    ")}'.strip()


@pytest.fixture
def told(declare):
    def told(settings, solution, *answers):
        exercise = declare(f"@exercise({settings})\n{function(solution)}")
        trials = practice(exercise)["trials"]  # as in a release, which holds the least
        codes = [function(each) if "def f(" not in each else each for each in answers]
        verdicts = [verdict_on(exercise, code, trials) for code in [function(solution), *codes]]
        assert verdicts[0].outcome == "correct"
        return ["shortcut" if each.is_shortcut else each.outcome for each in verdicts[1:]]

    return told


def test_each_gradient_must_come_from_a_tape(told):
    both = TAPED + "return [t.gradient(a, x), t.gradient(b, x)]"
    answers = {
        "return [2 * x, 3 * x**2]": "shortcut",
        TAPED + "return [2 * x, 3 * x**2]": "shortcut",
        TAPED + "return [t.gradient(a, x), 3 * x**2]": "shortcut",
        TAPED + "return tf.stack([t.gradient(y, x) for y in (a, b)])": "correct",
        TAPED + "return [tf.reduce_sum(t.jacobian(y, x), 0) for y in (a, b)]": "correct",
        function(both, "@tf.function(reduce_retracing=True)"): "correct",
        "return [x, x]": "wrong",
    }
    assert told(f"{VECTOR}, trials=3, method=[method.tape()]", both, *answers) == [
        *answers.values()
    ]


def test_a_second_derivative_needs_a_tape_of_a_tape(told, real):
    nested = (
        "with tf.GradientTape() as outer:\n    outer.watch(x)\n"
        + textwrap.indent(TAPED + "slope = t.gradient(b, x)\n", "    ")
        + "return outer.gradient(slope, x)"
    )
    settings = f"{VECTOR}, trials=2, method=[method.nested_tapes()]"
    once = TAPED + "return 3 * t.gradient(a, x)"
    assert told(settings, nested, once) == ["correct" if real else "shortcut"]


def test_a_wrong_answer_hears_of_the_method_too(manual):
    code = "def student_averages(m): return tf.stack([tf.reduce_max(row) for row in m])"
    assert "Use no loop" in verdict_on(manual["student_averages"], code).clues[-1]


def test_a_training_loop_that_waits_for_its_loss_still_ends(told):
    loop = (
        "w = tf.Variable(0.0)\n"
        "while abs(w - x[0]) > 1e-5:\n"
        "    with tf.GradientTape() as t:\n"
        "        loss = (w - x[0]) ** 2\n"
        "    w.assign_sub(0.4 * t.gradient(loss, w))\n"
        "return w + 0"
    )
    settings = f"{VECTOR}, trials=2, method=[method.tape()]"
    token = TAPED + "t.gradient(a, x)\nreturn x[0]"
    assert told(settings, loop, "return x[0]", token) == ["shortcut", "shortcut"]


def test_gradients_in_a_graph_must_be_used(told):
    settings = f"{VECTOR}, trials=2, in_graph=True, method=[method.graph_gradients()]"
    answers = {
        "tf.gradients(x * x, x)\nreturn 2 * x": "shortcut",
        "return tf.compat.v1.gradients(x**2, [x])[0]": "correct",
        function("return slopes(x * x, x)[0]", "slopes = tf.gradients"): "correct",
    }
    assert told(settings, "return tf.gradients(x * x, x)[0]", *answers) == [*answers.values()]


def test_a_loop_is_one_that_grows_with_the_input(told):
    answers = {
        "return tf.stack([v * 2 for v in x])": "shortcut",
        "return tf.constant([v * 2 for v in x.numpy().tolist()])": "shortcut",
        "return tf.map_fn(lambda v: v * 2, x)": "shortcut",
        "return tf.stack(list(map(tf.add, x, x)))": "shortcut",
        "return sum(x / 5 for _ in range(10))": "correct",
        "if len(x) == 1:\n    return x + x\nreturn x * 4 * 0.5 * 1": "correct",
    }
    settings = f"{VECTOR}, method=[method.no_loop()]"
    assert told(settings, "return 2 * x", *answers) == [*answers.values()]


def test_numpy_may_look_but_not_do_the_work(told, real):
    dodged = "correct" if real else "shortcut"
    answers = {
        "return tf.constant(x.numpy() * 2)": dodged,
        "return tf.cast(np.add(x, x), tf.float32)": dodged,
        "return tf.constant([2 * float(v) for v in x])": dodged,
        "print(x.numpy())\nreturn x + x": "correct",
        "print(x.numpy())\nreturn tf.constant(x) * 2": "correct",
        "print(x.numpy())\nreturn tf.Variable(x) * 2": "correct",
        "return x * 4 - np.abs(x.numpy() * 2)": dodged,
        "return tf.numpy_function(np.add, [x, x], tf.float32)": "shortcut",
        "return tf.constant((x * 2).numpy())": "correct",
        "return x * tf.fill([int(tf.size(x))], 2.0)": "correct",
    }
    settings = f"{VECTOR}, method=[method.in_tensorflow()]"
    assert told(settings, "return 2 * x", *answers) == [*answers.values()]


def test_values_made_from_nothing_are_made_by_tensorflow(told, real):
    dodged = "correct" if real else "shortcut"
    answers = {
        "return tf.constant(np.zeros(x, np.float32))": dodged,
        "return tf.constant([0.0] * x)": dodged,
        "return tf.constant(0.0, shape=[x])": "correct",
        "return tf.stack([tf.zeros([])] * x)": "correct",
    }
    settings = 'given=lambda rng: {"x": rng.length()}, method=[method.made_by_tensorflow()]'
    assert told(settings, "return tf.zeros([x])", *answers) == [*answers.values()]


@pytest.mark.parametrize("rule", ['never_runs("Softmax"', 'never_calls("nn.softmax"'])
def test_a_built_in_is_known_under_any_name_and_a_helper_is_not_taken_for_it(told, rule):
    own = "return tf.exp(x) / tf.reduce_sum(tf.exp(x))"
    answers = {
        function("return ready(x)", "ready = tf.nn.softmax"): "shortcut",
        "return tf.math.softmax(x)": "shortcut",
        function("return softmax(x)", f"def softmax(x): {own}"): "correct",
    }
    settings = f'{VECTOR}, method=[method.{rule}, say="By hand.", seen="Built in.")]'
    assert told(settings, own, *answers) == [*answers.values()]


def test_a_session_and_an_assignment_in_any_graph(told):
    def running(node):
        return (
            f"v = tf.Variable(1.0)\nnode = {node}\nwith tf.compat.v1.Session() as s:\n"
            "    s.run(v.initializer)\n    return s.run(node)"
        )

    assigned = running("v.assign_add(x)")
    answers = {
        running("v + x"): "shortcut",
        "return 1 + x": "shortcut",
        "with tf.Graph().as_default():\n" + textwrap.indent(assigned, "    "): "correct",
        "tf.compat.v1.reset_default_graph()\n" + assigned: "correct",
        running("tf.compat.v1.assign(v, v + x)"): "correct",
    }
    settings = (
        'given=lambda rng: {"x": rng.uniform()}, in_graph=True, '
        "method=[method.session(), method.assignment()]"
    )
    assert told(settings, assigned, *answers) == [*answers.values()]


def test_a_node_that_is_built_has_not_been_run(told):
    def running(fetch):
        return (
            "v = tf.Variable(1.0)\nadd = v.assign_add(x)\nwith tf.compat.v1.Session() as s:\n"
            f"    s.run(tf.compat.v1.global_variables_initializer())\n    return s.run({fetch})"
        )

    branch = "tf.cond(v > 0, lambda: v.assign_add(x) + 0, lambda: v + 0)"
    settings = (
        'given=lambda rng: {"x": rng.uniform()}, in_graph=True, '
        'method=[method.session_runs("Assign*", say="Run it.", seen="Not run.")]'
    )
    answers = running("v + x"), running("[add.op, add]") + "[1]", running(branch)
    assert told(settings, running("add"), *answers) == ["shortcut", "correct", "correct"]


def test_an_eager_assignment(told):
    assigned = "v = tf.Variable(x)\nv.assign_add(x)\nreturn v + 0"
    settings = f"{VECTOR}, trials=2, method=[method.assignment()]"
    assert told(settings, assigned, "return tf.Variable(x) + x") == ["shortcut"]


def test_a_graph_is_built_once(told):
    session = "with tf.compat.v1.Session() as s:\n    return "
    fed = f"p = tf.compat.v1.placeholder(tf.float32)\ny = p * 2\n{session}"
    settings = (
        'given=lambda rng: {"x": rng.numbers(rng.length(), 1, 9.0).tolist()}, in_graph=True, '
        "method=[method.builds_once()]"
    )
    anew = session + "[s.run(tf.constant(v) * 2) for v in x]"
    assert told(settings, fed + "[s.run(y, {p: v}) for v in x]", anew) == ["shortcut"]


def test_what_the_observer_does_is_not_put_down_to_the_answer(told):
    settings = (
        f"{VECTOR}, observe=lambda answer, x: answer(lambda: tf.nn.softmax(x)), "
        'method=[method.never_runs("Softmax", say="By hand.", seen="Built in.")]'
    )
    assert told(settings, "return x()", "return tf.nn.softmax(tf.math.log(x()))") == ["shortcut"]


def test_the_task_states_the_rule_and_the_card_is_kind(manual):
    exercise = manual["student_averages"]
    assert "Use no loop" in exercise.task()
    assert "Nothing in `marks` is negative." in exercise.task()
    code = "def student_averages(m): return tf.stack([tf.reduce_mean(row) for row in m])"
    card = verdict_card(exercise.question(), verdict_on(exercise, code)).text
    assert card.startswith("◐ Right result")
    assert "Use no loop" in card


def test_a_tensor_of_the_answers_own_graph_is_fetched(manual):
    code = (
        "def named_area():\n    with tf.Graph().as_default():\n"
        '        return tf.square(tf.compat.v1.placeholder(tf.float32, name="side"), name="area")'
    )
    assert verdict_on(manual["named_area"], code).outcome == "correct"
