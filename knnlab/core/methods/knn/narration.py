"""The steps of k nearest neighbours, narrated from answers that are already computed."""

from collections.abc import Iterator

from knnlab.core.control import Control
from knnlab.core.exhibits import Exhibit, Mark, Marks, Segments, Stroke, marked
from knnlab.core.neighbours.answers import Answers, Classification, require_angles
from knnlab.core.neighbours.assessment import (
    about_queries,
    about_test,
    answer_notes,
    confusion,
    verdicts,
)
from knnlab.core.neighbours.classifier import Classifier, too_large_k
from knnlab.core.neighbours.explanation import Explanation
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.predictor import TrainingSet, labels_of
from knnlab.core.problem import Problem
from knnlab.core.steps import Level, Step, Steps, Sweep
from knnlab.i18n import Message, joined, msg, plural

DETAILED_QUERIES = 10
_MOST_SEGMENTS = 300


def steps(problem: Problem, options: KNNParameters, control: Control) -> Steps[Classification]:
    require_angles(problem, options)
    classifier = Classifier.of(TrainingSet.of(problem))
    yield Step("learn", _about_learning(len(classifier)), Level.ITERATION)

    answers = Answers.of(problem, classifier, classifier.capped(options), control)
    for number in range(min(len(answers.queries), DETAILED_QUERIES)):
        control.check()
        yield from _use(answers, number)
    if len(answers.queries) > DETAILED_QUERIES:
        yield from _use_briefly(answers)

    notes = answer_notes(answers)
    if options.k > len(classifier):
        notes.insert(0, joined([too_large_k(options.k, len(classifier)), msg("They all vote.")]))
    result = Classification(labels=answers.labels, notes=tuple(notes), answers=answers)
    yield _summary(answers, result)
    return result


def _about_learning(count: int) -> Message:
    return plural(
        "Learning phase: the {count} labelled point is stored. Nothing is computed yet.",
        "Learning phase: the {count} labelled points are stored. Nothing is computed yet.",
        count,
    )


def _use(answers: Answers, number: int) -> Iterator[Step | Sweep]:
    """The use phase for one query."""
    problem, rule, training = answers.problem, answers.rule, answers.classifier.rows
    row = int(answers.queries[number])
    name, query, why = problem.name(row), problem.points[row], answers.explain(number)
    between = answers.classifier.index.metric(rule.metric).between
    before, focus = answers.labels_after(number), marked(row)

    def step(line: str, message: Message, level: Level, *exhibits: Exhibit) -> Step:
        return Step(line, message, level, number + 1, before, exhibits=(*exhibits, focus))

    def measure(place: int) -> Step:
        other = training[place, None]
        length = between(query, problem.points[other])
        message = msg(
            "The distance from {query} to {name}, of class “{label}”, is {distance}.",
            query=name,
            name=problem.name(int(other[0])),
            label=problem.class_names[labels_of(problem)[other[0]]],
            distance=length[0],
        )
        segment = Segments(query, problem.points[other], Stroke.MEASURE, length)
        return step("measure", message, Level.POINT, segment, Marks(other, Mark.RELATED))

    yield step("each", msg("Use phase: which class should {query} get?", query=name), Level.PHASE)
    yield Sweep(len(training), measure, (before,))

    drawn = problem.points[training[:: -(-len(training) // _MOST_SEGMENTS)]]
    fan = Segments(query, drawn, Stroke.MEASURE, between(query, drawn))
    yield step("measure", _about_distances(name, rule, len(training), len(drawn)), Level.PHASE, fan)

    shown = (*why.overlays, why.table)
    nearest = joined(filter(None, [why.about_neighbours(name), why.about_equal_distances()]))
    yield step("nearest", nearest, Level.PHASE, *shown)
    yield step("vote", why.about_votes(), Level.PHASE, *shown, why.bars(decided=False))
    yield _decision(answers, number, why, Level.ITERATION)


def _about_distances(name: str, rule: KNNParameters, count: int, drawn: int) -> Message:
    message = plural(
        "The distance ({metric}) from {query} to the {count} training point is measured.",
        "The distances ({metric}) from {query} to all {count} training points are measured.",
        count,
        metric=METRICS[rule.metric].title,
        query=name,
    )
    return message if drawn == count else joined([message, msg("Only some of them are drawn.")])


def _decision(answers: Answers, number: int, why: Explanation, level: Level) -> Step:
    row = int(answers.queries[number])
    verdict = msg(
        "So {query} gets class “{label}”.", query=answers.problem.name(row), label=why.answer
    )
    return Step(
        "decide",
        joined([why.about_winner(), verdict]),
        level,
        min(number, DETAILED_QUERIES) + 1,
        answers.labels_after(number + 1),
        exhibits=(
            *why.overlays,
            why.table,
            why.bars(decided=True),
            marked(row),
        ),
        decides=row,
    )


def _use_briefly(answers: Answers) -> Iterator[Step | Sweep]:
    """The remaining queries, in one point step each."""
    remaining = len(answers.queries) - DETAILED_QUERIES

    def decide(offset: int) -> Step:
        number = DETAILED_QUERIES + offset
        return _decision(answers, number, answers.explain(number), Level.POINT)

    yield Sweep(remaining, decide)
    message = plural(
        "Only the first {first} queries are shown phase by phase. The last one is classified "
        "in the same way: the step size “Point” shows it.",
        "Only the first {first} queries are shown phase by phase. The other {count} are classified "
        "in the same way: the step size “Point” shows each one.",
        remaining,
        first=DETAILED_QUERIES,
    )
    labels = answers.labels_after(len(answers.queries))
    yield Step("each", message, Level.ITERATION, DETAILED_QUERIES + 1, labels)


def _summary(answers: Answers, result: Classification) -> Step:
    problem, tested = answers.problem, answers.tested
    sentences = [about_queries(answers)] if len(answers.queries) else []
    exhibits: tuple[Exhibit, ...] = ()
    if len(tested):
        predicted = result.labels[tested]
        sentences.append(about_test(answers))
        exhibits = (
            *verdicts(problem, tested, predicted),
            *confusion(problem, tested, predicted, result.k),
        )
    elif 0 < len(answers.queries) <= DETAILED_QUERIES:
        # The newest query's reasons stay on show, so that they follow it when it is dragged.
        why = answers.explain(len(answers.queries) - 1)
        exhibits = (*why.overlays, why.table, why.bars(decided=True))
    if not len(answers.queries):
        sentences.append(msg("There is no point to classify: place one with the Query tool (Q)."))
    return Step("done", joined(sentences), Level.ITERATION, labels=result.labels, exhibits=exhibits)
