from itertools import islice

import numpy as np

from rocfront.projections import pca, ppca_mixture
from rocfront.projections.topographic import fit_sheet


def test_the_penalised_likelihood_of_a_gtm_never_falls(sheet):
    likelihoods = [step[2] for step in islice(fit_sheet(sheet - sheet.mean(axis=0)), 60)]
    assert np.diff(likelihoods).min() > -1e-8
    assert likelihoods[-1] > likelihoods[0] + len(sheet)


def test_a_mixture_finds_two_planes_that_pca_cannot_both_hold():
    rng = np.random.default_rng(0)
    points = rng.normal(0, 0.01, (200, 4))
    points[:100, :2] += rng.normal(size=(100, 2)) + 4
    points[100:, 2:] += rng.normal(size=(100, 2)) + 4
    result = ppca_mixture(points, n_patches=2)
    assert result.groups.tolist() in ([0] * 100 + [1] * 100, [1] * 100 + [0] * 100)
    assert result.faithfulness["variance_explained"] > 0.999
    assert pca(points).faithfulness["variance_explained"] < 0.97
    left, right = (result.coordinates[result.groups == group, 0] for group in (0, 1))
    assert left.max() < right.min()
