"""Pages for an entity, its lines and its claims."""
