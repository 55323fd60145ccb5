"""Around the lessons: build them, hand them out, collect them and grade them."""
