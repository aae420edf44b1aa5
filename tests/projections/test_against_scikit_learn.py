"""Our shortcuts round scikit-learn's estimators change none of their results."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA, FactorAnalysis
from sklearn.manifold import LocallyLinearEmbedding

from rocfront import projections
from rocfront.projections.geometry import sample


def aligned(coordinates, reference):
    return coordinates * np.sign((coordinates * reference).sum(axis=0))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_pca(sheet, dimensions):
    peer = PCA(dimensions).fit(sheet)
    result = projections.pca(sheet, dimensions)
    assert_allclose(result.coordinates, peer.transform(sheet), atol=1e-10)
    explained = peer.explained_variance_ratio_.sum()
    assert_allclose(result.faithfulness["variance_explained"], explained)


def test_factor_analysis():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(500, 2)) @ rng.normal(size=(2, 16))
    points += rng.normal(size=points.shape) * np.linspace(0.5, 1.5, 16)
    expected = FactorAnalysis(2, svd_method="lapack", tol=1e-8).fit_transform(points)
    found = projections.factor_analysis(points).coordinates
    assert_allclose(aligned(found, expected), expected, atol=0.01)


@pytest.mark.parametrize("sample_size", [100, 400])
def test_lle(sheet, sample_size):
    points = np.unique(sheet, axis=0)
    fitted = sample(len(points), sample_size, seed=0)
    peer = LocallyLinearEmbedding(n_neighbors=12, eigen_solver="dense").fit(points[fitted])
    expected = peer.transform(points)
    expected[fitted] = peer.embedding_
    result = projections.lle(points, sample_size=sample_size)
    assert_allclose(aligned(result.coordinates, expected), expected, atol=1e-6)
    assert not result.warnings


def test_copies_of_members_leave_lle_as_it_was(sheet):
    result = projections.lle(np.repeat(sheet[:100], 15, axis=0))
    assert_allclose(result.coordinates[::15], projections.lle(sheet[:100]).coordinates, atol=1e-6)
    assert not result.warnings


@pytest.mark.parametrize("project", [projections.pca, projections.factor_analysis, projections.lle])
def test_two_objectives_lie_flat_in_three_dimensions(sheet, project):
    solid = project(sheet[:100, [0, 2]], 3).coordinates
    assert_allclose(solid, np.c_[project(sheet[:100, [0, 2]]).coordinates, np.zeros(100)])


def test_lle_says_when_the_front_is_in_pieces(sheet):
    assert "separate pieces" in projections.lle(np.vstack([sheet[:50], sheet[:50] + 9])).describe()
