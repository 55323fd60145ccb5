"""Move values to new places without changing them."""
