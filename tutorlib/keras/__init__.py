"""A small Keras 3, built from the engine's ops. `tutorlib.tf.keras` gives it its public names."""
