import re

import pytest

from tutorlib.exercises.course import Course
from tutorlib.exercises.drills.topics import TOPICS

COURSE = Course.builtin()
# The last ideas that a topic asks about, in its lesson's words.
ASKS_ABOUT = {
    "shape": ["tf.size"],
    "dtype": ["tf.cast", "overflow"],
    "making": ["tf.linspace", "maxval"],
    "broadcasting": ["newaxis"],
    "axis": ["keepdims", "argmax"],
    "product": ["**bias**"],
    "rearranging": ["tf.concat", "tf.stack", "perm"],
    "graph": ["_1", ".op"],
    "running": ["ancestor", "once"],
    "feeding": ["static"],
    "state": ["trainable"],
    "scopes": ["tf.device"],
    "slope": ["directional"],
    "none": ["trainable=False"],
    "descent": ["mean squared"],
    "softmax": ["accuracy"],
    "batches": ["drop_remainder", "epoch"],
    "clipping": ["clip_by_global_norm"],
    "parameters": ["Sequential"],
    "tracing": ["input_signature"],
    "validation": ["patience"],
    "convolution": ["MaxPooling2D"],
    "scaling": ["baseline"],
}


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_a_lesson_drills_its_topic_only_after_teaching_it(topic):
    body = COURSE.lesson(topic.lesson).text.partition("\n## ")[2]
    call = re.search(rf'^drill\(.*"{topic.name}"', body, re.MULTILINE)
    assert call
    taught = body[: call.start()]
    assert [idea for idea in ASKS_ABOUT.get(topic.name, []) if idea not in taught] == []
