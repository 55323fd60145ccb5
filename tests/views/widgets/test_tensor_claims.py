"""What `show` and the widgets of lessons 01 to 04 say, held against the engine."""

import base64
import io
import random
import re
from decimal import Decimal
from itertools import product

import numpy as np
import pytest
from PIL import Image

from tests.views.lettering import assert_legible, faults
from tests.views.reading import elements, words
from tests.views.widgets.awkward import ANYTHING, NUMBERS, arrays, corners
from tutorlib import explore, tf
from tutorlib.engine.modes import sandbox
from tutorlib.views import draw
from tutorlib.views.draw.numerals import is_rounded, telling_digits
from tutorlib.views.draw.words import in_full
from tutorlib.views.parse import InputError
from tutorlib.views.showing import view_of
from tutorlib.views.widgets.tensors.bits import EXPONENT_BITS, INTEGERS, read, store


@pytest.mark.parametrize("kind", NUMBERS)
def test_a_number_is_whole_unless_it_is_known_to_be_rounded(kind):
    (values,) = arrays(kind, (150,))
    values = values[~np.isnan(values)]
    for value in values:
        assert value.dtype.type(float(in_full(value))) == value
        assert (value.dtype.type(float(draw.number(value))) != value) == is_rounded(value)
    digits = telling_digits(values)
    assert len({float(draw.number(value, digits)) for value in values}) == len(np.unique(values))


@pytest.mark.parametrize("kind", ANYTHING)
@pytest.mark.parametrize("shape", [(), (5,), (0, 2), (30, 30), (2, 9, 9, 3)])
def test_show_counts_what_it_draws(kind, shape):
    (values,) = arrays(kind, shape)
    picture = view_of(tf.constant(values))
    assert faults(picture) == []
    if values.size > 600:
        assert picture.caption.startswith(f"{values.size:,} elements")
    if found := re.search(r"from (\S+) to (\S+)\.(?:\n|$)", picture.caption):
        numbers = values[~np.isnan(values)]
        ends = [values.dtype.type(float(end)) for end in found.groups()]
        assert ends == [numbers.min(), numbers.max()]
    else:
        assert kind not in NUMBERS or values.size < 600


def test_show_says_when_it_rounds_and_keeps_different_values_apart():
    assert view_of([13.25, 0.1]).caption == ""
    assert "rounded" in view_of([1 / 3]).caption
    assert {"16777216.0", "16777218.0"} <= set(words(view_of([16777216.0, 16777218.0])))


def test_show_counts_only_the_sparse_entries_that_have_a_cell():
    caption = view_of(tf.SparseTensor([[0], [0], [5]], [1, 2, 3], [2])).caption
    assert "stores 1 of its 2" in caption and "2 more entries" in caption


def brightness(view):
    files = (
        base64.b64decode(each.get("href").partition(",")[2]) for each in elements(view, "image")
    )
    return [int(np.max(Image.open(io.BytesIO(file)))) for file in files]


def test_pictures_in_a_batch_share_one_scale_of_brightness():
    batch = np.eye(8) * np.reshape([1, 5], (2, 1, 1))
    assert brightness(view_of(batch)) == [51, 255]
    assert brightness(explore.pixels(batch).set(picture=0)) == [51, 255, 51]


def test_the_brackets_that_are_counted_are_those_that_were_typed():
    widget, pick, counted = explore.brackets(), random.Random(0), 0
    for _ in range(400):
        typed = list(pick.choice(["[[14, 21], [12, 19]]", "[5]", "((1,),)", "7", "[[['a']]]"]))
        for _ in range(pick.randint(1, 2)):
            at = pick.randint(0, len(typed))
            typed[at : at + pick.randint(0, 1)] = pick.choice(["", ",", "[", "]", "(", ")", " "])
        text = "".join(typed)
        if isinstance(widget.set(values=text).error, InputError):
            continue
        if found := re.search(r"rank is \*\*(\d)", widget.picture.caption):
            counted += 1
            assert int(found[1]) == len(re.match(r"[\[(]*", text.replace(" ", ""))[0]), text
    assert counted > 40


def test_an_array_is_offered_as_one_would_type_it():
    assert explore.brackets(tf.constant([[0.1], [2]])).settings["values"] == "[[0.1], [2.0]]"
    assert explore.brackets(tf.constant(["a"])).settings["values"] == "[b'a']"


def test_peel_opens_no_item_of_an_empty_axis():
    widget = explore.peel(np.zeros((2, 0, 3)))
    assert "shape (2, 0, 3)" in words(widget)
    assert "no item to open" in widget.set(step=2).picture.caption


@pytest.mark.parametrize("values", [np.full(40, 1 / 3), np.array([1e300])])
def test_peel_does_not_offer_text_that_its_box_would_change(values):
    assert f"[{in_full(values[0])}" in words(explore.peel(values))[0]


