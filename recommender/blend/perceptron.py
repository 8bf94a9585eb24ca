"""A few small neural networks, trained side by side and averaged."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self, TypeAlias

import numpy as np

from recommender.arrays import Floats, Ints, blocks

HIDDEN = (64, 32)
FEWEST_NETWORKS, MOST_NETWORKS = 2, 6
ROWS_FOR_ONE = 200_000
LEARNING_RATE = 3e-3
SLICES = 10
"""Each network is kept from one slice of the rows, on which it can then be judged."""
MOST_DEVIATIONS = 5

Gradient: TypeAlias = Callable[[Floats, Ints], Floats]
"""From outputs (networks × rows × outputs) and the rows they are for, the loss's derivative by each output."""


@dataclass(frozen=True)
class Perceptron:
    centre: Floats
    stretch: Floats
    """With `centre`, standardises each input."""
    sizes: Ints
    weights: Floats
    """Networks × every layer's weights and offsets."""

    @classmethod
    def start(cls, inputs: Floats, outputs: int, random: np.random.Generator) -> Self:
        """Until it is trained, it answers 0."""
        sizes = np.array([inputs.shape[1], *HIDDEN, outputs])
        networks = np.clip(ROWS_FOR_ONE // max(1, len(inputs)), FEWEST_NETWORKS, MOST_NETWORKS)
        weights = np.zeros((networks, int((sizes[:-1] + 1) @ sizes[1:])), np.float32)
        sample = inputs[:: 1 + len(inputs) // 100_000] if len(inputs) else np.zeros((1, sizes[0]), np.float32)
        perceptron = cls(sample.mean(axis=0), 1 / np.maximum(sample.std(axis=0), 1e-3), sizes, weights)
        for matrix, _ in perceptron._layers(weights)[:-1]:
            matrix[:] = random.normal(0, np.sqrt(1 / matrix.shape[1]), matrix.shape)
        return perceptron

    def __call__(self, inputs: Floats) -> Floats:
        outputs = np.empty((len(inputs), self.sizes[-1]), np.float32)
        layers = self._layers(self.weights)
        for block in blocks(len(inputs), 2048):
            outputs[block] = _activations(layers, self._standard(inputs[block]))[-1].mean(axis=0)
        return outputs

    def train(self, inputs: Floats, gradient: Gradient, epochs: float, random: np.random.Generator) -> None:
        """AdamW (Loshchilov and Hutter 2019), with a falling rate. Fewer rows take fewer steps, and decay more."""
        inputs, size = np.ascontiguousarray(self._standard(inputs)), len(inputs) // SLICES
        batch, decay = int(np.clip(len(inputs) // 200, 512, 1024)), min(2, 60_000 / max(1, len(inputs)))
        steps = int(epochs * len(inputs) / batch) if size else 0
        slope, momentum, energy = (np.zeros_like(self.weights) for _ in range(3))
        layers, slopes = self._layers(self.weights), self._layers(slope)
        every = np.arange(size * SLICES, dtype=np.int32)
        order = np.array([random.permutation(every[every % SLICES != n]) for n in range(len(self.weights))])
        for step in range(1, steps + 1):
            rows = order.take(np.arange(step * batch, (step + 1) * batch) % order.shape[1], axis=1)
            activations = _activations(layers, inputs.take(rows, axis=0))
            _back(layers, activations, gradient(activations.pop(), rows) / batch, slopes)
            momentum += 0.1 * (slope - momentum)
            energy += 0.001 * (slope**2 - energy)
            direction = momentum / (1 - 0.9**step) / (np.sqrt(energy / (1 - 0.999**step)) + 1e-8)
            self.weights[:] -= LEARNING_RATE * (1 - step / (steps + 1)) * (direction + decay * self.weights)
            momentum[np.abs(momentum) < 1e-20] = 0  # denormal numbers are slow

    def unseen(self, inputs: Floats) -> tuple[Ints, Floats]:
        """The training rows that a network was kept from, and that network's outputs for them."""
        slices = [np.arange(n, len(inputs), SLICES) for n in range(len(self.weights))]
        outputs = [replace(self, weights=self.weights[[n]])(inputs[rows]) for n, rows in enumerate(slices)]
        return np.concatenate(slices), np.concatenate(outputs)

    def _standard(self, inputs: Floats) -> Floats:
        return np.clip((inputs - self.centre) * self.stretch, -MOST_DEVIATIONS, MOST_DEVIATIONS)

    def _layers(self, flat: Floats) -> list[tuple[Floats, Floats]]:
        """Views of each layer's matrix and offsets."""
        layers, start = [], 0
        for before, after in pairwise(self.sizes.tolist()):
            layer = flat[:, start : (start := start + (before + 1) * after)].reshape(len(flat), before + 1, after)
            layers.append((layer[:, :-1], layer[:, -1:]))
        return layers


def _activations(layers: list[tuple[Floats, Floats]], inputs: Floats) -> list[Floats]:
    activations = [inputs]
    for depth, (matrix, offsets) in enumerate(layers, 1):
        values = activations[-1] @ matrix
        values += offsets
        activations.append(np.maximum(values, 0, out=values) if depth < len(layers) else values)
    return activations


def _back(
    layers: list[tuple[Floats, Floats]], activations: list[Floats], error: Floats, slopes: list[tuple[Floats, Floats]]
) -> None:
    """Backpropagation, into `slopes`."""
    ones = np.ones((1, error.shape[1]), error.dtype)
    for depth in reversed(range(len(layers))):
        slopes[depth][0][:] = activations[depth].mT @ error
        slopes[depth][1][:] = ones @ error
        if depth:
            error = error @ layers[depth][0].mT
            error *= activations[depth] > 0
