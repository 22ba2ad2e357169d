"""Table 3 of Zhang and Sun (arXiv 1712.06289): their scores on the PKU test set, in per cent."""

PAPER_SCORES: dict[str, dict[str, float]] = {
    "heuristic": {"discriminate": 73.20, "all": 25.77, "char": 65.79},
    "perceptron": {"discriminate": 87.48, "all": 54.89, "char": 87.02},
    "memm": {"discriminate": 86.97, "all": 50.16, "char": 85.92},
    "crf": {"discriminate": 87.80, "all": 56.69, "char": 87.20},
    "blstm": {"discriminate": 91.47, "all": 56.98, "char": 81.73},
}
