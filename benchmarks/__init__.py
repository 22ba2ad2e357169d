"""Speed, memory and full-corpus accuracy. Run each as `python -m benchmarks.NAME`."""

import os

# As the program's own entry point does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
