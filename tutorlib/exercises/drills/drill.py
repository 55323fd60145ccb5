"""A drill: questions on some topics, for as long as the learner likes."""

from collections.abc import Sequence
from random import Random

from tutorlib.exercises import cards
from tutorlib.exercises.drills import replies
from tutorlib.exercises.drills.asking import Round, endless
from tutorlib.exercises.drills.topics import named
from tutorlib.exercises.memory import remember
from tutorlib.language import ENGLISH, listed, spoken, tr


def drill_view(names: Sequence[str]) -> cards.Live:
    topics = named(names)
    # A topic's name is an English word, which tells a reader of another language little.
    labels = names if spoken() == ENGLISH else [topic.title for topic in topics]
    title = tr("Drill: {topics}", topics=listed(labels)) if names else tr("Drill: every topic")
    sample = next(endless(topics, Random(1)))
    still = replies.asked(sample.wording, sample.shown, sample.form)
    return Round(title, endless(topics, Random()), remember).view(still)
