"""Every operation, once: its NumPy kernel, its shape rule, its gradient and its public function."""
