"""How long a learner's function may run, measured so that the machine is not held against it."""

import time
from functools import cache
from timeit import repeat

# Time spent waiting for a busy processor is not counted by this clock. Pyodide has no
# thread_time, and its process_time is the time of day.
work_clock = getattr(time, "thread_time", time.process_time)
wall_clock = time.perf_counter

WALL_TIME_FACTOR = 10  # A loop that sleeps does no work, so it gets this many times its limit.
SAMPLE_LOOP = "for number in range(20_000): number * number"
SAMPLE_SECONDS = 0.0004  # what that loop takes in an ordinary kernel
MOST_SLOWNESS = 6


@cache
def slowness() -> float:
    """How many times slower this kernel is than an ordinary one."""
    least_disturbed = min(repeat(SAMPLE_LOOP, number=1, repeat=3))
    return min(max(least_disturbed / SAMPLE_SECONDS, 1), MOST_SLOWNESS)


class TimeLimit:
    """Seconds of work, which are spent between `start` and `stop`."""

    def __init__(self, seconds: float) -> None:
        self.work_left = seconds * slowness()
        self.wall_left = self.work_left * WALL_TIME_FACTOR
        self.running = False

    def start(self) -> None:
        self.work_read = work_clock()
        self.wall_read = wall_clock()
        self.running = True

    def stop(self) -> None:
        if self.running:
            self.work_left -= work_clock() - self.work_read
            self.wall_left -= wall_clock() - self.wall_read
            self.running = False

    def is_spent(self) -> bool:
        left = min(self.work_left, self.wall_left)
        # The work clock is slow to read, so it is left alone until the time could be up.
        if self.running and wall_clock() - self.wall_read >= left:
            self.stop()
            self.start()
        return self.work_left <= 0 or self.wall_left <= 0
