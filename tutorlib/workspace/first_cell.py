"""An IPython extension that explains a NameError in a lesson whose first cell has not been run.

Until that cell runs, no other part of tutorlib is there to help. So this loads with every kernel,
and imports nothing until it has something to say.
"""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any


def _is_in_a_lesson() -> bool:
    with suppress(KeyError, OSError):  # a console has no notebook, and a notebook may be renamed
        return b"= open_lesson(" in Path(os.environ["JPY_SESSION_NAME"]).read_bytes()
    return False


def _explain(shell: Any, result: Any) -> None:
    is_unopened = "open_lesson" not in shell.user_ns
    if result and isinstance(result.error_in_exec, NameError) and is_unopened and _is_in_a_lesson():
        from tutorlib.exercises import cards
        from tutorlib.exercises.checker import present
        from tutorlib.exercises.keeping.editions import language_at
        from tutorlib.language import ENGLISH, speaking, tr
        from tutorlib.views.shell.live import HOW_TO_WAKE

        with speaking(language_at(Path(os.environ["JPY_SESSION_NAME"])) or ENGLISH):
            advice = tr(
                "Python forgets everything each time it starts. To catch up, {steps}",
                steps=tr(HOW_TO_WAKE),
            )
            present(cards.box(cards.BLUE, tr("Run the first cell first"), cards.words(advice)))


def load_ipython_extension(shell: Any) -> None:
    shell.events.register("post_run_cell", partial(_explain, shell))
