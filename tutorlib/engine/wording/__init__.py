"""The words of the engine's errors, kept apart so that the code that raises them stays short."""
