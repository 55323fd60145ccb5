"""Save variables to files, and give them their values back."""
