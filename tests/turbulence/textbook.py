"""The equations of docs/physics.md in NumPy, in advective form on whole complex spectra.

It shares no formulation with the solver. Products are taken on a grid twice as fine, so they have
no aliasing error under any truncation.
"""

import math

import numpy as np

VELOCITY, MAGNETIC = ("u", "v", "w"), ("bx", "by", "bz")
# Each row is a time, as a part of the step, and each slope's weight in terms of p(n, time), which
# is phi_n over that time. Every row starts from the step's first state, and the last is the result.
TABLEAUX = {
    "rk4": lambda p: [
        (1 / 2, [p(1, 1 / 2) / 2]),
        (1 / 2, [0, p(1, 1 / 2) / 2]),
        (1, [p(1, 1 / 2) * (p(0, 1 / 2) - 1) / 2, 0, p(1, 1 / 2)]),
        (1, [p(1) - 3 * p(2) + 4 * p(3), *[2 * p(2) - 4 * p(3)] * 2, 4 * p(3) - p(2)]),
    ],
    "rk3": lambda p: [
        (1 / 3, [p(1, 1 / 3) / 3]),
        (2 / 3, [2 / 3 * p(1, 2 / 3) - 4 / 3 * p(2, 2 / 3), 4 / 3 * p(2, 2 / 3)]),
        (1, [p(1) - 3 / 2 * p(2), 0, 3 / 2 * p(2)]),
    ],
    "rk2": lambda p: [(1, [p(1)]), (1, [p(1) - p(2), p(2)])],
}


def phi(n, z):
    """exp(z) without the first n terms of its series, over z^n: a mean over a circle around z."""
    w = z[..., None] + 2 * np.exp(1j * np.pi * (np.arange(32) + 0.5) / 32)
    value = np.exp(w)
    for term in range(n):
        value = (value - 1 / math.factorial(term)) / w
    return value.mean(-1).real


def ratio(a, b):
    return np.divide(
        a, b, out=np.zeros(np.broadcast(a, b).shape, np.result_type(a, b)), where=b != 0
    )


