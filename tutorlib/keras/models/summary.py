"""The table that `model.summary()` prints."""

import shutil
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table

from tutorlib.core import nest


def print_summary(
    model: Any,
    line_length: int | None,
    positions: Any,
    print_fn: Any,
    expand_nested: bool,
    show_trainable: bool,
) -> None:
    wiring = None if hasattr(model, "_stack") else model._wiring
    branches = wiring is not None and not wiring.is_chain
    columns: dict[str, Any] = {"Layer (type)": "left", "Output Shape": "left", "Param #": "right"}
    widest, edges = 88, positions or [0.45, 0.8, 1.0]
    if branches:
        columns["Connected to"] = "left"
        widest, edges = 108, positions or [0.3, 0.56, 0.74, 1.0]
    if show_trainable:
        columns["Trainable"] = "center"
        widest, edges = widest + 12, [edge * 0.9 for edge in edges] + [1.0]
    width = line_length or min(widest, shutil.get_terminal_size().columns - 4)
    ends = [int(edge * width) for edge in edges]
    headings = [
        Column(title, justify=justify, width=end - start)
        for (title, justify), start, end in zip(columns.items(), [0, *ends], ends, strict=False)
    ]
    table = Table(*headings, width=width, show_lines=True)
    for layer, depth in _rows(wiring.operations if wiring else model.layers, expand_nested):
        indent = "   " * depth + "└ " if depth else ""
        row = [f"{indent}{escape(layer.name)} ({_kind(layer)})", _shapes(layer), _params(layer)]
        if branches:
            row.append(_sources(layer, wiring))
        if show_trainable:
            has_weights = bool(getattr(layer, "weights", ()))
            row.append(f"[bold]{('Y' if layer.trainable else 'N') if has_weights else '-'}[/]")
        table.add_row(*row)

    lines = [f'[bold]Model: "{escape(model.name)}"[/]', table, *_totals(model)]
    if print_fn is None:
        Console(highlight=False).print(*lines, sep="\n")
        return
    console = Console(highlight=False, force_terminal=False, force_jupyter=False, color_system=None)
    with console.capture() as capture:
        console.print(*lines, sep="\n")
    print_fn(capture.get())


def _rows(layers: Any, expand: bool, depth: int = 0) -> Iterator[tuple[Any, int]]:
    for layer in layers:
        yield layer, depth
        if expand:
            yield from _rows(getattr(layer, "layers", ()), expand, depth + 1)


def _number(value: Any) -> str:
    return f"[color({45 if value is None else 34})]{value}[/]"


def _kind(layer: Any) -> str:
    return f"[color(33)]{escape(vars(layer).get('kind') or type(layer).__name__)}[/]"


def _shapes(layer: Any) -> str:
    if layer._nodes:
        shapes = [x.shape for x in layer._nodes[-1].flat_outputs]
    elif getattr(layer, "_wiring", None):
        shapes = [x.shape for x in layer.outputs]
    elif layer._build_shape is None:
        return "?"
    else:
        try:
            shape = layer.compute_output_shape(layer._build_shape)
        except NotImplementedError:
            return "?"
        shapes = shape if isinstance(shape, list) and nest.is_nested(shape[0]) else [shape]
    texts = [f"({', '.join(map(_number, shape))})" for shape in shapes]
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def _params(layer: Any) -> str:
    if not hasattr(layer, "built"):
        return _number(0)
    return _number(f"{layer.count_params():,}") if layer.built else f"{_number(0)} (unbuilt)"


def _sources(layer: Any, wiring: Any) -> str:
    """Which output of which call of which layer each input is: "dense[0][0]"."""
    sources = [
        f"{escape(x.node.operation.name)}[{_number(x.node.operation._nodes.index(x.node))}]"
        f"[{_number(x.node.flat_outputs.index(x))}]"
        for node in layer._nodes
        if node in wiring.nodes
        for x in node.inputs
    ]
    return ", ".join(sources) or "-"


def _totals(model: Any) -> list[str]:
    groups = {"Trainable": model.trainable_weights, "Non-trainable": model.non_trainable_weights}
    if model.compiled and model.optimizer is not None and model.optimizer.built:
        groups["Optimizer"] = model.optimizer.variables
    lines = []
    everything = [weight for weights in groups.values() for weight in weights]
    for title, weights in {"Total": everything, **groups}.items():
        count = sum(weight._count for weight in weights)
        size = sum(weight._count * weight.dtype.size for weight in weights)
        power = max(size.bit_length() - 1, 0) // 10
        memory = f"{size / 1024**power:.2f} {('B', 'KB', 'MB', 'GB', 'TB')[power]}"
        lines.append(f"[bold] {title} params: [/]{_number(f'{count:,}')} ({memory})")
    return lines
