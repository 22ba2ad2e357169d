import os
import subprocess
import sys
from pathlib import Path

PREDICT_AND_COUNT_THREADS = """
import main, threadpoolctl
main.main()
print(max(each["num_threads"] for each in threadpoolctl.threadpool_info()))
"""


def test_numpy_gets_no_threads_to_spin_beside_the_window():
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    command = [sys.executable, "-c", PREDICT_AND_COUNT_THREADS, "predict", "北京大学"]
    output = subprocess.check_output(command, cwd=Path(__file__).parent.parent, env=environment)
    assert output.split()[-1] == b"1"
