"""The work that a call gives a GPU, as the stand-in CUDA driver counts it. Counts, never times."""

from dataclasses import dataclass

from support import standin

MULTIPROCESSORS = 132
"""Those of an H100."""


@dataclass(frozen=True)
class Launch:
    kernel: str
    groups: int
    warp_steps: int
    longest_thread: int
    atomics: int
    hottest_atomics: int


@dataclass(frozen=True)
class Work:
    pixels: int
    launches: list[Launch]
    waits: int
    bytes_to_host: int

    @property
    def steps(self):
        """For each pixel, with each warp charged its slowest thread."""
        return sum(launch.warp_steps for launch in self.launches) / self.pixels

    @property
    def longest_thread(self):
        return max(launch.longest_thread for launch in self.launches)

    @property
    def hottest_atomics(self):
        """For each pixel: those on each launch's busiest address, which must take turns."""
        return sum(launch.hottest_atomics for launch in self.launches) / self.pixels

    @property
    def fewest_groups(self):
        """Of the launches that do more than a step for each pixel."""
        heavy = [launch for launch in self.launches if launch.warp_steps > self.pixels]
        return min((launch.groups for launch in heavy), default=0)

    def __str__(self):
        return (
            f"{self.steps:.0f} steps a pixel, {len(self.launches)} launches, {self.waits} waits, "
            f"fewest groups {self.fewest_groups}, longest thread {self.longest_thread}, "
            f"{self.hottest_atomics:.4f} hottest atomics, {self.bytes_to_host} B to the host"
        )


def work_of(call, pixels):
    """Of a call whose images are on the stand-in's device already."""
    totals = ["synchronisations", "bytes_to_host"]
    before = [standin.count(name) for name in totals]
    with standin.recording() as launches:
        call()
    waits, sent = (standin.count(name) - old for name, old in zip(totals, before, strict=True))
    return Work(pixels, [Launch(**launch) for launch in launches], waits, sent)
