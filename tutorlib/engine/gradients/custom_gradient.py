"""Give a function a gradient of your own, in place of the one that its ops would give."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any

from tutorlib.core import nest
from tutorlib.core.errors import failure
from tutorlib.core.tracebacks import public
from tutorlib.core.values import Tensor, TensorBase
from tutorlib.engine.autograph import converted
from tutorlib.engine.control.subgraph import Skipped, Subgraph
from tutorlib.engine.node import Operation
from tutorlib.engine.tape import GradientTape
from tutorlib.engine.tracing.bundles import with_tensors
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.replay import SPECIAL_REPLAYS, Values, call_again
from tutorlib.engine.variable import Variable, as_step_input
from tutorlib.ops.convert import convert_to_tensor

# The inputs are the function's results, its arguments, and the variables that it read. The results
# pass through unchanged, and on the way back the gradient skips them and goes to the rest.
IdentityN = replace(Skipped, skips_unused=False).joint_gradient(
    lambda upstreams, outs, *inputs, count, rule: [*[None] * count, *rule(upstreams)]
)


def _replay(node: Operation, inputs: list[Any], values: Values) -> Any:
    """The rule refers to tensors of the traced graph. Point it at what stands for them now."""

    def rule(upstreams: list[Any]) -> list[Any]:
        given = [x for x in upstreams if x is not None]
        graph = FuncGraph("custom_gradient")
        graph.outer = node.graph
        with graph.as_default():
            stand_ins = [None if x is None else graph.add_argument(x) for x in upstreams]
            graph.finish(node.attrs["rule"](stand_ins))
        traced = Subgraph(graph)
        captured = [as_step_input(values.get(id(x), x)) for x in traced.captured]
        return with_tensors(graph.structured_outputs, traced.replayed([*given, *captured]))

    return call_again(node, inputs, rule=rule)


SPECIAL_REPLAYS[IdentityN] = _replay


def custom_gradient(f: Callable[..., Any] | None = None) -> Any:
    """Decorate a function that returns its result and a function from upstream to its gradient.

    >>> @tf.custom_gradient
    ... def rounded(x):
    ...     return tf.round(x), lambda upstream: upstream
    >>> x = tf.Variable(1.2)
    >>> with tf.GradientTape() as tape:
    ...     y = rounded(x) * 3
    >>> tape.gradient(y, x).numpy()
    np.float32(3.0)
    """
    if f is None:
        return custom_gradient

    @public
    @wraps(f)
    def call(*args: Any, **kwargs: Any) -> Any:
        args = nest.map_structure(lambda x: x.value() if isinstance(x, Variable) else x, args)
        with GradientTape() as watcher:
            returned = converted(f)(*args, **kwargs)
        if not isinstance(returned, list | tuple) or len(returned) != 2:
            words = "A function with a custom gradient must return a pair."
            raise failure(TypeError, words, "End it with: return result, gradient_function")
        result, gradient = returned
        variables = watcher.watched_variables()
        given = nest.flatten(args)
        if given and hasattr(type(given[0]), f.__name__) and not isinstance(given[0], TensorBase):
            given = given[1:]  # a method's `self` gets no gradient
        rule = partial(_gradients, gradient, given, variables)
        _check_takes_variables(gradient, variables)
        results = list(map(convert_to_tensor, nest.flatten(result)))
        tensors = [x for x in given if isinstance(x, TensorBase)]
        outputs = IdentityN(*results, *tensors, *variables, count=len(results), rule=rule)
        return nest.refill(result, iter(outputs))

    return call


def _check_takes_variables(gradient: Callable[..., Any], variables: Any) -> None:
    spec = inspect.getfullargspec(gradient)
    if variables and "variables" not in (*spec.args, *spec.kwonlyargs) and not spec.varkw:
        raise failure(
            TypeError,
            "@tf.custom_gradient grad_fn must accept keyword argument 'variables', since "
            f"function uses variables: {list(variables)}",
            "It then returns two things: the arguments' gradients, and a list of theirs.",
        )


def _gradients(
    function: Callable[..., Any], arguments: list[Any], variables: Any, upstreams: list[Tensor]
) -> list[Any]:
    """Call the learner's gradient function, and line its answers up with the op's inputs."""
    of_variables: Any = []
    if variables:
        found, of_variables = converted(function)(*upstreams, variables=list(variables))
        if len(of_variables) != len(variables):
            raise ValueError(
                "Must return gradient for each variable from @custom_gradient grad_fn."
            )
    else:
        found = converted(function)(*upstreams)
    found = nest.flatten(found)
    if len(found) != len(arguments):
        words = f"custom_gradient function expected to return {len(arguments)} gradients"
        advice = "Return one for each argument, with None for any that has no gradient."
        raise failure(ValueError, f"{words}, but returned {len(found)} instead.", advice)
    found = [g for g, x in zip(found, arguments, strict=True) if isinstance(x, TensorBase)]
    return [None if g is None else convert_to_tensor(g) for g in (*found, *of_variables)]
