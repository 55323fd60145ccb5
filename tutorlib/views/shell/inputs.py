"""Each kind of control, built from ipywidgets. All of them work from the keyboard."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

import ipywidgets

from tutorlib.language import tr
from tutorlib.language.wrapping import columns
from tutorlib.views.draw import escape
from tutorlib.views.shell.controls import Buttons, Choice, Several, Slider, Stepper, Text, Toggle
from tutorlib.views.shell.job import Job
from tutorlib.views.shell.labels import shown
from tutorlib.views.shell.pad import Pad
from tutorlib.views.shell.state import WidgetState


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(name)
    return widget


def _button(label: str, action: Callable[[], Any]) -> Any:
    button = ipywidgets.Button(description=label)
    button.on_click(lambda _: action())
    return button


class Input:
    """One control on the page. `build` makes its parts, and `show` keeps them up to date."""

    def __init__(
        self, widget: WidgetState, name: str, control: Any, move: Callable[[str, Any], None]
    ) -> None:
        self.widget, self.name = widget, name
        self.move = partial(move, name)
        self.root = styled(ipywidgets.Box(), "tl-control", f"tl-name-{name}")
        self.root.children = self.build(control)

    @property
    def setting(self) -> Any:
        return self.widget.settings[self.name]

    def watch(self, field: Any) -> Any:
        self.field = field
        field.observe(lambda change: self.move(change.new), "value")
        return field

    def build(self, control: Any) -> list[Any]:
        raise NotImplementedError

    def show(self, control: Any, setting: Any) -> None:
        self.field.description, self.field.value = shown(control.label), setting


class ToggleInput(Input):
    def build(self, control: Toggle) -> list[Any]:
        return [self.watch(ipywidgets.Checkbox(indent=False))]


class SliderInput(Input):
    def build(self, control: Slider) -> list[Any]:
        if control.whole:
            return [self.watch(ipywidgets.IntSlider())]
        decimals = max(1, len(f"{control.step:f}".rstrip("0").partition(".")[2]))
        return [self.watch(ipywidgets.FloatSlider(readout_format=f".{decimals}f"))]

    def show(self, control: Slider, setting: Any) -> None:
        with self.field.hold_trait_notifications():  # the new ends are checked together
            self.field.min, self.field.max = control.low, control.high
            self.field.step = control.step
        super().show(control, setting)


class LogSliderInput(Input):
    def build(self, control: Slider) -> list[Any]:
        return [self.watch(ipywidgets.SelectionSlider(options=[control.start]))]

    def show(self, control: Slider, setting: Any) -> None:
        options = tuple((f"{stop:g}", stop) for stop in sorted({*control.stops(), setting}))
        if self.field.options != options:
            self.field.options = options
        super().show(control, setting)


class StepperInput(SliderInput):
    def build(self, control: Slider) -> list[Any]:
        styled(self.root, "tl-wide")
        back, onward = (
            _button(tr("‹ Back"), lambda: self._go(-1)),
            _button(tr("Next ›"), lambda: self._go(1)),
        )
        return [*super().build(control), back, styled(onward, "tl-main")]

    def _go(self, steps: int) -> None:
        self.move(min(max(self.setting + steps, 0), self.field.max))


class MenuInput(Input):
    def build(self, control: Choice) -> list[Any]:
        return [self.watch(ipywidgets.Dropdown())]

    def show(self, control: Choice, setting: Any) -> None:
        options = tuple((shown(label), label) for label in control.options)
        if self.field.options != options:
            self.field.options = options
        super().show(control, setting)


class ChoiceInput(MenuInput):
    def build(self, control: Choice) -> list[Any]:
        return [self.watch(ipywidgets.ToggleButtons())]


class ButtonsInput(Input):
    def build(self, control: Several) -> list[Any]:
        self.parts: dict[str, Any] = {}
        self.label = ipywidgets.Label()
        return []

    def part(self, label: str) -> Any:
        return _button(shown(label), lambda: self.move((*self.setting, label)))

    def show(self, control: Several, setting: Any) -> None:
        self.label.value = shown(control.label)
        if list(self.parts) != list(control.options):
            self.parts = {label: self.part(label) for label in control.options}
            reset = getattr(control, "reset", "")
            extra = [_button(shown(reset), lambda: self.move(()))] if reset else []
            self.root.children = [self.label] * bool(control.label) + [*self.parts.values(), *extra]


class SeveralInput(ButtonsInput):
    def part(self, label: str) -> Any:
        box = ipywidgets.Checkbox(description=shown(label), indent=False)
        box.observe(lambda _: self.move(self._ticked()), "value")
        return box

    def _ticked(self) -> tuple[str, ...]:
        return tuple(label for label, box in self.parts.items() if box.value)

    def show(self, control: Several, setting: Any) -> None:
        super().show(control, setting)
        for label, box in self.parts.items():
            box.value = label in setting


class TextInput(Input):
    def build(self, control: Text) -> list[Any]:
        field = self.watch(ipywidgets.Text())
        if max(map(columns, [control.start, *control.examples.values()])) > 14:
            styled(self.root, "tl-wide")
        self.menu = styled(ipywidgets.Dropdown(), "tl-examples")
        # Set afterwards, since ipywidgets 7 takes no such argument.
        self.menu.tooltip = tr("Examples: {label}", label=shown(control.label))
        self.menu.observe(lambda change: change.new and self.move(change.new), "value")
        return [field, self.menu] if control.examples else [field]

    def show(self, control: Text, setting: Any) -> None:
        super().show(control, setting)
        examples = ((shown(label), text) for label, text in control.examples.items())
        options = ((tr("Examples…"), ""), *examples)
        if self.menu.options != options:
            self.menu.options = options
        chosen = [text for _, text in options]
        self.menu.index = chosen.index(setting) if setting in chosen else 0


class PadInput(TextInput):
    """Two layers: the strokes that Python knows of, and over them the wet ink of pad.js."""

    def build(self, control: Text) -> list[Any]:
        field, *menu = super().build(control)
        script = files(__package__).joinpath("pad.js").read_text(encoding="utf-8")
        self.dry = ipywidgets.HTML()
        wet = ipywidgets.HTML(
            f'<svg class="tl-wet" viewBox="0 0 100 100" role="img" '
            f'aria-label="{escape(shown(control.label))}"></svg>'
            f'<style onload="{escape(script)}"></style>'
        )
        pad = styled(ipywidgets.Box([self.dry, wet, field]), "tl-pad")
        return [pad, _button(tr("Clear"), lambda: self.move("")), *menu]

    def show(self, control: Text, setting: Any) -> None:
        super().show(control, setting)
        # The first point is given twice, so that a single tap shows as a dot.
        lines = "".join(
            f'<polyline points="{escape(stroke.partition(" ")[0])} {escape(stroke)}"/>'
            for stroke in filter(None, setting.split(";"))
        )
        kind = "tl-example" if setting in control.examples.values() else "tl-dry"
        self.dry.value = f'<svg viewBox="0 0 100 100"><g class="{kind}">{lines}</g></svg>'


class JobInput(Input):
    def build(self, control: Job) -> list[Any]:
        self.go = styled(_button("", self._start_or_pause), "tl-main", "tl-go")
        return [self.go, _button(tr("Reset"), self._reset)]

    def _start_or_pause(self) -> None:
        if self.widget.running:
            self.widget.stop()
        else:
            self.widget.start()

    def _reset(self) -> None:
        self.widget.stop()
        self.move(0)

    def show(self, control: Job, setting: Any) -> None:
        self.go.description = tr("Pause") if self.widget.running else shown(control.label)


_INPUTS: dict[type, type[Input]] = {
    Buttons: ButtonsInput,
    Choice: ChoiceInput,
    Job: JobInput,
    Pad: PadInput,
    Several: SeveralInput,
    Slider: SliderInput,
    Stepper: StepperInput,
    Text: TextInput,
    Toggle: ToggleInput,
}


def input_for(control: Any) -> type[Input]:
    if isinstance(control, Choice) and sum(columns(shown(it)) + 4 for it in control.options) > 72:
        return MenuInput  # too long for one line of buttons
    if isinstance(control, Slider) and control.log:
        return LogSliderInput
    return _INPUTS[type(control)]
