"""The screen Words. All that it shows follows from its address."""

from dataclasses import dataclass
from functools import partial

from flask import request

from sddm.api.showing import ROLES, KeptModel, is_noun, is_verb
from sddm.web.asking import Answer, Call, chosen_model, own_form
from sddm.web.pages import address, render

SKETCHED, MAPPED, VERBS, EXAMPLES = 8, 36, 8, 5
CONTEXT = [role for role in ROLES if role != "time"]


@dataclass
class Side:
    """One model's answers."""

    model: KeptModel
    sketch: Answer
    map: Answer | None = None
    evidence: Answer | None = None


def words() -> str:
    asked = {name: value.strip() for name, value in request.args.items()}
    model, word = chosen_model(), asked.get("word", "")
    other = chosen_model("against") if asked.get("against") else model
    page = partial(render, "words.html", model=model, other=other, asked=asked, word=word)
    if not word:
        return page(sides=[], form=None)
    sides, form = [], None
    for one in dict.fromkeys([model, other]):
        sides.append(Side(one, Call(one, "sketch", form or word, n=SKETCHED).attempt()))
        form = form or (sides[-1].sketch.value and sides[-1].sketch.value.word)
    if not (form := form or own_form(model, word)):
        return page(sides=sides, form=None)

    knowing = next((side for side in sides if side.sketch.value), sides[0])
    seen = knowing.sketch.value.roles if knowing.sketch.value else ()
    named = (one.role for one in seen if one.role in ROLES)
    role = asked.get("role") or next(named, "patient")
    given = {name: asked[name] for name in CONTEXT if asked.get(name) and name != role}
    verb, noun, verbs = form, asked.get("noun"), None
    if not is_verb(form):
        verbs = Call(knowing.model, "verbs", form, role, n=VERBS, given=given).attempt()
        verb, noun = asked.get("verb") or (verbs.value and verbs.value[0][0]), noun or form
    for side in sides if verb else ():
        side.map = Call(side.model, "filler_map", verb, role, n=MAPPED, given=given).attempt()
        noun = noun or (side.map.value and side.map.value.fillers[0].noun)
    for side in sides if verb and noun else ():
        examples = EXAMPLES if side.model.has_examples else None
        call = Call(side.model, "explain", verb, role, noun, given=given, examples=examples)
        side.evidence = call.attempt()
    keyness = (
        Call(model, "sketch", form, n=SKETCHED, against=other).attempt() if sides[1:] else None
    )

    lasting = {"model": model.name, "against": asked.get("against")}
    state = lasting | {"word": form, "role": role} | {name: asked.get(name) for name in CONTEXT}
    state |= {"verb": verb if is_noun(form) else None, "noun": asked.get("noun")}
    return page(
        sides=sides,
        form=form,
        verbs=verbs,
        keyness=keyness,
        state=state,
        verb=verb,
        role=role,
        given=given,
        roles=list(dict.fromkeys([*ROLES, role])),
        context=[name for name in CONTEXT if name != role],
        here=lambda **changes: address("/words", **state | changes),
        look_up=lambda word: address("/words", **lasting, word=word),
    )
