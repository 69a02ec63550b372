"""What people and keys decide. Pages and the API call the same functions, and each settles its lines at once."""
