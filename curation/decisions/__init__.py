"""What all decisions share in pages: asking, announcing, their history and undo."""
