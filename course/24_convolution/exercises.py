import numpy as np

from tutorlib import tf
from tutorlib.exercises import as_numpy, assume, choice, exercise, method, predict, right, wrong

BY_OPS = "Use TensorFlow's ops, with no loop over the pixels."
WITHOUT_LOOPS = [method.in_tensorflow(BY_OPS), method.no_loop(BY_OPS)]


@exercise(
    given=lambda rng: {
        "line": rng.numbers(rng.length(least=3) + rng.pick([2, 0, 1]), 0, 16, step=0.5),
        "weights": rng.numbers(3, -3, 3, step=0.5),
    },
    assumes=[
        assume.that(
            lambda line, weights: len(line) >= len(weights) == 3,
            "`line` has at least three pixels.",
        ),
        assume.not_negative("line", say=""),
    ],
    method=WITHOUT_LOOPS,
    title="A filter of three",
    prompt="`line` is a vector of pixels, and `weights` is a filter of three numbers. Slide the "
    "filter along, keeping it inside the line. For `[1, 2, 3, 4]` and the weights `[1, 0, "
    "10]`, the "
    "sums are `[31, 42]`.",
    hints=[
        "The first weight meets every pixel but the last two. Which pixels do the others meet?",
        "Use three slices of equal length: `line[:-2]`, `line[1:-1]`, and one more.",
    ],
    why="Each weight multiplies a whole slice at once. The three slices are the left, middle and "
    "right pixels of all the windows.",
)
def slide_three(line, weights):
    """Return the sum for each window, as a vector."""
    left, middle, right = line[:-2], line[1:-1], line[2:]
    return weights[0] * left + weights[1] * middle + weights[2] * right


@slide_three.mistake(
    "The filter is back to front. Its first weight goes with the **left** pixel of each window."
)
def _(line, weights):
    return weights[2] * line[:-2] + weights[1] * line[1:-1] + weights[0] * line[2:]


@slide_three.mistake("That is only the first window. Every window needs a sum.")
def _(line, weights):
    return tf.reduce_sum(line[:3] * weights)


@slide_three.mistake("The last window is missing. A line of 4 pixels has 2 windows.")
def _(line, weights):
    return weights[0] * line[:-3] + weights[1] * line[1:-2] + weights[2] * line[2:-1]


@slide_three.mistake("That adds up all the windows together. Keep one sum for each.")
def _(line, weights):
    return tf.reduce_sum(weights[0] * line[:-2] + weights[1] * line[1:-1] + weights[2] * line[2:])


@slide_three.mistake(
    "This happens when the tensors that are combined have different lengths. Each of the three "
    "slices should be two pixels shorter than `line`."
)
def _(line, weights):
    return weights[0] * line[:-1] + weights[1] * line[1:] + weights[2] * line[2:]


@slide_three.mistake(
    "The middle weight is used twice, and the last one never. Each slice has a weight of its own."
)
def _(line, weights):
    return weights[0] * line[:-2] + weights[1] * line[1:-1] + weights[1] * line[2:]


@slide_three.mistake("The middle pixel of each window is left out. All three weights count.")
def _(line, weights):
    return weights[0] * line[:-2] + weights[2] * line[2:]


@slide_three.mistake("The weights are not used: that is the plain sum of each window.")
def _(line, weights):
    return line[:-2] + line[1:-1] + line[2:]


@predict(
    "value",
    title="One window by hand",
    hints=[
        "Multiply each pixel of the window by the weight in the same place.",
        "The window is `[[7, 1], [2, 5]]`. Add up the four products.",
    ],
    why="7 × 1 + 1 × 0 + 2 × (-1) + 5 × 2 = 15. This is the number at row 0, column 1 of the "
    "feature map.",
)
def one_window():
    """What does this filter give for the window at the top right?"""
    picture = tf.constant([[3, 7, 1], [0, 2, 5], [4, 6, 0]])
    weights = tf.constant([[1, 0], [-1, 2]])
    return tf.reduce_sum(picture[0:2, 1:3] * weights)


one_window.mistake(
    "7 is the sum for the window at the top **left**. This one covers columns 1 and 2.", answer=7
)
one_window.mistake("That is 4 too many. Check the sign of the weight under the 2.", answer=19)
one_window.mistake(
    "That is 4 too few. The products are 7 × 1, 1 × 0, 2 × (-1) and one more.", answer=11
)
one_window.mistake(
    "30 is the sum of the pixels times the sum of the weights. Multiply first, pixel by pixel.",
    answer=30,
)


