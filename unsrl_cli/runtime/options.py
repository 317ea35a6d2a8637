"""Options that affect how a model runs, and not its result."""

import re
from dataclasses import dataclass, field
from typing import Any

from unsrl_cli.errors import UnsrlError
from unsrl_cli.runtime.progress import Reporter


@dataclass
class RuntimeOptions:
    jobs: int = 1
    device: str = "auto"
    encoder: str | None = None  # The user's choice; each method has its own default.
    reporter: Reporter = field(default_factory=Reporter)
    encoder_cache: dict[str, Any] = field(default_factory=dict)  # Lets stages share one loaded encoder.

    def __post_init__(self) -> None:
        if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]{1,3})?", str(self.device)):
            raise UnsrlError(f"device {self.device!r} is unknown. Choose auto, cpu, cuda, cuda:N or mps.")
        self.device = str(self.device)  # It may be a torch.device.

    @property
    def uses_gpu(self) -> bool:
        return self.device not in ("auto", "cpu")

    @property
    def worker_count(self) -> int:
        """The number of threads or processes that may run networks. A GPU is driven by one."""
        return 1 if self.uses_gpu else self.jobs
