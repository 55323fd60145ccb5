"""Read a picture back, as a learner would."""

from xml.etree import ElementTree

from tutorlib.views import draw


def picture_of(view):
    view = getattr(view, "picture", view)
    return view if isinstance(view, draw.Picture) else draw.Picture(view)


def elements(view, tag):
    """The SVG elements of one kind in a widget, picture or drawing. Bad markup raises."""
    root = ElementTree.fromstring(picture_of(view).svg())
    return list(root.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def words(view):
    """Each line of text that is drawn, in the order of drawing."""
    return ["".join(element.itertext()) for element in elements(view, "text")]
