"""Pages and forms. No rule lives here."""
