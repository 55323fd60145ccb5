"""Each kind of exercise, from declaration to verdict, on our engine and on real TensorFlow."""

from dataclasses import replace

import pytest

from tests.course.proof import prove, verdict_on
from tests.exercises.sample import manual_examples, names_in
from tutorlib.exercises.attempt import attempt
from tutorlib.exercises.course import CourseError
from tutorlib.exercises.feedback import verdict_card
from tutorlib.exercises.judge import judge
from tutorlib.exercises.library import isolated, load_tf
from tutorlib.exercises.trials import make_trials, practice


@pytest.mark.parametrize("name", names_in(manual_examples()))
def test_the_manuals_examples_hold(manual, name):
    prove(manual[name])


@pytest.mark.parametrize(
    ("body", "outcome", "said"),
    [
        ("return tf.reduce_sum(m, -1) / m.shape[1]", "correct", "Right on all 24"),
        ("return tf.matmul(m, tf.fill([4, 1], 0.25))[:, 0]", "crashed", "axis 1 of `marks` is 4"),
        ("return tf.constant([1.0, 2.0, 3.0])", "wrong", "same result for every input"),
        ("print(tf.reduce_mean(m, 1))", "wrong", "printing is not returning"),
        ("return m.numpy().mean(1)", "wrong", "a NumPy value, but it should be a tensor"),
        ("return tf.cast(tf.reduce_mean(m, 1), tf.float64)", "wrong", "dtype `float64`"),
        ("return tf.reduce_mean(m, 1, keepdims=True)", "wrong", "only the shape differs"),
        ("return tf.reduce_mean(m, 1) * 1.001", "wrong", "1.001 times the right ones"),
        ("return tf.reduce_mean(m, 1) * float('nan')", "wrong", "nan"),
        ("return tf.reduce_sum(m, 0) / len(m)", "wrong", "That averages each test"),
        ("return -tf.reduce_mean(m, 1)", "wrong", "every sign the wrong way round"),
        ("return 0.1 * print(m)", "crashed", "NoneType"),
        ("return tf.reduce_mean", "wrong", "until you call it"),
        ("return reduce_mean(m, 1)", "crashed", "start with `tf.`"),
        ("return tf.zeros([2000, 2000])", "crashed", "more than 1,000,000"),
        ("return tf.zeros([10**9, 0])", "crashed", "more than 1,000,000"),
        ("return mraks", "crashed", "return mraks"),
        ("raise SystemExit", "crashed", "SystemExit"),
        ("total = 0; return ...", "not attempted", "still returns"),
    ],
)
def test_answers_to_a_function(manual, body, outcome, said):
    exercise = manual["student_averages"]
    verdict = verdict_on(exercise, f"def student_averages(m):\n    {body}")
    assert verdict.outcome == outcome
    assert said in verdict_card(exercise.question(), verdict).text


@pytest.mark.parametrize(
    ("name", "typed", "outcome", "said"),
    [
        ("totals_shape", "[2]", "correct", ""),
        ("totals_shape", "tf.zeros([2]).shape", "correct", ""),
        ("totals_shape", "(2)", "wrong", "needs a comma"),
        ("totals_shape", "'(2,)'", "wrong", "leave them off"),
        ("totals_shape", "(2, 1)", "wrong", "not the shape"),
        ("totals_shape", "'Error'", "wrong", "runs without an error"),
        ("keepdims_is_for", "' b) '", "correct", ""),
        ("keepdims_is_for", "2", "wrong", "from A to C"),
        ("keepdims_is_for", "['A', 'B']", "wrong", "one letter"),
    ],
)
@pytest.mark.parametrize("sealed", [False, True])
def test_stated_answers(manual, name, typed, outcome, said, sealed):
    trials = practice(replace(manual[name], self_check=True))["trials"] if sealed else None
    verdict = verdict_on(manual[name], f"{name} = {typed}", trials)
    assert verdict.outcome == outcome
    assert said in verdict.reason


