import io

import numpy as np
import pytest
from PIL import Image
from tensorboardX.proto.graph_pb2 import GraphDef

from tutorlib import tf

v1 = tf.compat.v1


def events(folder):
    return [e for path in sorted(folder.iterdir()) for e in v1.train.summary_iterator(path)][1:]


def write_old_run(folder):
    with v1.Session(graph=tf.Graph()) as session:
        x = v1.placeholder(tf.float32, [None, 300], name="x")
        with v1.name_scope("layer"):
            weights = tf.Variable(np.ones((300, 1), "f"), name="weights")
            loss = tf.reduce_mean(tf.square(x @ weights))
            v1.summary.histogram("spread", weights)
        train = v1.train.GradientDescentOptimizer(0.001).minimize(loss)
        v1.summary.scalar("loss", loss)
        v1.summary.image("input", tf.reshape(x, [-1, 15, 20, 1]))
        v1.summary.text("note", "张量")
        merged, writer = v1.summary.merge_all(), v1.summary.FileWriter(folder, session.graph)
        session.run(weights.initializer)
        for step in range(3):
            writer.add_summary(session.run([merged, train], {x: np.ones((1, 300))})[0], step)
        return writer


def write_new_run(folder):
    writer = tf.summary.create_file_writer(folder)
    with writer.as_default(step=4):
        tf.summary.scalar("loss", 0.5)
        tf.summary.histogram("spread", [1, 2, 4], buckets=2)
        tf.summary.image("picture", [[[[0.0], [0.5], [2.0]]]])
        tf.summary.text("note", "张量")
        tf.summary.graph(tf.function(lambda x: x * 2).get_concrete_function(tf.ones([1])).graph)
    writer.close()


def test_events_are_on_disk_without_a_flush(tmp_path):
    writer = write_old_run(folder := tmp_path / "my 日志")
    graph, *steps = events(folder)
    writer.close()
    nodes = {node.name: node for node in GraphDef.FromString(graph.graph_def).node}
    assert [dim.size for dim in nodes["x"].attr["_output_shapes"].list.shape[0].dim] == [-1, 300]
    assert {name.lstrip("^") for node in nodes.values() for name in node.input} <= set(nodes)
    assert not nodes["layer/weights/Initializer/initial_value"].attr["value"].tensor.tensor_content
    losses = [event.summary.value[1].simple_value for event in steps]
    assert losses == pytest.approx([300**2, 120**2, 48**2], rel=1e-4)


def test_todays_summaries(tmp_path):
    write_new_run(tmp_path)
    loss, spread, picture, note = [event.summary.value[0] for event in events(tmp_path)[:4]]
    assert list(loss.tensor.float_val) == [0.5]
    assert np.frombuffer(spread.tensor.tensor_content).tolist() == [1, 2.5, 2, 2.5, 4, 1]
    png = Image.open(io.BytesIO(picture.image.encoded_image_string))
    assert np.asarray(png).tolist() == [[0, 127, 255]]
    assert note.tensor.string_val[0].decode() == "张量"


def test_two_writers_made_at_once_keep_both_files(tmp_path):
    for _ in range(2):
        tf.summary.create_file_writer(tmp_path).close()
    assert len(list(tmp_path.iterdir())) == 2


def test_a_closed_writer_warns_until_it_is_reopened(tmp_path):
    writer = write_old_run(tmp_path)
    writer.close()
    point = v1.Summary(value=[{"tag": "late", "simple_value": 1}])
    with pytest.warns(UserWarning, match="closed FileWriter"):
        writer.add_summary(point, 8)
    writer.reopen()
    writer.add_summary(point, 9)
    writer.close()
    assert sorted(event.step for event in events(tmp_path))[-2:] == [2, 9]


def test_mistakes_with_a_writer_are_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(tf.errors.FailedPreconditionError, match="Cannot write summaries in"):
        tf.summary.create_file_writer(tmp_path / "file")
    with v1.Session() as session, v1.summary.FileWriter(tmp_path) as writer:
        with pytest.raises(AttributeError, match=r"session\.run\(summary\)"):
            writer.add_summary(v1.summary.scalar("loss", 1.0))
        with pytest.raises(TypeError, match=r"session\.graph"):
            writer.add_graph(session)


def test_a_damaged_event_file_is_named(tmp_path):
    write_new_run(tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(tf.errors.DataLossError, match=path.name):
        events(tmp_path)


@pytest.mark.tensorflow
def test_tensorboard_reads_both_generations(tmp_path):
    from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

    write_old_run(tmp_path / "old").close()
    write_new_run(tmp_path / "new")
    for run, node, steps in (("old", "layer/weights", [0, 1, 2]), ("new", "mul", [4])):
        board = EventAccumulator(str(tmp_path / run)).Reload()
        assert set(board.ActivePlugins()) == {"graphs", "histograms", "images", "scalars", "text"}
        assert node in [found.name for found in board.Graph().node]
        assert [point.step for point in board.Tensors("loss")] == steps


def test_a_trace_records_the_graph_of_the_function_that_was_called(tmp_path):
    inner = tf.function(tf.square)
    outer = tf.function(lambda x: tf.exp(inner(x)))
    tf.summary.trace_on()
    outer(tf.ones([2]))
    writer = tf.summary.create_file_writer(tmp_path)
    with writer.as_default():
        tf.summary.trace_export("outer", step=0)
    writer.close()
    (event,) = events(tmp_path)
    assert {"Square", "Exp"} <= {node.op for node in GraphDef.FromString(event.graph_def).node}
