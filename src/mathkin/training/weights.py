"""The parameters that a run trains, with their optimiser, their moving average and their best values."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from mathkin.errors import InputError
from mathkin.training.schedule import Schedule

_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Weights:
    """Trains the parameters in `groups` with AdamW, and freezes the module's others."""

    def __init__(
        self, module: nn.Module, groups: Iterable[tuple[Iterable[nn.Parameter], float]], schedule: Schedule
    ) -> None:
        self._schedule = schedule
        rates = {parameter: rate for parameters, rate in groups for parameter in parameters}
        if wrong := [rate for rate in rates.values() if not 0 < rate < math.inf]:
            raise InputError(f"Expected a learning rate above zero, got {wrong[0]}.")
        for parameter in module.parameters():
            parameter.requires_grad_(parameter in rates)
        self._now = {name: parameter for name, parameter in module.named_parameters() if parameter in rates}
        alike: dict[tuple[float, float], list[Tensor]] = {}
        for parameter in self._now.values():
            decay = schedule.weight_decay if parameter.dim() > 1 else 0.0
            alike.setdefault((rates[parameter], decay), []).append(parameter)
        self._optimizer = torch.optim.AdamW(
            [
                {"params": params, "peak": rate, "weight_decay": decay}
                for (rate, decay), params in alike.items()
            ],
            fused=True,
        )
        self._average = _copy(self._now) if schedule.average else {}
        self._best: dict[str, Tensor] = {}

    @torch.no_grad()
    def update(self, share: float, step: int) -> None:
        """Apply the gradients at a share of the learning rates, and clear them."""
        if self._schedule.clip:
            nn.utils.clip_grad_norm_(self._now.values(), self._schedule.clip)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * share
        self._optimizer.step()
        self._optimizer.zero_grad()
        if self._schedule.average:
            # A short memory at first, or a short run's average would be mostly its untrained start.
            decay = min(self._schedule.average, (1 + step) / (10 + step))
            torch._foreach_lerp_(list(self._average.values()), list(self._now.values()), 1 - decay)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the moving average, if one is kept, in the parameters' place for a while."""
        trained = _copy(self._now) if self._average else {}
        _assign(self._now, self._average)
        try:
            yield
        finally:
            _assign(self._now, trained)

    def keep_as_best(self) -> None:
        """Remember the parameters as they are."""
        self._best = _copy(self._now, "cpu")

    def use_best(self) -> None:
        """Go back to what `keep_as_best` remembered."""
        _assign(self._now, self._best)

    def state(self, finished: bool) -> dict[str, Tensor]:
        """Return all that a resumed run needs. A finished one needs only its best weights."""
        parts: dict[str, Mapping[str, Tensor]] = {"best": self._best}
        if not finished:
            parts |= {"now": self._now, "average": self._average}
            states = {name: self._optimizer.state.get(parameter) for name, parameter in self._now.items()}
            for moment in _MOMENTS:
                parts[moment] = {name: state[moment] for name, state in states.items() if state}
        return {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}

    def load(self, state: Mapping[str, Tensor]) -> None:
        """Invert `state`."""
        for key, tensor in state.items():
            part, _, name = key.partition("/")
            if name not in self._now or (part != "step" and tensor.shape != self._now[name].shape):
                raise InputError(f"The run's checkpoint is of another network: {name} does not fit.")
            if part in _MOMENTS:
                self._optimizer.state[self._now[name]][part] = tensor.to(self._now[name].device)
            elif part == "best":
                self._best[name] = tensor
            else:
                _assign(self._now if part == "now" else self._average, {name: tensor})


def _copy(tensors: Mapping[str, Tensor], device: str | None = None) -> dict[str, Tensor]:
    return {name: tensor.detach().to(device or tensor.device, copy=True) for name, tensor in tensors.items()}


@torch.no_grad()
def _assign(targets: Mapping[str, Tensor], values: Mapping[str, Tensor]) -> None:
    for name, value in values.items():
        targets[name].copy_(value)