def a_picture_and_a_pattern(rng):
    tall, wide = rng.length(large=8), rng.length(large=8)
    size = [each - 1 + rng.length(large=12) for each in (tall, wide)]
    return {
        "picture": rng.numbers(size, 0, 16, step=0.5),
        "weights": rng.numbers((tall, wide), -3, 3, step=0.5),
    }


@exercise(
    given=a_picture_and_a_pattern,
    assumes=[
        assume.that(
            lambda picture, weights: all(np.greater_equal(picture.shape, weights.shape)),
            "The filter fits inside the picture.",
        ),
        assume.not_negative("picture", say=""),
    ],
    method=WITHOUT_LOOPS,
    title="One picture, one filter",
    prompt="`picture` and `weights` are both plain float32 matrices, of any height and width. "
    "Return the feature map as a matrix too, with no padding.",
    hints=[
        "`tf.nn.conv2d` wants four axes. The table above says where the axes of length 1 go: the "
        "picture's are not in the same places as the filter's.",
        "`picture[tf.newaxis, :, :, tf.newaxis]` is a batch of one. At the end, take picture 0 and "
        "channel 0 of the result.",
    ],
    why="The extra axes have length 1, so they add no numbers. Indexing with 0 takes away just "
    "those axes, even if the map has only one row.",
)
def find_pattern(picture, weights):
    """Return the feature map."""
    pictures = picture[tf.newaxis, :, :, tf.newaxis]
    filters = weights[:, :, tf.newaxis, tf.newaxis]
    found = tf.nn.conv2d(pictures, filters, strides=1, padding="VALID")
    return found[0, :, :, 0]


def maps_of(picture, weights, padding="VALID"):
    return tf.nn.conv2d(picture[None, :, :, None], weights[:, :, None, None], 1, padding)


@find_pattern.mistake(
    "The numbers are right, but they still have a batch axis and a channel axis. Take picture 0 "
    "and channel 0."
)
def _(picture, weights):
    return maps_of(picture, weights)


@find_pattern.mistake("The numbers are right, but the channel axis is still there, at the end.")
def _(picture, weights):
    return maps_of(picture, weights)[0]


@find_pattern.mistake(
    'That map is as large as the picture, because zeros were added around it. `"VALID"` adds none.'
)
def _(picture, weights):
    return maps_of(picture, weights, "SAME")[0, :, :, 0]


@find_pattern.mistake(
    "A map with only one row or column loses that axis too. Take away just the first and last axes."
)
def _(picture, weights):
    return tf.squeeze(maps_of(picture, weights))


@find_pattern.mistake(
    "This happens when the filter's axes are in the wrong places. A filter has no batch axis: its "
    "height and width come first."
)
def _(picture, weights):
    pictures = picture[tf.newaxis, :, :, tf.newaxis]
    filters = weights[tf.newaxis, :, :, tf.newaxis]
    return tf.nn.conv2d(pictures, filters, strides=1, padding="VALID")[0, :, :, 0]


@find_pattern.mistake("`tf.nn.conv2d` needs four axes, in both the picture and the filter.")
def _(picture, weights):
    return tf.nn.conv2d(picture, weights, strides=1, padding="VALID")


@find_pattern.mistake(
    "This happens when the filter's height and width have changed places. The filter that you "
    "were given does fit, so it needs no padding."
)
def _(picture, weights):
    filters = tf.reshape(weights, [weights.shape[1], weights.shape[0], 1, 1])
    return tf.nn.conv2d(picture[None, :, :, None], filters, 1, "VALID")[0, :, :, 0]


@predict(
    "value",
    title="How many numbers to learn?",
    hints=[
        "Count for one filter first: a weight for each pixel and channel of its window, "
        "and a bias.",
        "One filter has 5 × 5 × 3 weights. Does the size of the photograph come into it?",
    ],
    why="Each filter has 5 × 5 × 3 weights and a bias, and 4 × 76 = 304. A photograph of any size "
    "would need the same number.",
)
def weights_in_a_layer():
    """Four filters of 5 × 5 look at a colour photograph of a parcel. How many weights and biases
    does the layer have in all?"""
    layer = tf.keras.layers.Conv2D(4, 5)
    layer(tf.zeros([1, 20, 20, 3]))
    return layer.count_params()


