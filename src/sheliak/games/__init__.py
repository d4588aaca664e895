"""The shipped features. Each is a folder in the same form as a user's."""
