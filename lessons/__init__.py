"""The notebooks that learners open, built from the course source."""