class Textbook:
    """A state maps "velocity", "magnetic" and each scalar's name to [component][z][y][x] modes."""

    def __init__(self, case):
        grid, self.physics = case["grid"], case["physics"]
        self.forcing = case.get("forcing", {})
        self.scalars = self.physics.get("scalars", {})
        points, self.dims = grid["points"], len(grid["points"])
        self.length, self.axes = grid["length"], tuple(range(-self.dims, 0))
        numbers = [np.rint(np.fft.fftfreq(n) * n).astype(int) for n in points]
        self.index = np.ix_(*numbers[::-1])
        modes = self.mesh(numbers)
        self.k = np.array(
            [2 * np.pi / size * m for size, m in zip(self.length, modes, strict=True)]
        )
        self.k2 = (self.k**2).sum(0)
        self.x = self.mesh(
            [size * np.arange(n) / n for size, n in zip(self.length, points, strict=True)]
        )
        ninths = np.array([(3 * m / n) ** 2 for m, n in zip(modes, points, strict=True)]) + 1e-12
        self.kept = {
            "two-thirds": ninths.max(0) < 1,
            "spherical": ninths.sum(0) < 1,
            "phase-shift": ninths.sum(0) < 2,
        }[grid.get("dealias", "two-thirds")]

    @staticmethod
    def mesh(axes):
        return np.array(np.meshgrid(*axes[::-1], indexing="ij")[::-1])

    def datasets(self):
        names = {"velocity": VELOCITY[: self.dims]} | {name: (name,) for name in self.scalars}
        return names | ({"magnetic": MAGNETIC[: self.dims]} if "magnetic" in self.physics else {})

    def modes(self, values):
        return np.fft.fftn(values, axes=self.axes, norm="forward")

    def points(self, modes):
        return np.fft.ifftn(modes, axes=self.axes, norm="forward").real

    def state(self, snapshot):
        return {
            group: self.modes(np.array([snapshot[name] for name in names]))
            for group, names in self.datasets().items()
        }

    def fine(self, modes):
        padded = np.zeros((len(modes), *(2 * n for n in self.k2.shape)), complex)
        padded[(..., *self.index)] = modes
        return self.points(padded)

    def along(self, carrier, field):
        """carrier . grad field"""
        product = sum(
            c * self.fine(1j * k * field) for c, k in zip(self.fine(carrier), self.k, strict=True)
        )
        return self.modes(product)[(..., *self.index)] * self.kept

    def vector(self, values):
        return np.reshape(values or [0.0] * self.dims, (-1,) + (1,) * self.dims)

    def project(self, vector):
        return vector - self.k * ratio((self.k * vector).sum(0), self.k2)

    def curl(self, vector):
        if self.dims == 3:
            return 1j * np.cross(self.k, vector, axis=0)
        return 1j * (self.k[:1] * vector[1:] - self.k[1:] * vector[:1])

    def power_loss(self, name):
        loss = self.physics.get(name, {"coefficient": 0, "laplacian_power": 1})
        power = loss["laplacian_power"]
        return loss["coefficient"] * (self.k2 if power > 0 else ratio(1.0, self.k2)) ** abs(power)

    def loss_rate(self, group):
        if group != "velocity":
            return (self.scalars.get(group) or self.physics[group])["diffusivity"] * self.k2
        powers = self.power_loss("hyperviscosity") + self.power_loss("hypoviscosity")
        return self.physics["viscosity"] * self.k2 + self.physics.get("drag", 0) + powers

    def force(self, group, field, time):
        force = self.forcing.get(group)
        if force is None:
            return 0 * field
        if "linear" in force:
            return force["linear"]["rate"] * field * (self.k2 > 0)
        if "constant_power" in force:
            low, high = force["constant_power"]["band"]
            band = field * ((self.k2 >= low**2) & (self.k2 <= high**2) & (self.k2 > 0))
            return force["constant_power"]["power"] * band / (abs(band) ** 2).sum()
        names = dict(zip("xyz", self.x, strict=False), t=time, sin=np.sin, cos=np.cos)
        values = 0
        for term in force["sum"] if isinstance(force, dict) else [force]:
            formulas = [term] if isinstance(term, str) else term
            values = values + np.array([eval(f, names) + 0 * self.k2 for f in formulas])
        return self.modes(values) * self.kept

    def nonlinear(self, state):
        """Also gives the Lorentz force on its own."""
        u = state["velocity"]
        slope = {group: -self.along(u, field) for group, field in state.items()}
        lorentz = 0 * u
        if "magnetic" in state:
            whole = state["magnetic"] + self.vector(self.physics["magnetic"].get("background")) * (
                self.k2 == 0
            )
            lorentz = self.along(whole, state["magnetic"])
            slope["magnetic"] += self.along(whole, u)
        return slope, lorentz

    def unprojected_slope(self, state, time):
        slope, lorentz = self.nonlinear(state)
        u = state["velocity"]
        coupling = 0 * u
        if self.dims == 3:
            coupling -= 2 * np.cross(self.vector(self.physics.get("rotation")), u, axis=0)
        else:
            stream = ratio(-self.physics.get("beta", 0) * u[1], self.k2)
            coupling += 1j * np.array([self.k[1] * stream, -self.k[0] * stream])
        for name, scalar in self.scalars.items():
            coupling += self.vector(scalar.get("buoyancy")) * state[name]
            slope[name] -= (self.vector(scalar.get("gradient")) * u).sum(0)
        slope["velocity"] += lorentz + coupling * (self.k2 > 0)
        return {group: slope[group] + self.force(group, state[group], time) for group in state}

    def pressure(self, state, time):
        slope = self.unprojected_slope(state, time)["velocity"]
        return self.points(ratio(-1j * (self.k * slope).sum(0), self.k2))

    def step(self, state, time, dt, scheme):
        """Exponential Runge-Kutta, with every slope kept."""
        rows = {}
        for group in state:
            z = -self.loss_rate(group) * dt
            rows[group] = TABLEAUX[scheme](lambda n, part=1, z=z: phi(n, part * z))
        slopes, stage, part = [], dict(state), 0
        for index in range(len(rows["velocity"])):
            slopes.append(self.unprojected_slope(stage, time + part * dt))
            for group, field in state.items():
                part, weights = rows[group][index]
                value = np.exp(-self.loss_rate(group) * dt * part) * field
                value += dt * sum(a * s[group] for a, s in zip(weights, slopes, strict=True))
                stage[group] = value if group in self.scalars else self.project(value)
        return stage
