"""What is built on the tape: Jacobians, gradients of your own, and clues for `why_none`."""
