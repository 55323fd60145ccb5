"""The widgets of lessons 05 to 08."""
