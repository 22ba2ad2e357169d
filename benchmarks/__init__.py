"""Speed, memory and full-corpus accuracy. Run each as `python -m benchmarks.NAME`."""

import os

# NumPy gets one thread, as it does in the program.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
