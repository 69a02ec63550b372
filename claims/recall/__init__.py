"""What an agent, or a person, is told."""
