"""Pages for members, spaces, agents, keys, signing in and the audit trail."""
