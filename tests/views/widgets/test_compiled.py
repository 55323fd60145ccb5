from tests.views.reading import words
from tutorlib import explore, tf


def invoice(kg):
    with_tax = tf.add(1.0, 0.2, name="with_tax")
    tf.square(kg, name="forgotten")
    return tf.multiply(tf.reduce_sum(kg, name="total"), with_tax, name="due")


def captions(widget):
    return [widget.set(line=at).picture.caption for at in range(widget.controls["line"].high + 1)]


def test_only_needed_nodes_that_vary_get_a_line():
    widget = explore.compiled(invoice, tf.ones([3]))
    named = [caption.split("`")[1] for caption in captions(widget)]
    assert named == ["kg", "total", "due", "Identity"]
    assert "**2 ops**" in widget.picture.caption and "faded" in widget.picture.caption
    assert any(word.endswith("= 1.2") for word in words(widget))


def test_a_chain_on_a_large_tensor_is_one_line():
    widget = explore.compiled(lambda x: tf.tanh(x * 2), tf.TensorSpec([2000, 1000]))
    assert "a few rows at a time: `mul`, `Tanh`." in captions(widget)[1]
    assert "**2 ops**" in widget.picture.caption


def test_an_input_signature_stands_in_for_the_arguments():
    double = tf.function(lambda x: x + x, input_signature=[tf.TensorSpec([None])])
    assert "def run(feed0):" in words(explore.compiled(double))
    assert double.experimental_get_tracing_count() == 0


def test_a_training_step_with_a_branch_is_drawn_but_not_run():
    w = tf.Variable(1.0)

    def step(x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(w * x))
        slope = tape.gradient(loss, w)
        if loss > 0:
            w.assign_sub(slope)

    assert len(set(captions(explore.compiled(step, tf.ones([2]))))) > 5
    assert w.numpy() == 1
