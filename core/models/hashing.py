"""Strings and features as numbers, so that whole batches are looked up at once.

Saved models hold these hashes: changing one makes every saved model useless.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core import artefact_fields
from core.artefact import Artefact, DamagedModel
from core.code_points import code_points

BASE = np.uint64(0x9E3779B97F4A7C15)
_SCRAMBLE = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_LAST_KEY = np.iinfo(np.uint32).max
# One card looks up fewer keys than this at a time, so the first card need not wait for the buckets.
_WORTH_BUCKETS = 2000


def code_point_rows(texts: Sequence[str]) -> np.ndarray:
    """Return the code points of equally long texts, with a row for each text."""
    return code_points("".join(texts)).astype(np.uint64).reshape(len(texts), -1)


def text_hash(text: str) -> int:
    """Return a text's polynomial hash: each character multiplies it by BASE and adds its code point."""
    value = 0
    for character in text:
        value = (value * int(BASE) + ord(character)) & 0xFFFFFFFFFFFFFFFF
    return value


def combine(first: np.ndarray, *others: np.ndarray | int) -> np.ndarray:
    """Return one hash for several values, which broadcast against each other."""
    value = first.astype(np.uint64, copy=False)
    for other in others:
        value = value * _SCRAMBLE + np.asarray(other).astype(np.uint64, copy=False)
    return value


def keys_of(hashes: np.ndarray) -> np.ndarray:
    return ((hashes * _SCRAMBLE) >> _HALF).astype(np.uint32)


class HashTable:
    """A sorted table with a row of values for each key. Unknown keys give a row of zeros."""

    def __init__(self, sorted_keys: np.ndarray, values: np.ndarray) -> None:
        self.keys = sorted_keys
        self.values = values
        self._padded_keys = np.append(sorted_keys, np.uint32(_LAST_KEY))
        # Rows of zeros stand for an unknown key, and for the key that pads the end.
        nothing = np.zeros((1, *values.shape[1:]), values.dtype)
        self._padded_values = np.concatenate([nothing, values, nothing])
        self._shift = np.uint32(32 - min(len(sorted_keys).bit_length() + 2, 22))

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray]]:
        """Send another process only what the rest is made from."""
        return HashTable, (self.keys, self.values)

    @cached_property
    def _bucket_starts(self) -> np.ndarray:
        """For each bucket, how many keys lie in the buckets before it."""
        starts = np.zeros((1 << (32 - int(self._shift))) + 1, np.int32)
        # Of several values for one place, the last one stays.
        starts[1:][self.keys >> self._shift] = np.arange(1, len(self.keys) + 1, dtype=np.int32)
        return np.maximum.accumulate(starts, out=starts)

    def _rows(self, keys: np.ndarray) -> np.ndarray:
        """Return each key's row number, counted from 1, or 0 for an unknown key."""
        wanted = keys.ravel()
        if len(wanted) < _WORTH_BUCKETS:
            rows = np.searchsorted(self.keys, wanted)
            found = self._padded_keys[rows]
        else:
            rows, found = self._search_buckets(wanted)
        rows += 1
        rows *= found == wanted
        return rows.reshape(keys.shape)

    def _search_buckets(self, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return where each wanted key would stand among the keys, and the key that does stand there."""
        # Most keys are first or second in their bucket, which spares a binary search. No index is out of
        # range, and "wrap" is the quickest mode.
        rows = self._bucket_starts.take(wanted >> self._shift, mode="wrap").astype(np.intp)
        found = self._padded_keys.take(rows, mode="wrap")
        if len(further := np.flatnonzero(found < wanted)):
            sought, later = wanted.take(further), rows.take(further) + 1
            beyond = np.flatnonzero(self._padded_keys.take(later) < sought)
            later[beyond] = np.searchsorted(self.keys, sought[beyond])
            rows[further], found[further] = later, self._padded_keys.take(later)
        return rows, found

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        return self._padded_values.take(self._rows(keys), axis=0, mode="wrap")

    def column(self, keys: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return one column of each key's row. `columns` broadcasts against `keys`."""
        flat = self._padded_values.reshape(-1, *self.values.shape[2:])
        return flat.take(self._rows(keys) * self.values.shape[1] + columns, axis=0)

    def arrays(self, name: str, dtype: type) -> dict[str, np.ndarray]:
        # Gaps between keys, byte plane by byte plane, compress to half the size of the keys.
        gaps = np.diff(self.keys, prepend=np.uint32(0)).astype("<u4")
        return {
            f"{name}.gaps": gaps.view(np.uint8).reshape(-1, 4).T,
            f"{name}.values": self.values.astype(dtype).T,
        }

    @classmethod
    def load(cls, artefact: Artefact, name: str, dtype: type, columns: int) -> "HashTable":
        planes = artefact_fields.array(artefact, f"{name}.gaps", np.uint8, 4, None)
        values = artefact_fields.array(artefact, f"{name}.values", dtype, columns, planes.shape[1])
        keys = np.cumsum(planes.T.ravel().view("<u4"), dtype=np.uint64)
        if len(keys) and keys[-1] > _LAST_KEY:
            raise DamagedModel
        return cls(keys.astype(np.uint32), np.ascontiguousarray(values.T))


class Weights:
    """A linear model over hashed features. Weights are kept in single bytes, to keep files small."""

    def __init__(self, table: HashTable, step: float) -> None:
        self.table = table
        self.step = step

    @classmethod
    def rounded(cls, sorted_keys: np.ndarray, weights: np.ndarray, most: int = 500_000) -> "Weights":
        """Round the weights to single bytes, keeping only the `most` heaviest features."""
        step = max(float(np.abs(weights).max(initial=0)) / 127, 1e-6)
        levels = np.rint(weights / step).astype(np.int8)
        kept = levels.any(axis=1)
        if kept.sum() > most:
            sizes = np.square(weights).sum(axis=1)
            kept &= sizes > np.partition(sizes, -most)[-most]
        return cls(HashTable(sorted_keys[kept], levels[kept]), step)

    def total(self, keys: np.ndarray) -> np.ndarray:
        """Return the weights of `keys`, summed over its first axis."""
        return self.table[keys].sum(axis=0, dtype=np.int16) * self.step

    def arrays(self) -> dict[str, np.ndarray]:
        return {**self.table.arrays("weights", np.int8), "weights.step": np.array([self.step])}

    @classmethod
    def load(cls, artefact: Artefact, columns: int) -> "Weights":
        step = artefact_fields.array(artefact, "weights.step", np.float64, 1)
        return cls(HashTable.load(artefact, "weights", np.int8, columns), float(step[0]))
