"""What is built on the tape: Jacobians, and gradients of your own."""
