"""The folder in which each step of training keeps its result, so that none is done twice."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from sddm.core.errors import SddmError


class Checkpoints:
    def __init__(self, folder: Path, settings: str) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        if self.kept("recipe", lambda: settings) != settings:
            raise SddmError(f"{folder} holds checkpoints of other settings; name another folder")

    def has(self, name: str) -> bool:
        return (self.folder / f"{name}.pt").exists()

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        """What `make` gave, now or in an earlier run: tensors and Python's own types."""
        path = self.folder / f"{name}.pt"
        if not path.exists():
            torch.save(make(), path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        return torch.load(path, "cpu", mmap=True)
