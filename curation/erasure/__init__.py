"""Pages for erasing, and for receipts."""
