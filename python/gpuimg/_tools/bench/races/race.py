"""What a race is: the calls that do one job, and the scenes and settings that they meet on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from gpuimg._tools.bench.agreement import Agreement
from gpuimg._tools.bench.races.pictures import Scene

Call: TypeAlias = Callable[..., Any]


class Peer(NamedTuple):
    name: str
    module: str
    takes_stacks: bool = True


PEERS = {
    "opencv": Peer("OpenCV", "cv2", takes_stacks=False),
    "diplib": Peer("DIPlib", "diplib"),
    "cc3d": Peer("cc3d", "cc3d"),
    "edt": Peer("edt", "edt"),
    "numpy": Peer("NumPy", "numpy"),
    "scipy": Peer("SciPy", "scipy.ndimage"),
    "skimage": Peer("scikit-image", "skimage"),
}


class Race:
    """``ours`` gets the images and then the setting, if there are settings. A peer's call, named by
    its key in ``PEERS``, gets its module first. It may raise for an image that it cannot take.

    ``images`` makes the images from a scene's picture; that is not timed. ``does_less`` says how
    a peer's result falls short of ours.
    """

    def __init__(
        self,
        name: str,
        scenes: Sequence[Scene],
        agrees: Agreement,
        ours: Call,
        *,
        settings: Sequence[Any] = (),
        images: Call = lambda picture: (picture,),
        does_less: dict[str, str] | None = None,
        **peers: Call,
    ) -> None:
        self.name, self.scenes, self.agrees, self.ours = name, scenes, agrees, ours
        self.settings, self.images = settings, images
        self.peers = {PEERS[key]: call for key, call in peers.items()}
        self.does_less = {PEERS[key].name: text for key, text in (does_less or {}).items()}
