"""How one query gets its class, in sentences and exhibits, for the steps and the Neighbours tab."""

from collections.abc import Callable

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.narration.exhibits import Ball, Bars, Mark, Marks, Overlay, Segments, Stroke, Table
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.ties import distance_tie
from knnlab.core.neighbours.votes import vote_strengths
from knnlab.i18n import Message, Text, joined, listing, msg, plural

# More neighbours than this are counted in the vote, but neither listed nor drawn.
MOST_SHOWN = 200


class Explanation:
    def __init__(
        self, classifier: Classifier, query: Floats, rule: KNNParameters, name: Callable[[int], str]
    ) -> None:
        neighbours = classifier.neighbours(query[None], rule)
        vote = classifier.vote(neighbours, rule)
        stored = neighbours.rows[0]
        self.query = query
        self.rows: Ints = classifier.rows[stored]
        self.distances: Floats = neighbours.distances[0]
        self.winner = int(vote.winners[0])
        self.tie = distance_tie(classifier, query, neighbours, rule)
        self._rule = rule
        self._name = name
        self._has_categories = bool(classifier.index.categorical)
        self._class_names = classifier.class_names
        self._points = classifier.index.points[stored[:MOST_SHOWN]]
        self._classes = classifier.labels[stored]
        self._strengths = vote_strengths(neighbours.distances, rule.weights)[0]
        self._totals = vote.totals[0]
        self._leaders = np.flatnonzero(self._totals == self._totals[self.winner])

    @property
    def answer(self) -> str:
        return self._class_names[self.winner]

    @property
    def overlays(self) -> tuple[Overlay, ...]:
        shown = len(self._points)
        ball = Ball(self.query, float(self.distances[-1]), self._rule.metric)
        overlays: tuple[Overlay, ...] = (
            *(() if self._has_categories else (ball,)),
            Segments(self.query, self._points, Stroke.CHOSEN, self.distances[:shown]),
            Marks(self.rows[:shown], Mark.RELATED),
        )
        if self.tie is None:
            return overlays
        return (*overlays, Marks(self.tie.rows[:MOST_SHOWN], Mark.PROBLEM, msg("Equally far")))

    @property
    def table(self) -> Table:
        rows = tuple(map(int, self.rows[:MOST_SHOWN]))
        cells = tuple(
            (self._name(row), self._class_names[label], float(distance), float(strength))
            for row, label, distance, strength in zip(
                rows, map(int, self._classes), self.distances, self._strengths, strict=False
            )
        )
        title = plural("The nearest neighbour", "The nearest neighbours", self._rule.k)
        if len(rows) < self._rule.k:
            title = msg("The first {shown} of {k} neighbours", shown=len(rows), k=self._rule.k)
        headers = msg("Point"), msg("Class"), msg("Distance"), msg("Vote")
        return Table(title, headers, cells, rows)

    def bars(self, subject: Text, *, decided: bool) -> Bars:
        """The bar chart of the votes. With many classes, only those that have any."""
        few = len(self._totals) <= 6
        classes = np.arange(len(self._totals)) if few else np.flatnonzero(self._totals)
        names = tuple(self._class_names[int(each)] for each in classes)
        lit = (int(np.searchsorted(classes, self.winner)),) if decided else ()
        title = msg("Votes for {query}", query=subject)
        return Bars(title, names, self._totals[classes], classes, lit, (msg("Class"), msg("Votes")))

    def about_neighbours(self, subject: Text) -> Message:
        return plural(
            "With k = {count}, the neighbour of {query} is {names}, at distance {radius}.",
            "The {count} nearest neighbours of {query} are {names}, within distance {radius}.",
            self._rule.k,
            query=subject,
            names=self._names(self.rows, limit=5 if self.tie is None else 2),
            radius=self.distances[-1],
        )

    def about_votes(self) -> Message:
        voted = np.flatnonzero(self._totals)
        ranked = voted[np.argsort(-self._totals[voted], kind="stable")]
        scores = [
            msg("{votes} for “{label}”", votes=self._totals[each], label=self._class_names[each])
            for each in ranked[:4]
        ]
        tally = listing(scores, len(ranked))
        if self._rule.weights == "uniform":
            return msg("Each neighbour votes for its class: {tally}.", tally=tally)
        if self.distances[0] == 0:
            return msg("The neighbours at distance 0 take the whole vote: {tally}.", tally=tally)
        return msg("Each neighbour’s vote is 1 divided by its distance: {tally}.", tally=tally)

    def about_winner(self) -> Message:
        return self.about_tied_vote() or msg(
            "“{label}” has the most votes, {votes} out of {total}.",
            label=self.answer,
            votes=self._totals[self.winner],
            total=self._totals.sum(),
        )

    def about_tied_vote(self) -> Message | None:
        if len(self._leaders) < 2:
            return None
        quoted = self._quoted(self._leaders)
        return joined(
            [msg("The vote is tied between {classes}.", classes=quoted), self._tiebreak()]
        )

    def _tiebreak(self) -> Message:
        if self._rule.ties == "last":
            return msg("“{label}” wins as the last by name.", label=self.answer)
        if self._rule.ties == "first":
            return msg("“{label}” wins as the first by name.", label=self.answer)
        first = np.argmax(self._classes == self.winner)
        rival = np.argmax(np.isin(self._classes, self._leaders) & (self._classes != self.winner))
        values = {"label": self.answer, "name": self._name(int(self.rows[first]))}
        if self.distances[first] < self.distances[rival]:
            return msg(
                "“{label}” wins, because its neighbour {name} is the nearest in these classes.",
                **values,
            )
        return msg("They are equally near, so “{label}” wins by its earlier row, {name}.", **values)

    def about_equal_distances(self) -> Message | None:
        if self.tie is None:
            return None
        sentences = [
            plural(
                "{names} are equally far and tie for {count} place.",
                "{names} are equally far and tie for {count} places.",
                self.tie.places,
                names=self._names(self.tie.rows, limit=4),
            ),
            msg("Earlier rows go first.") if self.tie.exact else msg("Only rounding decides."),
        ]
        if self.tie.other_answers:
            others = self._quoted(np.array(self.tie.other_answers))
            sentences.append(msg("Another choice would give {classes}.", classes=others))
        else:
            sentences.append(msg("Any choice gives the same class."))
        return joined(sentences)

    def about_deciding_ties(self) -> list[Message]:
        """The tied vote or, failing that, a tie of distances that could change the answer."""
        matters = self.tie is not None and self.tie.other_answers
        told = self.about_tied_vote() or (self.about_equal_distances() if matters else None)
        return [told] if told else []

    def about_ties(self) -> list[Message]:
        return [each for each in (self.about_equal_distances(), self.about_tied_vote()) if each]

    def _names(self, rows: Ints, limit: int) -> Message:
        return listing([self._name(int(row)) for row in rows[:limit]], len(rows))

    def _quoted(self, classes: Ints) -> Message:
        names = [msg("“{label}”", label=self._class_names[each]) for each in classes[:4]]
        return listing(names, len(classes))
