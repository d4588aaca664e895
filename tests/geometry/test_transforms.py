import numpy as np
import pytest
from numpy.testing import assert_allclose

from sheliak.core import direction_of
from sheliak.geometry import transforms as tf


@pytest.fixture
def rotations():
    return tf.normalised(np.random.default_rng(1).normal(size=(2, 200, 4)))


@pytest.mark.parametrize(("yaw", "pitch"), [(0, 0), (90, 0), (30, 45), (-140, -80)])
def test_angles_agree_with_the_view_direction(yaw, pitch):
    forward = tf.rotate(tf.from_angles((yaw, pitch, 25)), (0, 1, 0))
    assert_allclose(forward, direction_of(yaw, pitch), atol=1e-12)


def test_a_matrix_turns_a_row_vector_and_then_moves_it():
    matrix = tf.to_matrices(tf.from_axis_angle((0, 0, 2), 90), (1, 2, 3))
    assert_allclose((1, 0, 0, 1) @ matrix, (1, 3, 3, 1), atol=1e-12)
    assert_allclose(tf.transform_points(matrix, [(1, 0, 0)]), [(1, 3, 3)], atol=1e-12)


def test_a_product_applies_its_right_factor_first(rotations):
    a, b = rotations
    both = tf.to_matrices(tf.multiply(a, b))
    assert_allclose(both, tf.to_matrices(b) @ tf.to_matrices(a), atol=1e-12)


def test_an_inverse_undoes_a_rotation(rotations):
    turned = tf.rotate(rotations, (1, 2, 3))
    assert_allclose(tf.rotate(tf.inverse(rotations), turned) - (1, 2, 3), 0, atol=1e-12)


def test_rotations_survive_a_trip_through_matrices_even_at_half_turns(rotations):
    every = np.vstack((rotations[0], np.eye(4), tf.from_axis_angle((1, -1, 0), [180, 179.999])))
    assert tf.angle_between(tf.from_matrices(tf.to_matrices(every)), every).max() < 1e-9


def test_slerp_goes_the_short_way_at_a_constant_speed(rotations):
    a, b = rotations
    whole, part = tf.angle_between(a, b), tf.slerp(a, b, 0.3)
    assert_allclose(tf.angle_between(a, part), 0.3 * whole, atol=1e-9)
    assert_allclose(tf.angle_between(part, b), 0.7 * whole, atol=1e-9)


def test_nlerp_meets_slerp_half_way(rotations):
    a, b = rotations
    assert tf.angle_between(tf.nlerp(a, b, 0.5), tf.slerp(a, b, 0.5)).max() < 1e-9


@pytest.mark.parametrize("blend", [tf.nlerp, tf.slerp])
def test_blending_a_rotation_with_its_negative_keeps_it(blend, rotations):
    a = rotations[0]
    assert tf.angle_between(blend(a, -a, 0.5), a).max() < 1e-9
