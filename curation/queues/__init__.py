"""Pages for what waits for a person."""
