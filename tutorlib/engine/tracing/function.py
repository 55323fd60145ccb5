"""The object that `tf.function` makes: it keeps a trace for each kind of call it has seen."""

import functools
import threading
import weakref
from collections.abc import Callable, Hashable
from types import MethodType
from typing import Any

from tutorlib.core import nest
from tutorlib.core.context import current
from tutorlib.core.errors import failure
from tutorlib.core.printing import PrintsAsTensorFlow
from tutorlib.core.shapes import Dims, common, covers
from tutorlib.core.tracebacks import hide_engine, public
from tutorlib.engine.autograph import converted
from tutorlib.engine.eager import EAGER
from tutorlib.engine.tensor import EagerTensor
from tutorlib.engine.tracing import arguments
from tutorlib.engine.tracing.arguments import Call, describe
from tutorlib.engine.tracing.concrete import ConcreteFunction, array_of
from tutorlib.engine.tracing.func_graph import FuncGraph
from tutorlib.engine.tracing.tensor_spec import TensorSpec

_MOST_SHORTCUTS = 1024  # with an input signature, shapes can vary for ever without a new trace
_run_eagerly = False
graph_collectors: list[list[Any]] = []  # each new graph joins these, for tf.summary.trace_on


def run_functions_eagerly(run_eagerly: bool) -> None:
    """Make every tf.function plain Python, to debug it with `print`, or switch tracing back on.

    >>> tf.config.run_functions_eagerly(True)
    >>> tf.function(tf.executing_eagerly)()
    True
    >>> tf.config.run_functions_eagerly(False)
    """
    global _run_eagerly
    _run_eagerly = bool(run_eagerly)


def functions_run_eagerly() -> bool:
    """Has tracing been switched off?

    >>> tf.config.functions_run_eagerly()
    False
    """
    return _run_eagerly