@pytest.mark.parametrize(
    ("asks", "expression", "solution", "also_right", "wrong"),
    [
        ("rank", "tf.zeros([2, 3, 4])", "3", "tf.rank(tf.zeros([1, 1, 1]))", "'3'"),
        ("shape", "tf.constant(1)", "()", "[]", "0"),
        ("dtype", "tf.constant(1.0)", "tf.float32", "'float32'", "np.float64"),
        ("value", "tf.constant([1, 2]) / 3", "[0.33333, 0.66667]", "(0.33, 0.67)", "[0.3, 0.7]"),
        ("value", "tf.constant([1, 2])[:1]", "[1]", "np.array([1])", "1"),
        ("value", "tf.constant('张')", "'张'", "'张'.encode()", "'x'"),
        ("value", "tf.constant(1.0) / 0", 'float("inf")', "np.inf", "1e30"),
        ("value", "None", "None", "None", "0"),
    ],
)
def test_predictions_are_computed(declare, asks, expression, solution, also_right, wrong):
    exercise = declare(f'@predict("{asks}")\ndef guess():\n    "What?"\n    return {expression}')
    assert exercise.solution_code() == f"guess = {solution}"
    assert exercise.task() == f"What?\n\n```python\n{expression}\n```"
    for trials in (None, practice(replace(exercise, self_check=True))["trials"]):
        assert verdict_on(exercise, f"guess = {also_right}", trials).outcome == "correct"
        assert verdict_on(exercise, f"guess = {wrong}", trials).outcome == "wrong"


@pytest.mark.parametrize(
    ("solution", "also_right", "wrong", "said"),
    [
        ("len(x.shape)", "tf.rank(x)", "[1]", "a list"),
        ("x.shape", "tf.shape(x)", "(4, 1)", "2 items"),
        ("x.dtype", "np.float32", "tf.int32", "`int32`"),
        ("x.numpy()", "np.array(x)", "x", "a tensor"),
        ("tf.Variable(x)", "tf.Variable(x + 0)", "x", "should be a Variable"),
        ("x, None", "[x, None]", "x, x", "Item 1 is a tensor"),
        ("{'a': x}", "dict(a=x)", "{'b': x}", "keys"),
        ("tf.constant(['é', 'b'])", "tf.constant(['é', 'b'])", "tf.constant(['e', 'b'])", "`é`"),
        ("tf.constant(1 + 2j)", "tf.constant(2j) + 1", "tf.constant(1 - 2j)", "(1-2j)"),
        (
            "tf.data.Dataset.from_tensor_slices(x).batch(2)",
            "tf.data.Dataset.from_tensor_slices(tf.reshape(x, [2, 2]))",
            "tf.data.Dataset.from_tensor_slices(x).batch(2).repeat()",
            "2000 elements",
        ),
        (
            "tf.SparseTensor([[0, 1], [1, 0]], x[:2], [2, 2])",
            "tf.SparseTensor([[1, 0], [0, 1]], x[1::-1], [2, 2])",
            "tf.SparseTensor([[0, 1], [1, 1]], x[:2], [2, 2])",
            "`indices`",
        ),
    ],
)
def test_what_an_answer_may_return(declare, solution, also_right, wrong, said):
    header = '@exercise(given=lambda rng: {"x": rng.normal(size=4)})\n'
    exercise = declare(f'{header}def f(x):\n    "Task."\n    return {solution}')
    assert verdict_on(exercise, f"def f(x): return {also_right}").outcome == "correct"
    verdict = verdict_on(exercise, f"def f(x): return {wrong}")
    assert verdict.outcome == "wrong"
    assert said in verdict.reason
    assert "Expected" in verdict_card(exercise.question(), verdict).text


@pytest.mark.parametrize(
    ("match", "solution", "answer", "outcome"),
    [
        ("usual", "'robin'", "b'robin'", "correct"),
        ("exact", "'robin'", "b'robin'", "wrong"),
        ("exact", "2.0", "tf.constant(2.0)", "wrong"),
        ("exact", "2.0", "2", "wrong"),
        ("values", "tf.constant([[1.0, 2.0]])", "[(1, 2)]", "correct"),
        ("values", "tf.constant([[1.0, 2.0]])", "[1, 2]", "wrong"),
    ],
)
def test_how_closely_an_answer_must_match(declare, match, solution, answer, outcome):
    exercise = declare(f'@exercise(match="{match}")\ndef f():\n    "Task."\n    return {solution}')
    assert verdict_on(exercise, f"def f(): return {answer}").outcome == outcome


