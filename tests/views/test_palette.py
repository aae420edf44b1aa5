import numpy as np
import pytest
from matplotlib.colors import to_rgba_array
from scipy.spatial.distance import pdist

from rocfront.views.palette import class_colours, error_colours

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
TO_OKLAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("classes", [2, 3, 4])
def test_colours_stay_apart_from_each_other_and_from_both_backgrounds(classes, vision):
    rgb = to_rgba_array([*error_colours(classes), "#ffffff", "#181b21"])[:, :3]
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(VISION[vision]), 0, 1)
    # About 0.02 is the least difference that can be noticed.
    assert pdist(np.cbrt(seen @ TO_CONES.T) @ TO_OKLAB.T).min() > 0.07


def test_many_classes_are_coloured_by_true_class():
    rows = np.reshape(error_colours(10), (10, 9))
    assert (rows == np.array(class_colours(10))[:, None]).all()
    assert len(set(rows[:, 0])) == 10
