import pytest
from sklearn.metrics import adjusted_rand_score

POINTS = [[0, 0], [1, 0], [5, 5], [6, 5]]


@pytest.mark.parametrize(
    ("title", "scale", "ari"), [("Iris flowers", "none", 0.7), ("Wines", "standard", 0.85)]
)
def test_a_real_sample_gets_the_defaults_of_a_file(user, title, scale, ari):
    user.open(POINTS, algorithm="cop")
    user.choose(title)
    user.settle()
    user.run_to_end()
    assert user.document.settings.scale == scale
    assert adjusted_rand_score(user.document.labels, user.session.run.result.labels) > ari


@pytest.mark.parametrize(
    ("title", "key"), [("Wines", "medoids"), ("Wines", "knn"), ("Moons", "cop")]
)
def test_a_sample_opens_under_the_method_in_use(user, title, key):
    user.open(POINTS, algorithm=key)
    user.choose(title)
    user.settle()
    assert len(user.document) > len(POINTS)
    assert user.document.settings.algorithm == key
