"""The ops by where TensorFlow has them. `tutorlib.tf` publishes these, and Keras uses them."""
