"""Random numbers. With a seed, they are TensorFlow's own."""
