"""The widgets of lessons 09 to 13."""
