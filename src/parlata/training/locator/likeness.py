"""How alike places speak, so that each can learn from the others."""

import numpy as np
from scipy import sparse

from parlata.locating.geometry import distance_table
from parlata.training.locator.constants import Constants

NEIGHBOUR_KM, LEAST_NGRAM_USES, RANK = 30, 15, 30


def likeness(ngrams: sparse.csr_array, counts: sparse.csr_array, points: np.ndarray) -> np.ndarray:
    """The correlation between places of their words' letter n-grams. A place with little text leans on neighbours."""
    uses = sparse.csr_array(ngrams.T.astype(bool).astype(np.float32) @ counts)
    near = np.exp(-_distances(points) / NEIGHBOUR_KM) + 2 * np.eye(len(points)) + 1e-9
    profiles = np.sqrt(uses[uses.sum(axis=1) > LEAST_NGRAM_USES] @ (near / (counts.sum(axis=0) @ near))).T
    profiles -= profiles.mean(axis=0)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True) + 1e-9
    return profiles @ profiles.T


def sharing(alike: np.ndarray, points: np.ndarray, sizes: np.ndarray, constants: Constants) -> np.ndarray:
    """What one use of a word in a place (rows) adds to its rate in each place (columns)."""
    weights = np.exp(constants.likeness * alike - _distances(points) / constants.reach_km)
    weights += constants.own * np.eye(len(points))
    weights *= sizes.sum() / (sizes @ weights) * (sizes / sizes.mean() + 0.01) ** constants.size_power
    return weights.astype(np.float32)


def shared_basis(alike: np.ndarray) -> np.ndarray:
    """A few directions (rows) over places, along which places that speak alike move together."""
    centring = np.eye(len(alike)) - 1 / len(alike)
    kernel = alike + np.exp(4 * (alike - 1)) + 0.05 * np.eye(len(alike))
    values, vectors = np.linalg.eigh(centring @ kernel @ centring)
    basis = (vectors[:, -RANK:] * np.sqrt(values[-RANK:].clip(0))).T
    return (basis / np.sqrt(np.square(basis).sum(axis=0).mean())).astype(np.float32)


def _distances(points: np.ndarray) -> np.ndarray:
    """Capped, so that no place is wholly cut off; a place with no point is far from all but itself."""
    return np.fmin(distance_table(points, points), 1500) * (1 - np.eye(len(points)))
