"""The vocabulary that everything else shares: dtypes, shapes, errors, Op and Step."""
