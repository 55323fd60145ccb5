"""The widgets of lessons 17 to 20."""
