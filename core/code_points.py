"""Text as an array of numbers."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

CODE_POINT_COUNT = 0x110000


def code_points(text: str) -> "np.ndarray":
    """Return each character's code point, in a read-only array of uint32. A lone surrogate keeps its own."""
    import numpy as np

    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
