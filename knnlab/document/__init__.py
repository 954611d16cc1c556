"""The work itself: an immutable document, pure edits, their history, and runs."""
