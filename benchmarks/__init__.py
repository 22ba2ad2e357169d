"""Speed, memory and full-corpus accuracy. Run each as `python -m benchmarks.NAME`."""
