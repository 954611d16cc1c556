"""Where the files that ship with knnlab are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# An installed copy holds these folders; a checkout has them beside the package.
_HOME = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES = _HOME / "resources"
MANUAL = _HOME / "docs"
