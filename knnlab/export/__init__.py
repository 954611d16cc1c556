"""Scenes to figures, animations, pages and worksheets."""
