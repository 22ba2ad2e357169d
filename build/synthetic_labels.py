"""Labels made by a rule, for the build's own training runs. They are not meant to be right."""

from bundle import ROOT


def sample_terms() -> list[str]:
    return (ROOT / "resources" / "sample_terms.txt").read_text(encoding="utf-8").split()


def synthetic_labels() -> dict[str, str]:
    """Label the sample terms by a rule: every other character, and NULL for each fifth term."""
    return {term: term[::2] if index % 5 else "NULL" for index, term in enumerate(sample_terms())}
