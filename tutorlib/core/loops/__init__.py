"""Run the NumPy calls of a busy kernel as one loop, which goes over memory only once."""
