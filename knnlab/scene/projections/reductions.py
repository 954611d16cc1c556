"""The views of all the columns at once, PCA and t-SNE, and that of a step's new coordinates."""

from dataclasses import replace
from hashlib import sha256

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.graph.tsne import place_among, tsne
from knnlab.core.numerics.pca import principal_axes
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.document.space import Space
from knnlab.document.view import Places, View
from knnlab.i18n import msg, plural
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections.projection import Projection

_MOST_CELLS = 100_000_000
MOST_FITTED = 3000
MOST_ROWS = 100_000


def of_pca(document: Document, view: View, control: Control) -> Projection:
    space = Space.of(document)
    # Codes have no order or distance, so the axes are found with a column for each category.
    has_codes = bool(space.scaler.categories) and not space.scaler.indicators
    if has_codes and sum(space.scaler.categories.values()) * len(document) > _MOST_CELLS:
        raise InputError(msg("There are too many categories for this view."))
    scaler = replace(space.scaler, indicators=True) if has_codes else space.scaler
    points = scaler.apply(space.values)
    fitted = space.usable & (document.roles == Role.DATA)
    basis, shift, shares = principal_axes(points if fitted.all() else points[fitted], 2, control)
    x_label, y_label = (
        msg("Principal axis {axis} ({share:.0%} of the variance)", axis=axis, share=share)
        for axis, share in enumerate(shares, 1)
    )

    def formula(coded: Floats) -> Floats:
        return scaler.apply(space.scaler.undo(coded)) @ basis + shift

    if has_codes:
        placed = Projection.of_places(points @ basis + shift, space, x_label, y_label)
        return replace(placed, x_ticks=None, y_ticks=None, formula=formula)
    return Projection(
        xy=points @ basis + shift,
        space=space,
        basis=basis,
        shift=shift,
        x_label=x_label,
        y_label=y_label,
    )


@cached_by_identity()
def of_embedding(prepared: Prepared, coordinates: Floats, stretch: bool) -> Projection:
    """The projection of a step that gives each problem row new `coordinates`."""
    width = coordinates.shape[1]
    basis, shift = np.eye(width, 2), np.zeros(2)
    labels = [msg("New coordinate {axis}", axis=axis) for axis in (1, 2)]
    if width > 2:
        basis, shift, _ = principal_axes(coordinates, 2)
        labels = [
            msg("Principal axis {axis} of the {count} new coordinates", axis=axis, count=width)
            for axis in (1, 2)
        ]
    xy = np.full((len(prepared.document), 2), np.nan)
    xy[prepared.rows] = coordinates @ basis + shift
    return Projection(
        xy=xy,
        space=prepared.space,
        basis=basis,
        shift=shift,
        aspect=None if stretch or width == 1 else 1.0,
        x_label=labels[0],
        y_label=labels[1] if width > 1 else "",
        y_ticks=None if width > 1 else (),
    )


def of_tsne(document: Document, view: View, control: Control) -> Projection:
    """It is fitted on the data, or a sample; other rows go beside their neighbours."""
    space = Space.of(document)
    if len(document) > MOST_ROWS:
        raise InputError(msg("t-SNE shows at most {most} rows. Use PCA.", most=MOST_ROWS))
    fitted = np.flatnonzero(space.usable & (document.roles != Role.QUERY))
    if len(fitted) < 3:
        raise InputError(msg("t-SNE needs at least three complete rows."))
    if len(fitted) > MOST_FITTED:
        fitted = np.sort(np.random.default_rng(0).choice(fitted, MOST_FITTED, replace=False))
    points = space.scaler.apply(space.values)
    known, places = np.asarray(points[fitted]), view.places
    digest = sha256(known.tobytes()).hexdigest()
    is_kept = places is not None and (places.digest, len(places.xy)) == (digest, len(known))
    if places is None or not is_kept or np.isnan(places.xy).any():
        basis, shift, _ = principal_axes(known, 2, control)
        places = Places(digest, tsne(known, known @ basis + shift, control))

    others = np.setdiff1d(np.flatnonzero(space.usable), fitted, assume_unique=True)
    xy = np.full((len(document), 2), np.nan)
    xy[fitted], xy[others] = places.xy, place_among(points[others], known, places.xy, control)
    remarks = [msg("t-SNE keeps neighbours together, but its distances are not the real ones.")]
    if len(others):
        remarks.append(
            plural(
                "{count} point is only placed beside its nearest neighbours.",
                "{count} points are only placed beside their nearest neighbours.",
                len(others),
            )
        )
    projection = Projection.of_places(xy, space, "t-SNE 1", "t-SNE 2")
    return replace(projection, remarks=tuple(remarks), places=places)
