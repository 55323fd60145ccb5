"""`tutorlib run`: a program that was written for TensorFlow runs on the engine, unchanged."""
