"""How the engine's classes print, so that `type(x)` reads as it does in a tutorial."""


class PrintsAsTensorFlow(type):
    """A class with a `_tensorflow_module` prints under that module's name."""

    def __repr__(cls) -> str:
        module = vars(cls).get("_tensorflow_module", cls.__module__)
        return f"<class '{module}.{cls.__qualname__}'>"
