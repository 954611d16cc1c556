from dataclasses import dataclass, fields, replace

import numpy as np

from knnlab.document import edits
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.model import Document, Notes, Settings, new_document

DOCUMENT = new_document(np.array([[0.0, 0], [1, 1]]))


def test_it_names_the_fields_that_an_edit_changed():
    assert differences(DOCUMENT, replace(DOCUMENT)) == set()
    assert differences(DOCUMENT, edits.link(DOCUMENT, 0, 1, True)) == {"links"}
    assert differences(DOCUMENT, edits.configure(DOCUMENT, seed=4)) == {"seed"}
    assert differences(DOCUMENT, edits.set_options(DOCUMENT, k=1)) == {"options"}
    written = replace(DOCUMENT, notes={"en": Notes("Title")})
    assert (differences(DOCUMENT, written), differences(DOCUMENT, written, ANNOTATIONS)) == (
        {"notes"},
        set(),
    )


def test_a_new_field_counts_without_being_listed():
    @dataclass(frozen=True, eq=False, kw_only=True)
    class Spoken(Document):
        sounds: np.ndarray

    before = Spoken(**vars(DOCUMENT), sounds=np.zeros(2))
    assert differences(before, replace(before, sounds=np.ones(2)), ANNOTATIONS) == {"sounds"}


def test_no_setting_hides_a_field_of_the_document():
    assert not {each.name for each in fields(Document)} & {each.name for each in fields(Settings)}
