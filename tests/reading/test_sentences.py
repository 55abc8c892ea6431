"""Sentences of the kinds that psycholinguists write, and the events that they tell of."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sddm.reading.sentences import Argument, read_sentences

CUT = "cut agent=chef instrument=knife patient=bread"
GIVE = "give agent=teacher patient=book recipient=student"
ATTACK = "attack agent=senator patient=reporter"
ADMIT = "admit agent=reporter patient=error"
EVENTS = {
    "The chef cut the bread with a knife.": [CUT],
    "The bread was cut with a knife by the chef.": [CUT],
    "The bread was cut by the chef with a knife.": [CUT],
    "It was the chef who cut the bread with a knife.": [CUT],
    "It was the bread that the chef cut with a knife.": [CUT],
    "It was with a knife that the chef cut the bread.": [CUT],
    "The knife with which the chef cut the bread was sharp.": [CUT],
    "Which knife did the chef cut the bread with?": [CUT],
    "Did the chef cut the bread with a knife": [CUT],
    "THE CHEF CUT THE BREAD WITH A KNIFE": [CUT],
    "The Chef Cut The Bread With A Knife": [CUT],
    "the chef cut the bread with a knife": [CUT],
    "12. The chef | cut / the <b>BREAD</b> |with_a_knife. |": [CUT],
    "The/chef/cut/the/bread/with/a/\nknife...": [CUT],
    "The chef used a knife to cut the bread.": ["use agent=chef patient=knife", CUT],
    "The meal cooked the chef.": ["cook agent=meal patient=chef"],
    "The chef was cooked by the meal.": ["cook agent=meal patient=chef"],
    "What the chef cooked was the meal.": ["cook agent=chef patient=meal"],
    "Which cake did the boy eat?": ["eat agent=boy patient=cake"],
    "Who ate the cake?": ["eat patient=cake"],
    "The teacher gave the student a book.": [GIVE],
    "The teacher gave a book to the student.": [GIVE],
    "The student was given a book by the teacher.": [GIVE],
    "A book was given to the student by the teacher.": [GIVE],
    "The book that the teacher gave the student was long.": [GIVE],
    "The reporter who the senator attacked admitted the error.": [ATTACK, ADMIT],
    "The reporter the senator attacked admitted the error.": [ATTACK, ADMIT],
    "The reporter attacked by the senator admitted the error.": [ATTACK, ADMIT],
    "The senator who attacked the reporter was angry.": [ATTACK],
    "The woman helped by the doctor was old.": ["help agent=doctor patient=woman"],
    "The horse raced past the barn fell.": [
        "race location=barn patient=horse",
        "fall patient=horse",
    ],
    "The florist sent the flowers was pleased.": ["send patient=flower recipient=florist"],
    "While the man hunted the deer ran.": ["hunt agent=man", "run agent=deer"],
    "The cake that the boy tried to eat was stale.": [
        "try agent=boy",
        "eat agent=boy patient=cake",
    ],
    "The chef washed and peeled the apples and the pears.": [
        "wash agent=chef patient=apple patient=pear",
        "peel agent=chef patient=apple patient=pear",
    ],
    "The boy sang and ate the cake.": ["sing agent=boy", "eat agent=boy patient=cake"],
    "The dog barked. the cat scratched him": ["bark agent=dog", "scratch agent=cat patient=he"],
    "The girl ate the soup with her friend.": ["eat agent=girl patient=soup"],
    "Two of the boys ate soup in the kitchen on Monday.": [
        "eat agent=boy location=kitchen patient=soup time=monday"
    ],
    "The ice melted during the party.": ["melt patient=ice time=party"],
    "The boy was frightened by the dog.": ["frighten agent=dog patient=boy"],
    "The barista texted the boy.": ["text agent=barista patient=boy"],
    "The cake is easy to eat.": ["eat patient=cake"],
    "The pilot didn't fly the plane to Paris, did he?": ["fly agent=pilot patient=plane"],
    "The dog bit the man that fed the cat that ran.": [
        "bite agent=dog patient=man",
        "feed agent=man patient=cat",
        "run agent=cat",
    ],
    "The owner forgot which customer the waitress had served.": [
        "forget agent=owner",
        "serve agent=waitress patient=customer",
    ],
    "Clerks stamp forms": ["stamp agent=clerk patient=form"],
}


def events(reading):
    return [
        " ".join([c.lemma, *sorted(f"{a.role}={a.lemma}" for a in c.arguments if a.role)])
        for c in reading.clauses
    ]


@pytest.mark.parametrize("sentence", EVENTS)
def test_events(sentence):
    (reading,) = read_sentences([sentence])
    assert (events(reading), reading.reason) == (EVENTS[sentence], None)
    for clause in reading.clauses:
        for word in (clause, *clause.arguments):
            assert reading.tokens[word.place] == word.form


@pytest.mark.parametrize("noun", ["poem", "cloud", "theory"])
def test_an_unlikely_tool_is_kept_in_a_long_sentence(noun):
    opening = "When we finally arrived at the house after a long drive, I saw that"
    (reading,) = read_sentences([f"{opening} the chef cut the bread with the {noun}, and I left."])
    assert f"cut agent=chef instrument={noun} patient=bread" in events(reading)


def test_what_is_said_of_an_argument():
    (reading,) = read_sentences(["Hi. Mary picked him up with the old fire engines."])
    (clause,) = reading.clauses
    assert (clause.form, clause.lemma, clause.particle, clause.place) == ("picked", "pick", "up", 3)
    assert clause.arguments[:2] == (
        Argument("ARG0", None, "agent", "Mary", "mary", 2, "Mary", None, "name"),
        Argument("ARG1", None, "patient", "him", "he", 4, "him", None, "pronoun"),
    )
    tool = clause.arguments[2]
    assert (tool.preposition, tool.role, tool.compound) == ("with", "instrument", "fire engine")
    assert tool.text == "with the old fire engines"


@pytest.mark.parametrize("text", ["john kissed mary", "JOHN KISSED MARY", "John kissed Mary."])
def test_names_in_any_case(text):
    (reading,) = read_sentences([text])
    assert [a.kind for a in reading.clauses[0].arguments] == ["name", "name"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("The chef is a good cook.", 'the only verb is "be"'),
        ("The kitchen table", "no verb was found"),
        ("Run!", 'no noun was found as an argument of "Run"'),
        *((empty, "there is no sentence") for empty in ("", " | ", "12", None, float("nan"))),
        ("so " * 1001, "over 1,000 tokens"),
        ("We ate. " * 3000, "over 20,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_no_event_has_a_reason(text, reason):
    before, reading, after = read_sentences(["We ate soup.", text, "We ate soup"])
    assert reading.clauses == () and reason in reading.reason
    assert events(before) == events(after) == ["eat agent=we patient=soup"]


def test_a_reading_depends_on_its_sentence_alone():
    shuffled = random.Random(0).sample(list(EVENTS), len(EVENTS))
    assert read_sentences(shuffled) == [read_sentences([text])[0] for text in shuffled]


WORDS = [
    *re.findall(r"\w+", "the chef who that was cut by with and to it what gave"),
    *",.-'|/\né3A\ud83d",
]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), max_size=12))
def test_any_text_gives_clauses_or_a_reason(texts):
    readings = read_sentences(texts)
    assert len(readings) == len(texts)
    assert all(bool(reading.clauses) != bool(reading.reason) for reading in readings)
