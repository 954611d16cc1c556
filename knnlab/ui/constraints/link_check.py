"""Checks the links on a worker as they are drawn, whichever tab is on show."""

from functools import partial

from PySide6.QtCore import QObject

from knnlab.analysis.link_study import Implications, feasibility_of, link_name
from knnlab.core.algorithm import Task
from knnlab.core.constraints.feasibility import IMPOSSIBLE, UNDECIDED, Feasibility
from knnlab.core.constraints.groups import distinct
from knnlab.core.control import Control
from knnlab.document import edits
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.model import Document
from knnlab.i18n import Text, joined, msg, plural
from knnlab.ui.state.display import Fix, Implied, Items, Notice
from knnlab.ui.state.session import Session

# The kinds of the two jobs; the first is also the source of the notice.
FEASIBILITY, PROPAGATION = "feasibility", "propagation"
MOST_IMPLIED = 2000
MOST_REMOVALS = 3
_NOT_READ = ANNOTATIONS | {"start", "labels", "classes"}


def has_links_to_study(document: Document) -> bool:
    return document.settings.task is Task.CLUSTER and bool(document.links.active.any())


def _asks_the_same(before: Document | None, after: Document) -> bool:
    return before is not None and not differences(before, after, _NOT_READ)


def _notice_for(document: Document, control: Control) -> Notice | None:
    answer = feasibility_of(document, control)
    # Without a conflict, k exceeds the points: that is for the run to say, not for the links.
    if answer.status != UNDECIDED and not len(answer.conflict):
        return None
    method, sentences = document.settings.method, list[Text]([answer.message])
    if not answer.minimal:
        sentences.append(msg("Some of the lit links may play no part in this."))
    is_refused = document.settings.refuses_impossible_links
    if answer.status == IMPOSSIBLE and not is_refused and method.gives_labels:
        sentences.append(msg("This method still runs, but it will break at least one link."))
    return Notice(
        joined(sentences),
        Items(distinct(document.links.pairs[answer.conflict].ravel()), answer.conflict),
        _fixes(document, answer),
        blocking=answer.status == IMPOSSIBLE and is_refused,
    )


def _fixes(document: Document, answer: Feasibility) -> tuple[Fix, ...]:
    """Edits that may end a conflict. The links drawn last come first, as the likeliest slips."""
    fixes = []
    if (k := answer.better_k) is not None:
        fixes.append(Fix(msg("Set k to {k}", k=k), partial(edits.set_options, k=k)))
    for position in answer.conflict[::-1][:MOST_REMOVALS]:
        title = msg("Remove {link}", link=link_name(document, position))
        fixes.append(Fix(title, partial(edits.delete_links, which=[position])))
    return tuple(fixes)


class LinkWatch(QObject):
    """Keeps the session's notice of impossible links, and its implied links, up to date."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._checked: Document | None = None
        self._propagated: Document | None = None
        session.follow(self._begin, "lab_number")
        session.watch(self._check, "document")
        session.watch(self._propagate, "document", "view.show_implied")

    def _begin(self) -> None:
        self._checked = self._propagated = None
        self._check()
        self._propagate()

    def _check(self) -> None:
        session, document = self._session, self._session.document
        if _asks_the_same(self._checked, document):
            return
        self._checked = document
        if has_links_to_study(document):
            warn = partial(session.set_notice, FEASIBILITY)
            session.jobs.submit(FEASIBILITY, partial(_notice_for, document), warn)
        else:
            session.jobs.drop(FEASIBILITY)

    def _propagate(self) -> None:
        session, document = self._session, self._session.document
        if not (session.view.show_implied and has_links_to_study(document)):
            self._propagated = None
            session.jobs.drop(PROPAGATION)
        elif not _asks_the_same(self._propagated, document):
            self._propagated = document
            work = partial(Implications.of, document, MOST_IMPLIED)
            session.jobs.submit(PROPAGATION, work, self._publish)

    def _publish(self, found: Implications) -> None:
        self._session.set_implied(Implied(found.links, found.explain))
        count = found.propagation.implied_count
        sentences = [plural("{count} link is implied.", "{count} links are implied.", count)]
        if len(found.links) < count:
            sentences.append(msg("Implied links drawn: {drawn}.", drawn=len(found.links)))
        self._session.say(joined([*sentences, *found.propagation.notes]))
