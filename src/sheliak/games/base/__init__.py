"""What several games share, and the front end."""
