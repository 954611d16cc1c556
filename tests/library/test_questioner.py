import numpy as np
import pytest
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from knnlab import Questioner, SpreadClustering
from knnlab.core.asking.strategies import next_question
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.problem import Problem

IRIS = load_iris(return_X_y=True)
BLOBS = make_blobs(200, centers=[(0, 0), (9, 0), (0, 9), (9, 9)], random_state=0)


def interview(questioner, truth, count, wrong=()):
    asked = []
    while len(asked) < count and (pair := questioner.next_pair()):
        questioner.answer(*pair, same=(truth[pair[0]] == truth[pair[1]]) != (len(asked) in wrong))
        asked.append(pair)
    assert len(set(map(frozenset, asked))) == len(asked)
    return asked


def test_a_few_answers_find_the_clusters_and_their_number():
    questioner = Questioner(IRIS[0])
    interview(questioner, IRIS[1], 30)
    assert set(questioner.labels) == {0, 1, 2}
    assert adjusted_rand_score(IRIS[1], questioner.labels) > 0.9
    links = {"must_link": questioner.must_link, "cannot_link": questioner.cannot_link}
    assert sum(map(len, links.values())) == 30
    assert adjusted_rand_score(SpreadClustering().fit(IRIS[0], **links).labels_, IRIS[1]) > 0.9
    assert adjusted_rand_score(Questioner(IRIS[0], **links).labels, IRIS[1]) > 0.9


@pytest.mark.parametrize("k", [None, 4])
@pytest.mark.parametrize("mistake", [0, 1, 2, 3, 5, 8, 13])
def test_one_wrong_answer_is_found_and_does_little_harm(k, mistake):
    questioner = Questioner(BLOBS[0], k)
    asked = interview(questioner, BLOBS[1], 40, wrong=[mistake])
    assert adjusted_rand_score(BLOBS[1], questioner.labels) > 0.97
    assert asked[mistake] in [link[:2] for link in questioner.doubtful_links]


def test_many_wrong_denials_do_not_split_a_cluster():
    points, truth = make_moons(200, noise=0.05, random_state=0)
    questioner = Questioner(points, 2)
    interview(questioner, truth, 70, wrong=range(10, 70, 9))
    assert adjusted_rand_score(truth, questioner.labels) > 0.9


@pytest.mark.parametrize("n", [1, 2, 3, 5, 12])
@pytest.mark.parametrize("spots", [1, 3, 100])
@pytest.mark.parametrize("knows_k", [False, True])
def test_the_questions_end_with_the_truth_on_any_points(n, spots, knows_k):
    rng = np.random.default_rng(n)
    points, truth = rng.integers(spots, size=(n, 1)), rng.integers(3, size=n)
    questioner = Questioner(points, len(set(truth)) if knows_k else None)
    interview(questioner, truth, n * n)
    assert questioner.next_pair() is None and adjusted_rand_score(truth, questioner.labels) == 1


def test_the_links_alone_give_the_next_question_whichever_way_round_they_are_stored():
    asked = np.array(interview(Questioner(IRIS[0], random_state=3), IRIS[1], 25, wrong=[9]))
    same = (IRIS[1][asked[:, 0]] == IRIS[1][asked[:, 1]]) != (np.arange(25) == 9)
    for count, pair in enumerate(asked.tolist()):
        problem = Problem(IRIS[0], Links.of(asked[:count, ::-1], same[:count]), 3)
        question = next_question(problem, None, "doubt", None, Control())
        assert [question.row, question.other] == pair


def test_a_settled_pair_is_only_asked_as_a_check():
    links, checks = Links.of(), 0
    for count in range(30):
        asked = next_question(Problem(BLOBS[0], links), None, "doubt", None, Control())
        groups = {row: {row} for row in range(200)}
        for i, j in links.must_pairs:
            groups |= dict.fromkeys(both := groups[i] | groups[j], both)
        one, other = groups[asked.row], groups[asked.other]
        apart = any({i, j} & one and {i, j} & other for i, j in links.cannot_pairs)
        assert asked.is_check == bool(one == other or apart)
        checks += asked.is_check
        same = BLOBS[1][asked.row] == BLOBS[1][asked.other]
        links += Links.of([(asked.row, asked.other)], same != (count == 12))
    assert 1 <= checks <= 8


def test_an_answer_can_be_changed_and_a_pair_skipped():
    questioner = Questioner(IRIS[0])
    first = questioner.next_pair()
    assert questioner.next_pair() == first
    questioner.answer(*first, same=True)
    assert len(set(questioner.labels[list(first)])) == 1
    questioner.answer(*reversed(first), same=False)
    assert (questioner.must_link, questioner.cannot_link) == ([], [first])
    assert len(set(questioner.labels[list(first)])) == 2
    skipped = questioner.next_pair()
    questioner.skip()
    assert skipped[0] not in np.ravel(interview(questioner, IRIS[1], 20))


def test_skipping_everything_ends():
    questioner = Questioner(np.arange(8.0)[:, None], cannot_link=[(0, 7)])
    for _ in range(8):
        questioner.skip()
    assert questioner.next_pair() is None


def test_another_method_asks_by_its_margin():
    questioner = Questioner(IRIS[0], 3, algorithm="cop")
    interview(questioner, IRIS[1], 5)
    assert all(questioner.labels[i] == questioner.labels[j] for i, j in questioner.must_link)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Questioner(IRIS[0], algorithm="cop"), "needs n_clusters"),
        (lambda: Questioner(IRIS[0], algorithm="kmeans"), "does not cluster with links"),
        (lambda: Questioner(IRIS[0], 151), "only 150 points"),
        (lambda: Questioner([[np.nan], [1]]), "NaN"),
        (lambda: Questioner(IRIS[0]).answer(0, 150, True), "0 to 149"),
        (lambda: Questioner(IRIS[0]).answer(4, 4, True), "two different rows"),
        (lambda: Questioner(IRIS[0]).answer(0, 1, "no"), "True or False"),
        (lambda: Questioner(IRIS[0]).answer(0, 1, None), "skip"),
    ],
)
def test_bad_input_is_refused_by_name(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("k", [None, 4])
def test_answers_go_on_from_scattered_links(k):
    points, truth = make_blobs(
        [200, 30, 30, 4], centers=[(0, 0), (4, 0), (0, 4), (4, 4)], random_state=0
    )
    pairs = np.random.default_rng(0).permutation(len(truth))[:120].reshape(-1, 2)
    same = truth[pairs[:, 0]] == truth[pairs[:, 1]]
    questioner = Questioner(points, k, must_link=pairs[same], cannot_link=pairs[~same])
    interview(questioner, truth, 60)
    assert adjusted_rand_score(truth, questioner.labels) > 0.9