weights_in_a_layer.mistake("300 is the number of weights. Each filter has a bias too.", answer=300)
weights_in_a_layer.mistake(
    "104 would be right for a grey picture. A filter has weights for each of the 3 channels.",
    answer=104,
)
weights_in_a_layer.mistake(
    "100 is 4 × 5 × 5. There are also 3 channels in each window, and the biases.", answer=100
)
weights_in_a_layer.mistake("76 is right for one filter, and there are four.", answer=76)
weights_in_a_layer.mistake("That is 3 too few. **Each** filter has a bias.", answer=301)
weights_in_a_layer.mistake(
    "That is 8 too many. A filter makes one sum from all its channels, so it has one bias.",
    answer=312,
)
weights_in_a_layer.mistake(
    "1,024 is how many numbers come **out**. The same weights are used in all those places.",
    answer=1024,
)

BY_HAND = "Use TensorFlow's ops, with no loop, and no pooling layer or function."


def some_maps(rng):
    shape = [rng.length(large=10) for _ in range(4)]
    return {"maps": rng.numbers(shape, -9, 9, step=0.5)}


@exercise(
    given=some_maps,
    method=[
        method.in_tensorflow(BY_HAND),
        method.no_loop(BY_HAND),
        method.never_calls(
            "keras.layers.GlobalMaxPooling2D",
            "keras.layers.MaxPooling2D",
            "nn.max_pool",
            "nn.max_pool2d",
            say=BY_HAND,
            seen="It uses TensorFlow's own pooling.",
        ),
    ],
    title="Global pooling by hand",
    prompt="`maps` has shape (pictures, height, width, filters). Do what "
    "`GlobalMaxPooling2D` does: "
    "for each picture and each filter, keep the largest value of that map.",
    hints=[
        "This is a reduction. Which axes say *where*?",
        "`axis` can be a list, and all the axes in it disappear.",
    ],
    why="The height and the width disappear, and with them all knowledge of where the match was.",
)
def best_matches(maps):
    """Return a tensor of shape (pictures, filters)."""
    return tf.reduce_max(maps, axis=[1, 2])


@best_matches.mistake("That is the mean of each map. Keep its **largest** value.")
def _(maps):
    return tf.reduce_mean(maps, axis=[1, 2])


@best_matches.mistake(
    "That merges different pictures. Axis 0 is the batch: the height and width are axes 1 and 2."
)
def _(maps):
    return tf.reduce_max(maps, axis=[0, 1])


@best_matches.mistake(
    "That merges the filters, and keeps the rows. The filters are on the last axis, which "
    "must stay."
)
def _(maps):
    return tf.reduce_max(maps, axis=[2, 3])


@best_matches.mistake("That is the maximum of each column of a map. The width must go as well.")
def _(maps):
    return tf.reduce_max(maps, axis=1)


@best_matches.mistake("That is one number for each picture. Each **filter** needs its own.")
def _(maps):
    return tf.reduce_max(maps, axis=[1, 2, 3])


@best_matches.mistake(
    "That keeps the columns, and merges the filters. Once one axis has gone, the later ones have "
    "new numbers. You can name both at once, in a list."
)
def _(maps):
    return tf.reduce_max(tf.reduce_max(maps, axis=1), axis=2)


@predict(
    "shape",
    title="Through the stack",
    hints=[
        "Follow the height through one layer at a time. The width goes the same way.",
        "A window of 3 takes 2 off the length, and the pooling halves it. The channels come from "
        "the last `Conv2D`.",
    ],
    why="The height and the width go 28, 26, 13, 11. The channels go 1, 8, 8, 16. The batch stays "
    "as it is.",
)
def through_the_stack():
    """Five scans of 28 × 28 pixels go through three layers. What shape comes out?"""
    x = tf.zeros([5, 28, 28, 1])
    x = tf.keras.layers.Conv2D(8, 3)(x)
    x = tf.keras.layers.MaxPooling2D(2)(x)
    return tf.keras.layers.Conv2D(16, 3)(x)


through_the_stack.mistake(
    'That would be right with `padding="same"`. Without it, each `Conv2D` here takes 2 off '
    "the width.",
    answer=(5, 14, 14, 16),
)
through_the_stack.mistake(
    "The width is 13 after the pooling. The last window of 3 makes it smaller again.",
    answer=(5, 13, 13, 16),
)
through_the_stack.mistake(
    "The height and width are right. But each filter makes **one** channel, from all 8 that it "
    "is given.",
    answer=(5, 11, 11, 128),
)
through_the_stack.mistake(
    "The width is 24 after the two `Conv2D` layers alone. The pooling between them halves it.",
    answer=(5, 24, 24, 16),
)
through_the_stack.mistake(
    "That is the shape for one scan. The batch axis is still in front.", answer=(11, 11, 16)
)
through_the_stack.mistake(
    "The width is one too many. Both `Conv2D` layers take 2 off, one before the halving and one "
    "after.",
    answer=(5, 12, 12, 16),
)


