"""The sizes that the recipe runs at."""

from dataclasses import dataclass, replace

from mathkin.training.schedule import Schedule


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """All that decides a run, besides its data.

    Attributes:
        encoder: The name or folder of the public encoder.
        layers: How many of its lowest layers are kept, or None for all.
        rows: The most rows taken from each training file, or None for all.
        dev_rows: The same for each dev set that scores a checkpoint. Calibration takes them all.
        vocabulary: The most tokens kept.
        max_tokens: The longest text, and the longest pair of texts.
        pretraining: The schedule of masked-language pre-training.
        pretraining_rate: Its learning rate.
        first_solver: The schedule of the short run whose network finds labels from answers.
        joint: That of the joint training, which goes on from there.
        encoder_rate: The encoder's learning rate in those two.
        head_rate: That of the decoder and the similarity heads.
        similarity_share: The share of joint steps that also have a batch of similar exercises.
        contrast_batch: The pairs in such a batch for the search vector.
        pair_batch: The labelled pairs in one for the pair head.
        pair_seeds: The exercises for which such pairs are drawn.
        bf16: Whether to train in bfloat16, which is slow on hardware that lacks it.
        seed: Decides the samples, the augmentation and the new weights.
    """

    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    layers: int | None = None
    rows: int | None
    dev_rows: int | None
    vocabulary: int = 20_000
    max_tokens: int = 160
    pretraining: Schedule
    pretraining_rate: float
    first_solver: Schedule
    joint: Schedule
    encoder_rate: float
    head_rate: float
    similarity_share: float = 0.25
    contrast_batch: int
    pair_batch: int
    pair_seeds: int
    bf16: bool = False
    seed: int = 0


_AVERAGED = Schedule(batch_size=384, weight_decay=0.1, average=0.999)
_TOY = replace(_AVERAGED, batch_size=16)

PRESETS = {
    "full": Recipe(
        rows=None,
        dev_rows=None,
        pretraining=Schedule(steps=6000, batch_size=384, weight_decay=0.05, evaluate_every=1000),
        pretraining_rate=6e-4,
        first_solver=replace(_AVERAGED, steps=2500, warmup=0.12, evaluate_every=500),
        joint=replace(_AVERAGED, steps=14_000, warmup=0.02, evaluate_every=1000),
        encoder_rate=4.5e-4,
        head_rate=1e-3,
        contrast_batch=192,
        pair_batch=48,
        pair_seeds=4000,
        bf16=True,
    ),
    "toy": Recipe(
        layers=3,
        rows=1000,
        dev_rows=200,
        pretraining=Schedule(steps=30, batch_size=16),
        pretraining_rate=1e-4,
        first_solver=replace(_TOY, steps=120, evaluate_every=120),
        joint=replace(_TOY, steps=240, evaluate_every=120),
        encoder_rate=2e-4,
        head_rate=1e-3,
        contrast_batch=16,
        pair_batch=2,
        pair_seeds=40,
    ),
}
