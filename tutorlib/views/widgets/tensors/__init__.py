"""The widgets of lessons 00 to 04."""
