"""Linear algebra. A tensor of more than two axes is a stack of matrices, one in its last two."""