def test_generated_indexes_give_the_engines_shape():
    tensor, pick = tf.reshape(tf.range(12), [3, 1, 4]), random.Random(0)
    widget = explore.slicing(tensor)
    ends = ["", "", "0", "2", "-1", "-9", "None", "9" * 25]
    for _ in range(120):
        slices = [":".join(pick.choices(ends, k=pick.randint(2, 3))) for _ in range(3)]
        text = ", ".join(
            pick.choices([*slices, "0", "-1", "3", "...", "None"], k=pick.randint(1, 4))
        )
        widget.set(index=text)
        try:
            result = eval(f"tensor[{text}]")
        except (tf.errors.OpError, ValueError):
            assert isinstance(widget.error, InputError), text
        else:
            assert f"`{result.shape}`" in widget.picture.caption


def typed_numbers():
    pick = random.Random(0)
    yield from ("1e400", "-1e400", "1e-400", "-0.0", "65519.9", "0.10000000000000000001", "1e22")
    yield from (str(Decimal.from_float(0.1)), "-9223372036854775808", "255.9", "5e-324")
    for _ in range(15):
        yield str(2 ** pick.randint(0, 62) + pick.randint(-1, 1)) + pick.choice(["", ".0", ".5"])
        yield f"{pick.randint(-999, 999)}e{pick.randint(-50, 50)}"


@pytest.mark.parametrize("text", list(typed_numbers()))
def test_bits_calls_exact_only_what_is(text):
    widget = explore.bits().set(value=text)
    assert_legible(widget)
    lines = [line.lstrip("▸ ") for line in words(widget)]
    is_whole = text.lstrip("-").isdigit()
    source = tf.constant(int(text), tf.int64) if is_whole else tf.constant(float(text), tf.float64)
    for dtype in [*INTEGERS, *EXPONENT_BITS]:
        holds, verdict = lines[lines.index(dtype) + 1 :][:2]
        if holds != "undefined":
            held = Decimal(tf.cast(source, dtype).numpy().item())
            assert (verdict == "exact") == (held == Decimal(text))
            assert Decimal(store(read(text), dtype).value) == held
            assert (Decimal(holds.removeprefix("≈ ")) == held) == ("≈" not in holds)
            assert verdict == "exact" or Decimal(holds.removeprefix("≈ ")) != Decimal(text)


@pytest.mark.parametrize("amount", [20, 130, 255])
def test_brighten_says_what_becomes_of_the_brightest_value(amount):
    photo = tf.constant([[[0, 240, 9]]], tf.uint8)
    widget = explore.brighten(photo).set(amount=amount)
    assert f"240, falls to {(photo + amount).numpy()[0, 0, 1]}." in widget.picture.caption
    assert "the circled pixel holds [0 240 9]" in words(widget)


@pytest.mark.parametrize(("mean", "stddev"), [(800, 10), (0, 1), (-1e-4, 1e-7), (1234567, 200)])
def test_every_draw_is_inside_its_chart(mean, stddev):
    widget = explore.distributions(mean, stddev)
    sliders = (widget.controls[name] for name in ("mean", "stddev"))
    for centre, spread in product(*((each.low, each.high) for each in sliders)):
        widget.set(mean=centre, stddev=spread)
        assert_legible(widget)
        tallest = int(words(widget)[words(widget).index("lowest") - 1])
        bars = [each for each in elements(widget, "rect") if each.get("fill-opacity") == "0.75"]
        heights = np.reshape([float(bar.get("height")) for bar in bars], (3, -1))
        draws = heights.sum(axis=1) / heights.max() * tallest
        assert draws == pytest.approx([10_000] * 3, rel=0.01)
        assert not heights[:, [0, -1]].any()
        is_orange = np.reshape([bar.get("fill") == draw.ORANGE for bar in bars], (3, -1))
        assert (heights * is_orange).any(axis=1).tolist() == [False, True, False]


def test_a_spread_too_fine_for_float32_is_refused():
    with pytest.raises(ValueError, match="float32 cannot"):
        explore.distributions(1e6, 0.01)


@pytest.mark.parametrize(
    "arguments",
    [(0, 60, 15), (0.0, 1.0, 0.1), (0.1, 0.7, 0.3), (-2.7, 0.3, 0.1), (1234567, 1234577, 3)],
)
def test_spacing_describes_the_engines_numbers(arguments):
    start = arguments[0]
    for widget in corners(explore.spacing(*arguments)):
        stop, delta, num = (widget.controls[n].value(widget.settings[n]) for n in widget.names)
        with sandbox():
            stepped, counted = (
                tf.range(start, stop, delta),
                tf.linspace(1.0 * start, 1.0 * stop, num),
            )
        caption = widget.picture.caption
        assert f"**{len(stepped)} number" in caption
        assert ("and stops before" in caption) == bool(stepped[-1] < stop)
        if num > 1:
            assert np.float32(re.search(r"exactly on (\S+)\.", caption)[1]) == counted[-1]
        assert_legible(widget)