def a_few_boxes(rng):
    count, height, width = (rng.length(large=10) for _ in range(3))
    ink = rng.numbers((count, height, width, 1), 0, 1, step=1 / 16)
    margins = [(0, 0), (0, 0), (1, 1), (0, 0)]
    return {"boxes": as_numpy(np.pad(ink, margins)), "labels": as_numpy(rng.numbers(count, 0, 9))}


def examples_in_order(answer, boxes, labels):
    """The task leaves the order open, so the pictures are sorted, each with its label."""
    result = answer(boxes, labels)
    if result is ...:
        return result
    assert isinstance(result, tuple | list) and len(result) == 2, (
        "Return a pair: the pictures, and their labels."
    )
    pictures, answers = map(np.asarray, result)
    wanted = (3 * len(boxes), *boxes.shape[1:])
    assert pictures.shape == wanted, (
        f"The pictures have shape {pictures.shape}. With three versions of each in one batch, "
        f"they should have shape {wanted}."
    )
    assert answers.shape == wanted[:1], (
        f"There are {wanted[0]} pictures, but the labels have shape {answers.shape}. Each copy "
        "needs a label too."
    )
    order = np.lexsort([answers, *pictures.reshape(len(pictures), -1).T])
    return {"the pictures, sorted": pictures[order, ..., 0], "their labels": answers[order]}


@exercise(
    given=a_few_boxes,
    observe=examples_in_order,
    assumes=[
        assume.that(
            lambda boxes: boxes.shape[3] == 1 and not boxes[:, :, [0, -1]].any(),
            "The first and last columns of each picture are blank.",
        ),
        assume.not_negative("boxes", "labels", say=""),
    ],
    match="values",
    trials=12,
    title="Moved copies",
    prompt="`boxes` has shape (pictures, height, width, 1). It and `labels` are NumPy "
    "arrays. Make a "
    "training set three times as large, with each picture as it is, moved one pixel left, "
    "and moved "
    "one pixel right. Any order will do.\n\n"
    "`np.concatenate([a, b, c])` joins arrays along axis 0.",
    hints=[
        "`score` moves pictures with `np.roll`. A negative number moves them the other way.",
        "Join the three batches. Then join three copies of the labels in the same way.",
    ],
    why="A moved 7 is still a 7, so the labels are simply repeated, in the same order as the "
    "pictures.",
)
def with_moved_copies(boxes, labels):
    """Return the new pictures and their labels, as a pair."""
    left, right = np.roll(boxes, -1, axis=2), np.roll(boxes, 1, axis=2)
    return np.concatenate([boxes, left, right]), np.concatenate([labels] * 3)


def copies(boxes, moves=(0, -1, 1), axis=2):
    return np.concatenate([np.roll(boxes, move, axis) for move in moves])


@with_moved_copies.mistake("Those copies are moved up and down. The columns run along axis 2.")
def _(boxes, labels):
    return copies(boxes, axis=1), np.tile(labels, 3)


@with_moved_copies.mistake(
    "The pictures are right, but some have another picture's label. The labels must be in the "
    "same order as the pictures."
)
def _(boxes, labels):
    return copies(boxes), np.repeat(labels, 3)


@with_moved_copies.mistake(
    "The three copies are all alike: nothing has moved. The columns run along axis 2."
)
def _(boxes, labels):
    return copies(boxes, axis=3), np.tile(labels, 3)


@with_moved_copies.mistake(
    "Two of the three copies have not moved, and none has moved right. Make each moved copy from "
    "`boxes` itself."
)
def _(boxes, labels):
    return copies(boxes, moves=(0, -1, 0)), np.tile(labels, 3)


@with_moved_copies.mistake(
    "Two of the three copies have not moved, and none has moved left. Make each moved copy from "
    "`boxes` itself."
)
def _(boxes, labels):
    return copies(boxes, moves=(0, 1, 0)), np.tile(labels, 3)


where_is_the_stamp = choice(
    "The office's next job is to say whether the stamp is on the **left or the right** of a large "
    "envelope. It is never near an edge, and the rest of the envelope is blank. What should come "
    "between a `Conv2D` of small filters and the last `Dense` layer?",
    wrong(
        "`GlobalMaxPooling2D`, which worked so well for the digits.",
        "It would say how well each filter matched, which is the same wherever the stamp is. "
        "Here, *where* is the whole question.",
    ),
    wrong(
        "`GlobalAveragePooling2D`, which takes the mean of each map.",
        "A mean forgets the place just as a maximum does.",
    ),
    right(
        "`Flatten`, which keeps every place apart.",
        "The last layer can then give the left and the right different weights. Forget only what "
        "does not matter to the answer.",
    ),
    title="Where is the stamp?",
    hints=[
        "If the stamp moves from one side to the other, should the answer change?",
        "Which of these layers gives a different result when a feature map moves?",
    ],
)


