"""Pictures of tensors, graphs and tapes, and the lessons' widgets.

snapshot/   live objects, copied into plain data
draw/       plain data, drawn as SVG
shell/      controls around a drawing, on ipywidgets
widgets/    one file for each widget of `explore`
"""

from tutorlib.views import explore
from tutorlib.views.showing import show

__all__ = ["explore", "show"]
