"""Python exercises: written from a method's textbook, and checked against the lab."""

from pathlib import Path

KEYS = ("knn", "kmeans", "cop")  # the methods that have an exercise
CORE = Path(__file__).parent.parent / "core"


def textbook_path(key: str) -> Path:
    """Some methods have none. The portable build ships these files as data."""
    return CORE / "methods" / key / "textbook.py"
