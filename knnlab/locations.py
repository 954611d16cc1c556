"""Where the files that ship with knnlab are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# An installed copy holds its resources; a checkout has them beside the package.
RESOURCES = (
    _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else (_PACKAGE.parent / "resources")
)
