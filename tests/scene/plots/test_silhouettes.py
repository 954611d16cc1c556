import numpy as np

from knnlab.analysis.cluster_profiles import silhouettes_of
from knnlab.core.control import Control
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.examples.samples import make_sample
from knnlab.scene.appearance import Appearance
from knnlab.scene.plots.clusters import silhouette_scene


def test_the_names_of_tiny_clusters_do_not_overlap():
    document = edits.configure(make_sample("iris"), algorithm="hierarchical")
    found = silhouettes_of(run_document(edits.set_options(document, k=9)), Control())
    scene = silhouette_scene(found, list("ABCDEFGHI"), Appearance())
    places, names = zip(*scene.y_axis.ticks, strict=True)
    pixels = -np.diff(places) * 300 / (scene.bounds[3] - scene.bounds[2])
    assert len(names) == 9 and pixels.min() >= 13
