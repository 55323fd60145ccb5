"""The forms of question for each topic, a file for each part of the course."""
