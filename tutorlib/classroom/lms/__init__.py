"""What a learning management system says about lateness, and the files that it takes back."""
