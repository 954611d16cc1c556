"""The guided lessons that come with knnlab. Each is an ordinary lab file with notes."""

from knnlab.document.view import Lab
from knnlab.files.lab import SUFFIX, read_lab
from knnlab.locations import RESOURCES

FOLDER = RESOURCES / "lessons"


def lessons() -> dict[str, Lab]:
    """By the name of their file, in the order in which to teach them."""
    return {path.stem: read_lab(path) for path in sorted(FOLDER.glob(f"*{SUFFIX}"))}
