"""The widgets of lessons 14 to 16."""
