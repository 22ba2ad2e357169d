"""What to do with numbers, Latin words and spaces, which Chinese training data says little about."""

import numpy as np

from core.models.tagging.batch import Batch, shifted

# Penalties, not bans: a user's labels may cut a number (2008, 08).
_CUT_PENALTY = 8.0
_SPACE_PENALTY = 30.0
_FULL_WIDTH_OFFSET = 0xFEE0


def non_chinese_penalties(batch: Batch) -> np.ndarray:
    """Lattice steps that keep no space, and cut a number, an acronym or a Latin word only as people do."""
    codes = batch.characters.astype(np.int64)
    codes[(codes > 0xFF00) & (codes < 0xFF5F)] -= _FULL_WIDTH_OFFSET
    digit, capital, small = (
        (codes >= ord(first)) & (codes <= ord(last)) for first, last in ("09", "AZ", "az")
    )
    uncut = (digit & shifted(digit, -1)) | (capital & shifted(capital, -1)) | (small & shifted(small, -1))
    # A Latin word gives its initial, or all of itself.
    in_word = small & shifted(small | capital, -1)
    after_initial = in_word & ~shifted(in_word, -1)
    steps = np.zeros((batch.size, batch.length, 2, 2))
    steps[uncut | in_word, 0, 1] -= _CUT_PENALTY
    steps[uncut & ~after_initial, 1, 0] -= _CUT_PENALTY
    steps[(codes == ord(" ")) | (codes == 0xA0) | (codes == 0x3000), :, 1] -= _SPACE_PENALTY
    return steps
