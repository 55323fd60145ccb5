"""Live objects copied into plain data, so that drawing never touches the learner's own."""