def test_a_long_task_is_wrapped_to_fit_a_cell(declare):
    task = "word " * 30 + "end.\n\n    - one\n    - two\n    "
    starter = declare(f'@exercise()\ndef f():\n    """{task}"""\n    return 1').starter_code()
    assert max(map(len, starter.splitlines())) <= 72
    assert starter.count("word") == 30
    assert 'end.\n\n    - one\n    - two\n    """\n    return ...' in starter


def test_a_task_with_no_spaces_to_wrap_at_is_still_python(declare):
    task = "请把每个数都加一，" * 12
    exercise = declare(f'@exercise()\ndef f():\n    """{task}"""\n    return 1')
    lines = exercise.starter_code().splitlines()
    assert task in "".join(map(str.strip, lines)) and max(map(len, lines)) < 45
    assert verdict_on(exercise, exercise.solution_code()).outcome == "correct"


def test_changing_a_variable_may_return_it_too(manual):
    code = "def spend(savings, cost): return savings.assign(savings - cost)"
    assert verdict_on(manual["spend"], code).outcome == "correct"


def test_untouched_broken_code_shows_how_it_fails(manual):
    exercise = manual["halves"]
    verdict = verdict_on(exercise, "def halves(counts):\n    return counts*0.5  # hmm")
    assert verdict.outcome == "not attempted"
    assert "TypeError" in verdict_card(exercise.question(), verdict).text
    assert verdict_on(exercise, "def halves(counts): return counts * 0.25").outcome == "crashed"


def test_an_observers_assertion_is_a_wrong_answer_and_the_learners_is_a_crash(manual):
    verdict = verdict_on(manual["roll"], "def roll(count, sides): return [1]")
    assert (verdict.outcome, verdict.reason) == ("wrong", "Return a tensor.")
    assert verdict_on(manual["roll"], "def roll(count, sides): assert 0").outcome == "crashed"


def test_a_measurement_out_of_bounds(manual):
    code = "def roll(count, sides): return tf.constant([1] * 99 + [sides])"
    assert "between 0.9 and 1.1" in verdict_on(manual["roll"], code).reason


def test_a_pass_on_a_single_measurement_says_the_score(declare):
    exercise = declare('''
        @exercise(observe=lambda answer: {"accuracy": answer(), "rows": 5}, trials=1,
                  bounds={"accuracy": (0.9, None)}, hints=["a", "b"], why="c",
        )
        def reader():
            """Task."""
            return 0.95
    ''')
    verdict = verdict_on(exercise, "def reader(): return 0.96875")
    assert (verdict.outcome, verdict.reason) == ("correct", "Your result for `accuracy` is 0.9688.")


def test_a_missing_placeholder_is_named(manual):
    verdict = verdict_on(manual["named_area"], "def named_area(): return tf.constant(1.0)")
    assert 'name="side"' in verdict.reason


def test_a_class_with_a_scaffold(declare):
    exercise = declare('''
        @exercise(given=lambda rng: {"n": rng.integers(2, 99)}, hints=["a", "b"], why="c",
                  observe=lambda answer, n: answer(n).twice(),
        )
        class Counter:
            """Task."""
            def __init__(self, n): self.n = n
            def twice(self): return 2 * self.n

        @Counter.starter
        class _:
            def __init__(self, n): self.n = n
            def twice(self): ...

        @Counter.mistake("Once.")
        class _:
            def __init__(self, n): self.n = n
            def twice(self): return self.n
    ''')
    prove(exercise)


def test_a_question_carries_the_observers_helpers_but_no_solution(declare):
    exercise = declare('''
        SCALE, UNUSED = 3, 4
        PRIVATE = 777

        def measure(answer):
            return answer() * SCALE

        @exercise(observe=measure)
        def f():
            """Task."""
            return 12345
    ''')
    assert "12345" not in str(exercise.question())
    assert "777" not in str(exercise.question())
    trials = make_trials(exercise, 0)
    results = attempt(exercise.question(), [trials[0]["given"]], {"f": lambda: 12345})
    assert judge(exercise.question(), trials, results).outcome == "correct"


