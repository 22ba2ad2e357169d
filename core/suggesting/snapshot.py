"""What a suggester has learned from its labels, as plain data, so that it need not be taught again."""

from dataclasses import replace

import numpy as np

from core.models.hashing import HashTable
from core.suggesting.combiner import Combiner
from core.suggesting.labels import Labels
from core.suggesting.suggester import Suggester


def learned_arrays(suggester: Suggester) -> dict[str, np.ndarray]:
    combiner = suggester.combiner
    arrays = {"weights": combiner.weights}
    if combiner.style:
        arrays |= {"style keys": combiner.style.keys, "style": combiner.style.values}
    arrays |= {f"trust {place}": each for place, each in combiner.trust.items()}
    for place, source in enumerate(suggester.sources):
        arrays |= {f"{place}/{name}": each for name, each in source.learned_arrays().items()}
    return arrays


def restored(untaught: Suggester, labels: Labels, arrays: dict[str, np.ndarray]) -> Suggester:
    """Return what `untaught.taught(labels)` would, given that one's `learned_arrays`."""

    def arrays_of(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): each for name, each in arrays.items() if name.startswith(prefix)}

    sources = [each.restored(labels.settled, arrays_of(f"{at}/")) for at, each in enumerate(untaught.sources)]
    style = HashTable(arrays["style keys"], arrays["style"]) if "style" in arrays else None
    trust = {int(place): each for place, each in arrays_of("trust ").items()}
    return replace(
        untaught, sources=sources, combiner=Combiner(arrays["weights"], style, trust), labels=labels
    )
