"""The table that drives every op. To add an op, add a row that uses it.

A row is an expression in the inputs named in INPUTS. test_table.py runs it eagerly
and as a graph, and checks its first and second derivatives by finite differences. The ops that
only gradients use are reached that way. The same rows run on real TensorFlow, in
tests/differential. Ops with state or subgraphs have their rows in table_of_programs.py.
"""

import ast

import numpy as np

_random = np.random.default_rng(0)


def _spread_out(*shape):
    """Values of both signs with no ties and none near 0, where slopes jump."""
    count = int(np.prod(shape))
    return ((_random.permutation(count) - count // 2 + 0.37) * (3.1 / count)).reshape(shape)


INPUTS = {
    "s": np.array(0.7),
    "v": _spread_out(3) + 0.05,
    "m": _spread_out(2, 3),
    "n": _spread_out(3, 2) + 0.11,
    "c": _spread_out(2, 1),
    "t": _spread_out(2, 3, 2) + 0.02,
    "p": _random.uniform(0.2, 0.8, (2, 3)),
    "square": _spread_out(2, 3, 3) / 3 + np.diag([2.0, 4.0, 6.0]),
    "images": _spread_out(2, 4, 5, 2),
    "filters": _spread_out(2, 3, 2, 3),
    "k": np.array(1, np.int32),
    "i": np.array([1, 0, 1], np.int32),
    "j": np.array([[7, -3, 2], [4, 9, -8]], np.int32),
    "b": np.array([True, False, True]),
    "text": np.array([[b" Fig 2", b"tea"], [b"", "张量".encode()]], object),
    "word": np.array("a 张 b".encode(), object),
}


def inputs_of(row):
    return sorted({x.id for x in ast.walk(ast.parse(row)) if isinstance(x, ast.Name)} & set(INPUTS))


def _rows(text):
    """Each line holds one expression, or several with commas between them."""
    lines = [f"[{line.strip()}]" for line in text.splitlines()]
    return [ast.unparse(row) for line in lines for row in ast.parse(line, mode="eval").body.elts]


ROWS = _rows(
    """
    m + v, m - c, m * v, v / c, p ** v, m ** 2, 2 ** m, m % v, m // v, -m, abs(m)
    tf.sign(m) * m, tf.square(m), tf.sqrt(p), tf.exp(m), tf.math.log(p)
    tf.math.log1p(p), tf.math.expm1(m), tf.math.reciprocal(m), tf.math.rsqrt(p), tf.math.erf(m)
    tf.math.squared_difference(m, v), tf.math.divide_no_nan(m, v), tf.add_n([m, p, m])
    tf.math.multiply_no_nan(m, v), tf.math.xlogy(v, p), tf.scalar_mul(s, m)
    tf.sin(m), tf.cos(m), tf.tan(p), tf.asin(p), tf.acos(p), tf.atan(m), tf.atan2(m, v)
    tf.sinh(m), tf.cosh(m), tf.asinh(m), tf.acosh(p + 1), tf.atanh(p)
    tf.round(m), tf.floor(m), tf.math.ceil(m), tf.truncatediv(j, 2), tf.truncatemod(j, 2)
    tf.math.is_nan(m), tf.math.is_inf(m), tf.math.is_finite(m)
    m < v, m <= v, m > v, m >= v, tf.equal(j, i), tf.not_equal(j, i)
    b & (v > 0), b | (v > 0), b ^ (v > 0), ~b, j & i, j | i, j ^ i, ~j
    tf.bitwise.left_shift(j, i), tf.bitwise.right_shift(j, i)
    tf.where(b, m, c), tf.where(m > 0)
    tf.maximum(m, v), tf.minimum(m, c), tf.argmax(m, 1), tf.argmin(t, k)
    tf.reduce_sum(m), tf.reduce_sum(t, [0, -1], True), tf.reduce_sum(t, k), tf.reduce_sum(s)
    tf.reduce_mean(m), tf.reduce_mean(t, 1), tf.reduce_mean(t, [k], True), tf.reduce_mean(j, 0)
    tf.reduce_prod(m), tf.reduce_prod(t, [2, 0]), tf.reduce_prod(t, k, True)
    tf.reduce_max(m), tf.reduce_max(t, 1), tf.reduce_min(t, [0, 2], True), tf.reduce_min(m, k)
    tf.reduce_all(b), tf.reduce_any(m > 0, 1), tf.math.count_nonzero(i)
    tf.reduce_logsumexp(m, 1), tf.math.reduce_std(m, 0), tf.math.reduce_variance(t)
    tf.norm(m), tf.norm(m, 1, 0), tf.norm(m, 3), tf.norm(t, np.inf, (1, 2))
    tf.math.l2_normalize(m, 1), tf.linalg.normalize(v)
    tf.cumsum(m, 1), tf.cumsum(t, k, True, True), tf.math.cumprod(m, -1, True)
    tf.clip_by_value(m, -0.5, s), tf.clip_by_norm(m, s, [1]), tf.clip_by_global_norm([m, v], s)
    tf.identity(m), tf.stop_gradient(j), tf.cast(j, tf.float64) * m, tf.saturate_cast(j, tf.uint8)
    tf.shape(m), tf.size(m), tf.rank(m), tf.fill(tf.shape(m), s), tf.zeros_like(m), tf.ones_like(j)
    tf.reshape(t, [1, tf.shape(t)[0], tf.shape(t)[1], 2])
    tf.reshape(t, [-1, 4]), tf.expand_dims(m, 1), tf.squeeze(c, 1), tf.broadcast_to(c, [3, 2, 2])
    t[1], t[:, ::-1, 0], t[..., None, k], t[k:, :k], tf.strided_slice(m, [0, 2], [2, 0], [1, -1])
    tf.transpose(t), tf.transpose(t, [1, 2, 0]), tf.transpose(t, [k, 2, 0])
    tf.stack([m, p], 1), tf.unstack(m, 3, 1), tf.concat([m, c, p], -1), tf.concat([m, c], k)
    tf.split(t, 2), tf.split(m, [1, -1], 1), tf.split(m, 3, k)[0]
    tf.reverse(t, [0, -1]), tf.roll(m, k, 1), tf.roll(m, [1, -1], [0, 1])
    tf.tile(m, [2, 1]), tf.tile(v, [k + 1]), tf.repeat(m, 2), tf.repeat(n, i, 0)
    tf.pad(m, [[1, 0], [0, 2]]), tf.pad(v, [[k, 2]], constant_values=5)
    tf.slice(m, [0, k], [-1, 2])
    tf.pad(m, [[1, 0], [2, 1]], "REFLECT"), tf.pad(m, [[2, 0], [1, 1]], "SYMMETRIC")
    tf.gather(m, i), tf.gather(n, [[2], [0]]), tf.gather(m, k), tf.gather(t, i, axis=k)
    tf.gather(t, [[2, 0], [1, 1]], batch_dims=1), tf.gather(t, [1, 0], axis=2, batch_dims=1)
    tf.gather(m, i) + tf.gather(m, i[::-1]), tf.gather(m, i)[:2] + m
    tf.boolean_mask(n, b), tf.boolean_mask(m, b, axis=1), m[m > 0]
    tf.gather_nd(t, [[0, 2], [1, 1], [0, 2]]), tf.gather_nd(m, i[:, None])
    tf.gather_nd(t, [[2], [0]], batch_dims=1), tf.scatter_nd(i[:, None], n, [4, 2])
    tf.tensor_scatter_nd_update(m, [[1]], v[None]), tf.tensor_scatter_nd_add(v, i[:, None], v)
    tf.tensor_scatter_nd_sub(m, [[0, 1]], s[None]), tf.broadcast_dynamic_shape(tf.shape(m), [1])
    tf.tensor_scatter_nd_min(m, [[1]], v[None]), tf.tensor_scatter_nd_max(m, [[0]], v[None])
    tf.strings.unicode_encode(i[:, None] + 97, "UTF-8"), tf.strings.format("{}!", tf.constant([1]))
    tf.timestamp() > 0
    tf.range(k, 7, 2), tf.linspace(s, v, 4), tf.one_hot(i, 2), tf.eye(k + 1, 3), tf.sequence_mask(i)
    tf.meshgrid(v, c[:, 0]), tf.math.bincount(i), tf.math.confusion_matrix(i, i[::-1])
    tf.histogram_fixed_width(m, np.array([-1.0, 1.0]), 3)
    tf.sort(m), tf.sort(t, 1, "DESCENDING"), tf.argsort(m, 0), tf.math.top_k(m, 2)
    tf.unique(i), tf.unique_with_counts(text[0]), tf.math.in_top_k(i, tf.cast(n, tf.float32), 1)
    tf.math.unsorted_segment_sum(n, i - 1, 2), tf.math.unsorted_segment_mean(n, i, 3)
    tf.math.unsorted_segment_max(n, i, 2), tf.math.unsorted_segment_min(n, i, 2)
    tf.math.segment_sum(n, [0, 0, 2]), tf.math.segment_mean(n, [0, 0, 2])
    tf.math.segment_max(n, [0, 0, 2]), tf.math.segment_min(n, [0, 1, 1])
    tf.math.real(tf.complex(m, v) ** 3), tf.math.imag(tf.exp(tf.math.conj(tf.complex(m, c))))
    tf.abs(tf.complex(m, v) / tf.complex(p, c))
    m @ n, t @ m, tf.matmul(m, p, transpose_a=True), tf.matmul(m, p, transpose_b=True)
    tf.matmul(n, m, True, True), tf.linalg.matvec(m, v), tf.linalg.cross(m, p)
    tf.einsum("ij,bjk->bik", m, t), tf.einsum("...ii->...i", square), tf.einsum("ij,k->i", m, v)
    tf.einsum("...j,...j->...", m, v), tf.einsum("i...,i...->...", m, c)
    tf.tensordot(t, n, 2), tf.tensordot(m, t, [[1], [1]])
    tf.linalg.diag(m), tf.linalg.diag(v, k=1), tf.linalg.diag_part(t), tf.linalg.trace(square)
    tf.linalg.set_diag(square, m), tf.linalg.band_part(square, 1, 0), tf.linalg.matrix_transpose(t)
    tf.linalg.inv(square), tf.linalg.det(square), tf.linalg.slogdet(square)
    tf.linalg.solve(square, t), tf.linalg.triangular_solve(square, t, False, True)
    tf.linalg.lstsq(n, v[:, None], 0.1), tf.linalg.pinv(n), tf.linalg.matrix_rank(n)
    tf.linalg.cholesky(square @ tf.linalg.adjoint(square)), tf.linalg.cholesky_solve(square, t)
    tf.linalg.eigvalsh(square), tf.linalg.eigh(square)[1] ** 2, tf.linalg.qr(n)
    [part**2 for matrix in (m, n) for part in tf.linalg.svd(matrix)]
    tf.abs(tf.linalg.eigvals(tf.cast(j[:, :2], tf.float64)))
    tf.sparse.to_dense(tf.sparse.transpose(tf.sparse.from_dense(tf.nn.relu(m))))
    tf.sparse.sparse_dense_matmul(tf.SparseTensor([[0, 0], [0, 2], [3, 1]], v, [4, 3]), n)
    tf.sparse.reduce_sum(tf.SparseTensor([[0, 0], [0, 2], [3, 1]], v, [4, 3]), 1)
    tf.sparse.to_dense(tf.sparse.add(tf.sparse.from_dense(m), tf.sparse.from_dense(p)))
    tf.nn.relu(m), tf.nn.relu6(m * 6), tf.nn.leaky_relu(m), tf.nn.elu(m), tf.nn.selu(m)
    tf.sigmoid(m), tf.tanh(m), tf.nn.softplus(m), tf.nn.softsign(m), tf.nn.silu(m), tf.nn.gelu(m)
    tf.nn.softmax(m), tf.nn.softmax(t, 1), tf.nn.log_softmax(m, 0), tf.math.log_sigmoid(m)
    tf.nn.sparse_softmax_cross_entropy_with_logits(i, n)
    tf.nn.softmax_cross_entropy_with_logits([[0.25, 0.75, 0.0], [0.0, 0.0, 1.0]], m)
    tf.nn.softmax_cross_entropy_with_logits(tf.nn.softmax(p, 0), m, axis=0)
    tf.nn.sigmoid_cross_entropy_with_logits(p, m), tf.nn.weighted_cross_entropy_with_logits(p, m, 3)
    tf.nn.bias_add(m, v), tf.nn.l2_loss(m), tf.nn.moments(t, [0, 1]), tf.nn.embedding_lookup(m, i)
    tf.nn.batch_normalization(m, v, p, s, c, 0.001)
    tf.nn.conv2d(images, filters, [1, 2], "SAME"), tf.nn.conv2d(images, filters, 1, "VALID")
    tf.nn.max_pool(images, 2, 2, "SAME"), tf.nn.avg_pool(images, 3, 1, "SAME")
    tf.debugging.check_numerics(m, "m"), tf.ensure_shape(m, [2, None])
    tf.strings.length(text), tf.strings.upper(text), tf.strings.lower(text), tf.strings.strip(text)
    tf.strings.join([text, word], "-"), tf.strings.reduce_join(text, 0)
    tf.strings.substr(text, 0, 2)
    tf.strings.regex_replace(text, "[a-f]", "_"), text + word
    tf.strings.regex_full_match(text, "t.*")
    tf.strings.to_number(tf.strings.as_string(j), tf.int32)
    tf.strings.split(word), tf.strings.bytes_split(word), tf.strings.unicode_split(word, "UTF-8")
    tf.strings.unicode_decode(word, "UTF-8")
    tf.random.stateless_uniform([3], [k, 2], s, 2, tf.float64)
    tf.random.stateless_normal([3], [k, 2], v, s, tf.float64)
    tf.random.stateless_truncated_normal([3], [k, 2], dtype=tf.float64)
    tf.random.stateless_uniform([3], [k, 2], 0, 9, tf.int32), tf.sort(tf.random.shuffle(i))
    tf.random.categorical(tf.one_hot(i, 2) * 1000, 2)
    """
)
