"""The widgets of lessons 23 to 28."""
