"""The figures that others have published, to stand beside ours."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    name: str
    split: str
    n: int
    values: tuple[float, ...]
    """In percent, in the order of the task's measures."""


PUBLISHED = {
    "socialiqa": [  # Table 3 of Zhao, Rush and Cardie
        Published("paper: BERT, original", "dev", 1954, (63.30,)),
        Published("paper: BERT, original", "test", 2224, (63.10,)),
        Published("paper: BERT, reproduced", "dev", 1954, (62.23,)),
        Published("paper: BERT, reproduced", "test", 2224, (62.28,)),
        Published("paper: latent", "dev", 1954, (62.74,)),
        Published("paper: latent", "test", 2224, (63.35,)),
    ],
    "trip": [  # Table 1 of Xu and Zhang, then the test predictions that Storks et al. released
        Published("paper: RoBERTa baseline", "test", 351, (75.2, 18.8, 5.7)),
        # Given as test, but no counts out of 351 make these figures, and 238, 71 and 14 out of 322 do.
        Published("paper: RoBERTa, simple", "dev", 322, (73.9, 22.0, 4.34)),
        Published("paper: DeBERTa, simple", "test", 351, (67.8, 14.8, 1.14)),
        Published("paper: RoBERTa, complex", "test", 351, (76.1, 21.6, 3.42)),
        Published("released: RoBERTa", "test", 351, (72.9, 19.1, 9.1)),
    ],
}
