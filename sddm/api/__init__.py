"""The Python face, and all that the commands call. Importing this module alone costs little."""

from sddm.core.errors import Interrupted, SddmError, as_fault
from sddm.core.options import option, options_spelt
from sddm.core.progress import progress_shown, with_progress
from sddm.models.registry import SCORERS
from sddm.run import STAGES

__all__ = [
    "SCORERS",
    "STAGES",
    "Interrupted",
    "SddmError",
    "as_fault",
    "option",
    "options_spelt",
    "progress_shown",
    "with_progress",
]
