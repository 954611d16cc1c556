"""Where a document's features come from. Start with `Source`, in base.py.

A new kind of feature is a subclass, and a line in `SOURCES`.
"""

from knnlab.document.sources.base import Columns, Content, Source, Vectors
from knnlab.document.sources.meaning import PictureMeaning, TextMeaning
from knnlab.document.sources.pixels import Pixels
from knnlab.document.sources.words import Words

__all__ = [
    "SOURCES",
    "Columns",
    "Content",
    "PictureMeaning",
    "Pixels",
    "Source",
    "TextMeaning",
    "Vectors",
    "Words",
    "default_source",
]

# By the key that lab files give.
SOURCES: dict[str, type[Source]] = {
    each.key: each for each in (Columns, Pixels, Words, PictureMeaning, TextMeaning, Vectors)
}


def default_source(content: Content) -> type[Source]:
    """The source that rows of texts or pictures start with: the first to read them."""
    return next(source for source in SOURCES.values() if source.reads is content)
