import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA, FactorAnalysis
from sklearn.manifold import LocallyLinearEmbedding

from rocfront import projections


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


def test_lle(sheet):
    expected = LocallyLinearEmbedding(n_neighbors=12, eigen_solver="dense").fit_transform(sheet)
    result = projections.lle(sheet)
    assert_allclose(aligned(result.coordinates, expected), expected, atol=1e-6)
    assert not result.warnings


def test_lle_says_when_the_front_is_in_pieces(sheet):
    assert "separate pieces" in projections.lle(np.vstack([sheet[:50], sheet[:50] + 9])).describe()
