"""What the links say by themselves, before any clustering."""
