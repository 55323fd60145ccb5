"""The widgets of lessons 21 and 22."""
