"""What a face that stays open needs beside a model's methods: previews, plots and templates."""

from sddm.api.model import Model
from sddm.api.tables import Tell
from sddm.core.errors import SddmError
from sddm.lexicon.forms import choose_forms
from sddm.lexicon.roles import ROLES
from sddm.lexicon.words import NOUN, VERB, bare, is_noun, is_verb
from sddm.models.load import load
from sddm.report.check import CheckView
from sddm.report.courses import word_panels
from sddm.report.maps import labels
from sddm.report.templates import environment
from sddm.scoring.marking import marked
from sddm.sheets.files import HeldFile
from sddm.store.examples import StoredExamples
from sddm.store.folder import for_others
from sddm.study.preview import Column, Preview, Use, preview

__all__ = [
    "ROLES",
    "CheckView",
    "Column",
    "HeldFile",
    "KeptModel",
    "Preview",
    "Use",
    "bare",
    "environment",
    "is_noun",
    "is_verb",
    "labels",
    "marked",
    "preview",
    "word_panels",
]


class KeptModel:
    """A model that is asked for days, and so is opened again when a run has replaced it."""

    def __init__(self, location: str, name: str) -> None:
        self.name, self.location = name, for_others(location)
        self._model = load(self.location)

    @property
    def title(self) -> str:
        return self._model.manifest.title(self.name)

    def current(self, tell: Tell) -> Model:
        try:
            if tensor := self._model.tensor:
                tensor.store.folder.check_unchanged()
        except SddmError:
            self._model = load(self.location)
        return Model(self._model, tell, self.location)

    def form_of(self, word: str) -> str | None:
        """A noun or a verb that it can score as it is, though its corpus may lack it."""
        forms = (choose_forms([word], kind, self._model.known)[word].word for kind in (NOUN, VERB))
        return next(filter(None, forms), None)

    @property
    def has_examples(self) -> bool:
        try:
            return bool((tensor := self._model.tensor) and StoredExamples(tensor.store.folder))
        except SddmError:
            return False
