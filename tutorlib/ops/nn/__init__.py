"""The ops of neural networks, and the steps that train them."""
