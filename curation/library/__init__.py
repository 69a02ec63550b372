"""Pages for uploading and reading documents."""