def test_an_observer_may_not_use_a_solution(declare):
    with pytest.raises(CourseError, match="give away a solution"):
        declare('@exercise(observe=lambda answer: f)\ndef f():\n    "Task."\n    return 1')


def test_trials_follow_the_seed(manual):
    exercise = manual["student_averages"]
    assert make_trials(exercise, "a") == make_trials(exercise, "a") != make_trials(exercise, "b")


@pytest.mark.parametrize(
    "results",
    [
        None,
        [],
        [{}] * 4,
        [7] * 4,
        [{"value": {"kind": "tensor"}}] * 4,
        [{"error": {"type": 1}}] * 4,
    ],
)
def test_malformed_results_are_a_crash(manual, results):
    exercise = manual["student_averages"]
    assert judge(exercise.question(), make_trials(exercise, 0), results).outcome == "crashed"


def test_a_learners_text_stays_text(manual):
    exercise = manual["student_averages"]
    for body in ("print('<img src=x>'); return '<script>'", "raise ValueError('<script><img >')"):
        verdict = verdict_on(exercise, f"def student_averages(m): {body}")
        html = verdict_card(exercise.question(), verdict).html
        assert "&lt;script&gt;" in html
        assert "<script" not in html
        assert "<img s" not in html.replace('<img src="data:', "")


def test_a_check_leaves_the_random_stream_alone(manual, real):
    tf = load_tf(real)
    tf.random.set_seed(5)
    undisturbed = [float(tf.random.uniform([])) for _ in range(2)]
    tf.random.set_seed(5)
    first = float(tf.random.uniform([]))
    make_trials(manual["roll"], 0)
    assert [first, float(tf.random.uniform([]))] == undisturbed


def test_a_check_adds_nothing_to_the_notebooks_graph(manual, real):
    with load_tf(real).Graph().as_default() as graph:
        for exercise in manual.values():
            assert verdict_on(exercise, exercise.solution_code()).outcome == "correct"
    assert graph.get_operations() == []


def test_a_check_leaves_layer_names_alone(real):
    dense = load_tf(real).keras.layers.Dense
    before = dense(1).name
    with isolated(real, in_graph=False, seed=0):
        assert dense(1).name == "dense"
    assert int(dense(1).name.partition("_")[2]) == int(before.partition("_")[2] or 0) + 1


@pytest.mark.parametrize(
    ("value", "typed", "said"),
    [
        ("[4, 7, 8]", "19", "answer with a list"),
        ("[4, 7, 8]", "[4, 7]", "too few"),
        ("[4, 7, 8]", "[4, 7, 8, 9]", "too many"),
        ("[4, 7, 8]", "[4, 6, 8]", "item 1,"),
        ("[4, 7, 8]", "[1, 2, 3]", "not the value"),
        ("57", "[57]", "without brackets"),
    ],
)
def test_a_wrong_prediction_is_told_how_it_is_wrong(declare, value, typed, said):
    code = f'@predict("value")\ndef guess():\n    "What?"\n    return tf.constant({value})'
    assert said in verdict_on(declare(code), f"guess = {typed}").reason


@pytest.mark.parametrize("last", ["old", "old * price", "session.run(price)"])
def test_a_tensor_or_session_from_the_notebook_is_explained(manual, last):
    code = (
        "with tf.Graph().as_default():\n"
        "    old, session = tf.constant(1.2), tf.compat.v1.Session()\n"
        f"def with_tax(price):\n    return {last}"
    )
    exercise = manual["with_tax"]
    card = verdict_card(exercise.question(), verdict_on(exercise, code))
    assert "Each check builds a fresh graph" in card.text


def test_a_variable_is_shown_afterwards_only_if_it_went_wrong(declare):
    header = '@exercise(given=lambda rng: {"x": as_variable(rng.normal())})\n'
    exercise = declare(f'{header}def f(x):\n    "Task."\n    return 2 * x')

    def card(body):
        verdict = verdict_on(exercise, f"def f(x):\n    {body}")
        return verdict_card(exercise.question(), verdict).text

    assert "afterwards" not in card("return 3 * x")
    assert "x afterwards" in card("return x.assign_add(1.0)")
