from tutorlib.exercises import as_tensor, exercise


@exercise(given=lambda rng: {"stock": as_tensor(rng.integers(0, 99, 4), "int32")}, points=2)
def restocked(stock):
    """Return the stock with ten more of everything."""
    return stock + 10
