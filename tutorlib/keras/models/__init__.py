"""Models: layers joined together, which can be trained, summarised and saved."""
