"""The topics that can be drilled, in the order of the course."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING

from tutorlib.language import phrase, tr

if TYPE_CHECKING:
    from tutorlib.exercises.drills.question import Question


@dataclass(frozen=True)
class Topic:
    name: str
    english_title: str
    lesson: str  # the number of the lesson that teaches it
    exercises: tuple[str, ...]  # those of that lesson which practise it
    part: str  # the module in parts/ that has its questions

    @property
    def title(self) -> str:
        return tr(self.english_title)

    @property
    def forms(self) -> "list[Callable[[Random], Question]]":
        """The ways to ask. One that is listed twice is asked twice as often."""
        return import_module(f"{__package__}.parts.{self.part}").FORMS[self.name]

    def question(self, rng: Random) -> "Question":
        return replace(rng.choice(self.forms)(rng), topic=self.name)


_PARTS = {
    "tensors": [
        ("rank", phrase("Rank"), "01", "rainfall_rank network_rank gust_rank"),
        (
            "shape",
            phrase("Shapes and slices"),
            "02",
            "snacks_shape one_showing slice_shape trim_border",
        ),
        ("dtype", phrase("Dtypes"), "03", "mixed_weights there_and_back whole_grams"),
        ("making", phrase("Making tensors"), "04", "empty_trays timer_rings warm_up shape_twice"),
    ],
    "operations": [
        (
            "broadcasting",
            phrase("Broadcasting"),
            "05",
            "branches_shape which_clashes every_distance",
        ),
        ("axis", phrase("Reducing an axis"), "06", "student_averages rows_or_columns school_shape"),
        (
            "product",
            phrase("The matrix product"),
            "07",
            "one_cell fruit_used chain_shape which_chain",
        ),
        ("rearranging", phrase("Rearranging"), "08", "refolded_bead pile_shape follow_the_shape"),
    ],
    "graphs": [
        ("graph", phrase("Nodes and edges"), "09", "what_a_line_does count_the_nodes made_from"),
        ("running", phrase("Which nodes run"), "10", "value_of which_nodes_run product_plus_sum"),
        ("feeding", phrase("Feeding"), "11", "what_must_be_fed which_feed_fits static_shape"),
        (
            "state",
            phrase("Variables in sessions"),
            "12",
            "opening_float stamps_after two_customers",
        ),
        ("scopes", phrase("Name scopes"), "13", "nested_name in_a_folder"),
    ],
    "gradients": [
        ("slope", phrase("Slopes"), "14", "average_speed slope_at which_way_down both_slopes"),
        ("chain", phrase("The chain rule"), "15", "taped_slope two_routes path_slope"),
        ("none", phrase("Is the gradient None?"), "15", "with_border quote_gradients pond_slopes"),
        (
            "descent",
            phrase("A step of descent"),
            "16",
            "after_one_step settle runaway_loss train_step",
        ),
    ],
    "learning": [
        (
            "softmax",
            phrase("One-hot and softmax"),
            "17",
            "visits_shape level_scores own_softmax accuracy",
        ),
        ("batches", phrase("Batches and epochs"), "18", "one_photo last_batch count_steps"),
        ("clipping", phrase("Clipping gradients"), "19", "deeper_network clip_three careful_step"),
        ("parameters", phrase("Counting parameters"), "20", "numbers_to_learn keras_layers"),
    ],
    "onward": [
        ("tracing", phrase("Tracing"), "21", "count_the_traces quote_all"),
    ],
    "real_work": [
        ("validation", phrase("Validation"), "23", "three_sets best_epoch epochs_run spoiled_test"),
        (
            "convolution",
            phrase("Convolution"),
            "24",
            "one_window weights_in_a_layer through_the_stack",
        ),
        ("scaling", phrase("Scaling"), "25", "fill_gaps heavy_bird same_ruler baseline_accuracy"),
    ],
}

TOPICS = {
    name: Topic(name, title, lesson, tuple(exercises.split()), part)
    for part, rows in _PARTS.items()
    for name, title, lesson, exercises in rows
}


def named(names: Sequence[str]) -> list[Topic]:
    """The topics with these names, or all of them if there are no names."""
    if unknown := [name for name in names if name not in TOPICS]:
        raise ValueError(f"There are drills on {', '.join(TOPICS)}, but not {unknown[0]!r}.")
    return [TOPICS[name] for name in names or TOPICS]