class _Traces:
    """What one function has learned so far. As a method, it has one of these for each object."""

    def __init__(self) -> None:
        self.by_kind: dict[Any, list[ConcreteFunction]] = {}
        self.in_order: list[ConcreteFunction] = []
        self.count = 0
        self.signature: Any = None
        self.lock = threading.RLock()  # threads that call at once wait for one trace
        # From the exact dtypes and shapes of a call straight to its compiled program.
        self.shortcuts: dict[Hashable, tuple[Callable[..., Any], Callable[..., Any]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Traces, ()  # a copy of a function traces afresh


class Function(
    metaclass=PrintsAsTensorFlow,
    home="tensorflow.python.eager.polymorphic_function.polymorphic_function",
):
    """A Python function that runs as a graph. `tf.function` makes one."""

    def __init__(
        self, python_function: Any, input_signature: Any, autograph: bool, reduce_retracing: bool
    ) -> None:
        functools.update_wrapper(self, python_function, updated=())
        self.python_function = python_function
        self.input_signature = None if input_signature is None else tuple(input_signature)
        self._autograph, self._reduce_retracing = autograph, reduce_retracing
        self._traces = _Traces()
        self._traces_by_owner: dict[int, _Traces] = {}

    def __get__(self, owner: Any, cls: type | None = None) -> "Function":
        if owner is None:
            return self
        traces = self._traces_by_owner.get(id(owner))
        if traces is None:
            traces = self._traces_by_owner[id(owner)] = _Traces()
            weakref.finalize(owner, self._traces_by_owner.pop, id(owner), None)
        method: Any = object.__new__(Function)
        method.__dict__ = self.__dict__.copy()
        method._traces = traces
        method.python_function = method.__wrapped__ = MethodType(self.python_function, owner)
        return method

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        try:
            if _run_eagerly:
                return self.python_function(*args, **kwargs)
            if current.mode is not EAGER or current.tapes:
                concrete, inputs = self._trace_for(args, kwargs)
                return concrete._run(inputs)
            key: list[Any] = [*kwargs]
            inputs, arrays = [], []
            for x in (*args, *kwargs.values()) if kwargs else args:
                if type(x) is EagerTensor:
                    arrays.append(x._array)
                    key += x.dtype, x._array.shape
                else:
                    seen = len(inputs)
                    key.append(describe(x, inputs))
                    for y in inputs[seen:]:
                        arrays.append(array_of(y))
                        key.append(y.dims)
            shortcut = self._traces.shortcuts.get(tuple(key))
            if shortcut is None:
                return self._call_and_remember(args, kwargs, tuple(key), arrays)
            run, wrap = shortcut
            return wrap(run(*arrays))
        except Exception as error:
            hide_engine(error)
            raise

    def _call_and_remember(self, args: Any, kwargs: Any, key: Hashable, given: list[Any]) -> Any:
        concrete, inputs = self._trace_for(args, kwargs)
        shortcuts, arrays = self._traces.shortcuts, list(map(array_of, inputs))
        # Keywords, a default or an input signature may make the inputs differ from the arguments.
        by_keyword: list[Any] = []
        describe(kwargs, by_keyword)
        passed, used = ([(x.dtype, x.shape) for x in both] for both in (given, arrays))
        if not by_keyword and passed == used and len(shortcuts) < _MOST_SHORTCUTS:
            shortcuts[key] = concrete._program_for(arrays).run, concrete._wrap
        return concrete._run(inputs)

    @public
    def get_concrete_function(self, /, *args: Any, **kwargs: Any) -> ConcreteFunction:
        """The trace for these arguments. A TensorSpec can stand in for a tensor."""
        if self.input_signature is not None and not args and not kwargs:
            args = self.input_signature
        return self._trace_for(args, kwargs)[0]

    def experimental_get_tracing_count(self) -> int:
        """How many times the Python has been traced."""
        return self._traces.count

    def pretty_printed_concrete_signatures(self, verbose: bool = True) -> str:
        """The arguments and results of every trace so far."""
        traces = self._traces.in_order
        separator = "\n\n" if verbose else "\n"
        return separator.join(trace.pretty_printed_signature(verbose) for trace in traces)

    def _trace_for(self, args: Any, kwargs: Any) -> tuple[ConcreteFunction, list[Any]]:
        """The trace that suits a call, made now if there is none, and the inputs to give it."""
        signature = self._signature()
        call = arguments.bind(signature, args, kwargs)
        inputs: list[Any] = []
        if self.input_signature is None:
            kind, template = describe(call, inputs), call
            shapes = [x.dims for x in inputs]
        else:
            call, template = self._held_to_signature(call)
            specs: list[Any] = []
            describe(call, inputs)
            kind, shapes = describe(template, specs), [x.dims for x in specs]

        root = getattr(current.mode, "root", current.mode)
        with self._traces.lock:
            alike = self._traces.by_kind.setdefault((root, kind), [])
            suited = [trace for trace in alike if all(map(covers, trace._shapes, shapes))]
            if suited:
                return min(suited, key=_vagueness), inputs
            if self._reduce_retracing:
                for trace in alike:
                    shapes = list(map(common, shapes, trace._shapes))
            trace = self._trace(template, shapes, inputs, first=not self._traces.count)
            if trace.graph.added_variables:
                # That trace made variables. Later calls must not, so they need their own.
                trace = self._trace(template, shapes, inputs, first=False)
            alike.append(trace)
            self._traces.in_order.append(trace)
            for graphs in graph_collectors:
                graphs.append(trace.graph)
            self._traces.shortcuts.clear()
        return trace, inputs

    def _signature(self) -> Any:
        if self._traces.signature is None:
            self._traces.signature = arguments.signature_of(self.python_function)
        return self._traces.signature

    def _held_to_signature(self, call: Call) -> tuple[Call, Call]:
        """The call converted to fit the input signature, and the same call with the specs in it."""
        (args, kwargs), specs = call, self.input_signature or ()
        for parameter in list(self._signature().parameters.values())[len(specs) :]:
            if parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
                words = f"input_signature missing type constraint for {parameter.name}"
                raise failure(TypeError, words, "Give a TensorSpec for every argument.")
        try:
            given, rest = arguments.conform(args[: len(specs)], specs), args[len(specs) :]
        except (TypeError, ValueError) as error:
            raise arguments.binding_failed(error, args, kwargs) from None
        return ((*given, *rest), kwargs), ((*specs, *rest), kwargs)

    def _trace(
        self, call: Call, shapes: list[Dims], inputs: list[Any], first: bool
    ) -> ConcreteFunction:
        name = getattr(self.python_function, "__name__", "function").strip("<>_")
        graph = FuncGraph(name if name.isascii() and name else "function", is_function=True)
        graph.may_add_variables, graph.converts = first, self._autograph
        if not any(isinstance(x, TensorSpec) for x in inputs):
            graph.first_call = inputs
        signature, each_shape = self._signature(), iter(shapes)
        names = arguments.positional_names(signature, len(call[0]))
        with graph.as_default():
            args = tuple(
                arguments.with_placeholders(x, name, graph, each_shape)
                for name, x in zip(names, call[0], strict=True)
            )
            kwargs = dict(call[1])
            for name in sorted(kwargs):
                kwargs[name] = arguments.with_placeholders(kwargs[name], name, graph, each_shape)
            traced_with = nest.map_structure(lambda x: x, (args, kwargs))
            graph.finish(converted(self.python_function)(*args, **kwargs))
        arguments.check_unchanged(graph.name, traced_with, (args, kwargs))
        graph.first_call = []
        self._traces.count += 1
        return ConcreteFunction(graph, signature, traced_with)


def _vagueness(trace: ConcreteFunction) -> float:
    return sum(1000 if dims is None else dims.count(None) for dims in trace._shapes)


def function(
    func: Callable[..., Any] | None = None,
    input_signature: Any = None,
    autograph: bool = True,
    jit_compile: bool | None = None,
    reduce_retracing: bool = False,
    experimental_relax_shapes: bool = False,
    experimental_compile: bool | None = None,
    experimental_autograph_options: Any = None,
) -> Any:
    """Make a function run as a graph. Its Python runs only when it meets a new kind of argument.

    >>> @tf.function
    ... def double(x):
    ...     print("tracing")
    ...     return x * 2
    >>> double(tf.constant(1)).numpy(), double(tf.constant(5)).numpy()
    tracing
    (np.int32(2), np.int32(10))
    """
    if input_signature is not None:
        _check_signature(input_signature)

    def decorate(python_function: Callable[..., Any]) -> Function:
        if not callable(python_function):
            words = f"{python_function!r} is not a callable object"
            raise failure(TypeError, words, "Pass the function itself, without calling it.")
        relax = reduce_retracing or experimental_relax_shapes
        return Function(python_function, input_signature, autograph, relax)

    return decorate if func is None else decorate(func)


def _check_signature(signature: Any) -> None:
    advice = "Give one for each argument: input_signature=[tf.TensorSpec([None], tf.float32)]."
    if not isinstance(signature, list | tuple):
        words = f"input_signature must be either a tuple or a list, got {type(signature)}."
        raise failure(TypeError, words, advice)
    if not all(isinstance(spec, TensorSpec) for spec in nest.flatten(signature)):
        words = "input_signature must be a possibly nested sequence of TensorSpec objects"
        raise failure(TypeError, f"{words}, got {signature!r}.", advice)