def on_careless_envelopes(answer):
    from tutorlib import datasets

    images, digits = datasets.digits()
    renumbered = 9 - digits  # or the lesson's own trained model would pass
    (neat, labels), (careless, truth) = datasets.split(images / 16, renumbered)

    def boxed(pictures, places):
        pairs = zip(pictures, places, strict=True)
        padded = [np.pad(each, [(top, 8 - top), (left, 8 - left)]) for each, (top, left) in pairs]
        return np.stack(padded)[..., np.newaxis]

    def accuracy_at(places):
        logits = np.asarray(reader(boxed(careless, places)))
        assert logits.shape == (len(truth), 10), (
            f"For {len(truth)} pictures it gives shape {logits.shape}, not 10 scores for each."
        )
        as_before = np.mean(logits.argmax(axis=1) == 9 - truth)
        assert as_before < 0.5, (
            "This reader learned the lesson's labels, not the ones it was given."
        )
        return float(np.mean(logits.argmax(axis=1) == truth))

    tf.keras.utils.set_random_seed(0)  # so that the same answer always gets the same score
    reader = answer(boxed(neat, [(4, 4)] * len(neat)), labels)
    if reader is ...:
        return reader
    assert callable(reader), "What came back is no model or function. (`fit` gives only a History.)"
    centred = accuracy_at([(4, 4)] * len(truth))
    moved = accuracy_at(np.random.RandomState(0).randint(1, 8, (len(truth), 2)))
    advice = (
        "So it has not yet learned the digits well. Check that it is trained, and that the loss "
        "suits its last layer. Then try more epochs, or more or larger filters."
        if centred < 0.93
        else "So it knows the digits, but still depends on where they are. Do the feature maps end "
        'in global pooling? Does `padding="same"` let the filters reach the edges? Pooling in '
        "blocks, or a stride, also makes the place matter."
    )
    assert moved >= 0.9, (
        f"It reads {moved:.1%} of the moved digits, and needs 90%. Of centred ones it reads "
        f"{centred:.1%}. {advice}"
    )
    return {"accuracy on moved digits": round(moved, 4)}


@exercise(
    observe=on_careless_envelopes,
    bounds={"accuracy on moved digits": (0.9, None)},
    trials=1,
    method=[method.gradients()],
    points=3,
    title="Larger boxes",
    prompt="The office has new envelopes, with boxes of **16 × 16**. You are given centred digits, "
    "as a NumPy array of shape (pictures, 16, 16, 1), and their labels. Build a new network and "
    "train it. It must read **at least 90%** of unseen digits that have moved by up to 3 pixels, "
    "across and up or down.\n\n"
    "The check uses other numbers for "
    "the ten classes, so learn from the two arguments and nothing "
    "else. When it passes, experiment. How few filters will do? Do two layers of small "
    "filters work?",
    hints=[
        "Start from the code inside `trained`. It cannot be called as it is: it has the old size "
        "and the old data.",
        "The layers are `Conv2D`, `GlobalMaxPooling2D` and `Dense(10)`. Then `compile`, `fit` and "
        "return the model.",
    ],
    why="The boxes are larger, but the network has just as many weights as before. Neither the "
    "filters nor the pooling depend on the size of the picture.",
)
def postcode_reader(boxes, labels):
    """Return a trained model that gives ten scores for each box."""
    keras = tf.keras
    stack = [
        keras.Input(shape=(16, 16, 1)),
        keras.layers.Conv2D(32, 7, padding="same", activation="relu"),
        keras.layers.GlobalMaxPooling2D(),
        keras.layers.Dense(10),
    ]
    reader = keras.Sequential(stack)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    reader.compile(optimizer=keras.optimizers.Adam(0.02), loss=loss)
    reader.fit(boxes, labels, epochs=4, verbose=0)
    return reader


@postcode_reader.mistake(
    "Return the model itself. If you return the result of `fit`, that is only its history."
)
def _(boxes, labels):
    reader = tf.keras.Sequential([tf.keras.layers.Flatten(), tf.keras.layers.Dense(10, "softmax")])
    reader.compile(optimizer="sgd", loss="sparse_categorical_crossentropy")
    return reader.fit(boxes, labels, verbose=0)
