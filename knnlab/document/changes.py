"""What differs between two documents, and the list of them that undo and redo go along.

Callers name the parts that they can ignore, never those that they need, so a new field of
`Document` or `Settings` counts as a change everywhere until someone says that it does not.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace

from knnlab.core.numerics.sparse import ARRAYS
from knnlab.document.model import Document, Settings
from knnlab.i18n import Text

# What people write about a lab. No algorithm reads it.
ANNOTATIONS = frozenset(
    {"notes", "credit", "cluster_names", "skipped", "spot_check", "lesson", "file_marks"}
)
# How the data is worked on.
METHOD = frozenset({*vars(Settings()), "start"})
MEMORY_BUDGET = 2**30


def signature(document: Document, ignoring: Collection[str] = ()) -> dict[str, Hashable]:
    """Something cheap to compare for each field of the document and of its settings.

    An array is never written to, so its id stands for it while the document is alive.
    """
    parts = vars(document) | vars(document.settings)
    return {
        name: id(part) if isinstance(part, (*ARRAYS, Mapping)) else part
        for name, part in parts.items()
        if name != "settings" and name not in ignoring
    }


def differences(before: Document, after: Document, ignoring: Collection[str] = ()) -> set[str]:
    """The names of the fields, of the document or of its settings, that an edit has changed."""
    earlier = signature(before, ignoring)
    return {name for name, part in signature(after, ignoring).items() if part != earlier[name]}


@dataclass(frozen=True)
class _Entry:
    document: Document
    title: Text = ""
    gesture: object = None
    nbytes: int = 0


def _new_bytes(document: Document, previous: Document) -> int:
    """The size of the arrays that it does not share with `previous`."""
    shared = set(map(id, _parts(previous)))
    return sum(getattr(part, "nbytes", 0) for part in _parts(document) if id(part) not in shared)


def _parts(document: Document) -> list[object]:
    holders = (document, document.links, *document.other_columns, *document.spellings)
    return [part for each in holders for part in vars(each).values()]


class History:
    """The documents to undo and redo. The oldest go once their arrays pass a budget of bytes."""

    def __init__(self, document: Document, budget: int = MEMORY_BUDGET) -> None:
        self._done = [_Entry(document)]
        self._undone: list[_Entry] = []
        self._budget = budget

    @property
    def document(self) -> Document:
        return self._done[-1].document

    @property
    def gesture(self) -> object:
        """The gesture, such as a drag, that made `document`, if any."""
        return self._done[-1].gesture

    @property
    def undo_title(self) -> Text | None:
        return self._done[-1].title if len(self._done) > 1 else None

    @property
    def redo_title(self) -> Text | None:
        return self._undone[-1].title if self._undone else None

    def push(self, document: Document, title: Text, gesture: object = None) -> None:
        """Record an edit. Edits in a row that share a `gesture` object make one undo."""
        self.abandon(gesture)
        self._undone.clear()
        self._done.append(_Entry(document, title, gesture, _new_bytes(document, self.document)))
        while len(self._done) > 2 and sum(e.nbytes for e in self._done[1:]) > self._budget:
            del self._done[0]

    def amend(self, document: Document) -> None:
        """Put a document in place of the current one, leaving undo and redo as they are."""
        last = self._done[-1]
        nbytes = max(last.nbytes, _new_bytes(document, last.document))
        self._done[-1] = replace(last, document=document, nbytes=nbytes)

    def abandon(self, gesture: object) -> None:
        """Take back what a gesture has done so far, leaving nothing to redo."""
        if gesture is not None and self._done[-1].gesture is gesture and len(self._done) > 1:
            self._done.pop()

    def undo(self) -> None:
        if len(self._done) > 1:
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
