"""The expressions that are tried on both engines. programs.py explains the fields."""

from tests.differential.programs import EVERY, FLOATS, REALS, Template

SIGNED = [*FLOATS, "int32", "int64"]
AXIS, MATRICES, VECTOR, MATRIX = range(1, 5), range(2, 5), range(1, 2), range(2, 3)


def each(form, names, *settings, **options):
    return [Template(form.replace("@@", name), *settings, **options) for name in names.split()]


def lines(text, *settings, **options):
    return [Template(line.strip(), *settings, **options) for line in text.strip().splitlines()]


TEMPLATES = [
    *each("{t} @@ {y}", "+ - * / // % < <= > >= == !=", REALS),
    *each("{y} @@ {t}", "+ - * / // % < ==", REALS),
    *each("{t} @@ {number}", "+ * / // ** > ==", SIGNED),
    *each("{number} @@ {t}", "- / % **", SIGNED),
    *each("{t} @@ {y}", "& | ^", ["bool", "int32"]),
    *each("@@({t})", "- abs", SIGNED),
    Template("~{t}", ["bool", "int32"]),
    *each(
        "tf.math.@@({x}, {y})",
        "add subtract multiply divide truediv floordiv floormod maximum minimum equal not_equal "
        "less greater_equal",
        REALS,
    ),
    *each("tf.math.@@({x}, {y})", "pow squared_difference", SIGNED),
    *each("tf.math.@@({x}, {y})", "divide_no_nan multiply_no_nan xlogy atan2", FLOATS),
    *each("tf.math.@@({x}, {y})", "logical_and logical_or logical_xor", ["bool"]),
    *each("tf.bitwise.@@({x}, {y})", "bitwise_and left_shift right_shift", ["int32", "uint8"]),
    *each("tf.math.@@({x})", "negative abs sign square round", SIGNED),
    *each(
        "tf.math.@@({x})",
        "sqrt rsqrt exp expm1 log log1p reciprocal sin cos tan asin acos atan sinh cosh asinh "
        "acosh atanh erf floor ceil sigmoid tanh softplus",
        FLOATS,
    ),
    *each(
        "tf.stop_gradient(tf.@@({odd}))",
        "math.is_nan math.is_inf math.is_finite sign exp sigmoid tanh round nn.softplus "
        "reduce_sum reduce_logsumexp",
        FLOATS,
    ),
    *each("tf.nn.@@({x})", "relu relu6 leaky_relu elu selu silu l2_loss", FLOATS),
    *each("tf.nn.@@({x}, {axis})", "softmax log_softmax l2_normalize", FLOATS, AXIS),
    *each("tf.reduce_@@({x}, {any_axes}, {flag})", "sum mean prod max min", REALS),
    *each("tf.math.reduce_@@({x}, {any_axes}, {flag})", "logsumexp variance std", FLOATS),
    *each("tf.reduce_@@({x}, {any_axes}, {flag})", "all any", ["bool"]),
    *each("tf.@@({x}, {axis})", "argmax argmin sort", REALS, AXIS),
    *each("tf.math.@@({x}, {axis}, {flag}, {flag})", "cumsum cumprod", REALS, AXIS),
    *each("tf.@@({x})", "shape size rank identity zeros_like ones_like transpose squeeze", EVERY),
    *each("tf.@@({x})", "constant convert_to_tensor", EVERY),
    *each("tf.math.unsorted_segment_@@({x}, {ids}, 3)", "sum max min", SIGNED, AXIS, False),
    *each("tf.math.segment_@@({x}, {sorted_ids})", "sum mean max min", SIGNED, AXIS, empty=False),
    *each("tf.tensor_scatter_nd_@@({x}, {coordinates}, {updates})", "add sub", SIGNED, AXIS, False),
    *each("tf.linalg.@@({x})", "diag diag_part trace matrix_transpose", SIGNED, MATRICES),
    *each("tf.linalg.@@({square})", "inv det cholesky eigvalsh", FLOATS, MATRICES),
    *each("tf.strings.@@({x})", "length upper lower strip to_number", ["string"]),
    *lines(
        """
        {t}[{index}]
        {t}[{row_mask}]
        tf.cast({x}, {dtype})
        tf.cast({x}, tf.string)
        tf.convert_to_tensor([{t}, {same}])
        tf.reshape({x}, {new_shape})
        tf.expand_dims({x}, {axis})
        tf.squeeze({x}, {axis})
        tf.broadcast_to({x}, {larger})
        tf.transpose({x}, {order})
        tf.stack([{x}, {same}], {axis})
        tf.where({mask}, {x}, {y})
        tf.where({t})
        tf.math.count_nonzero({x}, {any_axes})
        tf.zeros({shape}, {dtype})
        tf.ones({shape}, {dtype})
        tf.fill({shape}, {number})
        tf.tile({x}, {counts})
        tf.repeat({x}, {count})
        tf.sparse.to_dense(tf.sparse.from_dense({x}))
        tf.ensure_shape({x}, {shape})
        """,
        EVERY,
    ),
    *lines(
        """
        tf.concat([{x}, {same}], {axis})
        tf.unstack({x}, axis={axis})
        tf.split({x}, {count}, {axis})
        tf.split({x}, [1, -1], {axis})
        tf.roll({x}, {count}, {axis})
        tf.repeat({x}, {count}, {axis})
        tf.pad({x}, {paddings})
        tf.slice({x}, {counts}, {sizes})
        tf.strided_slice({x}, {sizes}, {counts})
        tf.boolean_mask({x}, {row_mask})
        tf.gather({x}, {indices}, axis={axis})
        """,
        EVERY,
        AXIS,
    ),
    *lines(
        """
        tf.gather({x}, {batch_indices}, batch_dims=1)
        tf.reverse({x}, {axes})
        tf.gather({x}, {indices})
        tf.gather_nd({x}, {coordinates})
        tf.scatter_nd({coordinates}, {updates}, {shape})
        tf.pad({x}, {paddings}, "REFLECT")
        tf.pad({x}, {paddings}, "SYMMETRIC")
        tf.pad({x}, {paddings}, constant_values=7)
        tf.argsort({x}, {axis}, "DESCENDING", stable=True)
        tf.math.top_k({x}, {count})
        tf.einsum("...ij,...jk->...ik", {t}, tf.convert_to_tensor({matrix}))
        tf.nn.bias_add({x}, {row})
        """,
        SIGNED,
        MATRICES,
        empty=False,
    ),
    *lines(
        """
        tf.constant({x}, {dtype})
        tf.convert_to_tensor({x}, {dtype})
        tf.add_n([{x}, {same}])
        tf.clip_by_value({x}, -1, 2)
        tf.clip_by_value({x}, {y}, {number})
        tf.saturate_cast({x}, tf.uint8)
        tf.strings.as_string({x})
        tf.range({number})
        tf.range({number}, {number}, {number})
        tf.linspace({number}, {number}, {count})
        tf.eye({count}, {count})
        tf.one_hot({indices}, {count})
        tf.one_hot({indices}, 3, {number}, {number}, axis=0)
        tf.sequence_mask({indices})
        tf.math.bincount({indices})
        tf.tensordot({x}, {y}, 0)
        """,
        SIGNED,
    ),
    *lines(
        """
        tf.unique_with_counts({x})
        tf.meshgrid({x}, {same})
        tf.math.confusion_matrix({sorted_ids}, {sorted_ids})
        """,
        SIGNED,
        VECTOR,
        empty=False,
    ),
    *lines(
        """
        {t} @ {matrix}
        tf.matmul({x}, {matrix})
        tf.matmul({x}, {same}, transpose_a=True)
        tf.matmul({x}, {same}, transpose_b=True)
        tf.linalg.matvec({x}, {row})
        tf.linalg.band_part({x}, {count}, -1)
        tf.tensordot({x}, {row}, 1)
        tf.einsum("...ii->...", tf.convert_to_tensor({square}))
        """,
        SIGNED,
        MATRICES,
    ),
    *lines(
        """
        tf.norm({x})
        tf.norm({x}, 1, {axis}, {flag})
        tf.norm({x}, np.inf, {axis})
        tf.clip_by_norm({x}, 2.0)
        tf.clip_by_global_norm([{x}, {y}], 2.0)
        tf.linspace({x}, {y}, 3)
        tf.math.unsorted_segment_mean({x}, {ids}, 3)
        tf.nn.moments({t}, [{axis}])
        tf.nn.embedding_lookup({t}, {indices})
        tf.nn.sigmoid_cross_entropy_with_logits({same}, {x})
        tf.nn.softmax_cross_entropy_with_logits(abs({t}), x * 3)
        tf.nn.sparse_softmax_cross_entropy_with_logits({labels}, {x})
        tf.abs(tf.complex({x}, {y}) ** 2)
        """,
        FLOATS,
        AXIS,
        empty=False,
    ),
    *lines(
        """
        tf.linalg.solve({square}, {columns})
        tf.linalg.lstsq({square}, tf.ones_like(x))
        tf.linalg.svd({square}, compute_uv=False)
        """,
        FLOATS,
        MATRICES,
        empty=False,
    ),
    *lines(
        """
        tf.nn.conv2d({t}, {filters}, {count}, "SAME")
        tf.nn.max_pool(tf.pad({t}, [[0, 0], [1, 0], [0, 1], [0, 0]]), 2, {count}, {padding})
        tf.nn.avg_pool(tf.pad({t}, [[0, 0], [1, 0], [0, 1], [0, 0]]), 2, {count}, {padding})
        """,
        ["float32"],
        range(4, 5),
        empty=False,
    ),
    *lines(
        """
        {t} + {y}
        tf.strings.join([{x}, {same}], "-")
        tf.strings.reduce_join({x}, separator="-")
        tf.strings.substr({x}, 0, {count})
        """,
        ["string"],
    ),
]
