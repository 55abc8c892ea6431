"""Putting other nouns into a study's table."""

import pytest

import sddm


def rows(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def test_a_noun_is_replaced_throughout_its_item_and_its_measures_are_emptied():
    table = {
        "item": [1, 1, 1, 2],
        "fit": ["poor", "poor", "good", "poor"],
        "sentence": ["He ate a ferry.", "A ferry was eaten.", "He ate a pear.", "He rang a ferry."],
        "question": ["Was it a ferry?", "", "", ""],
        "cloze": [0.1, 0.2, 0.3, 0.4],
    }
    with pytest.warns(UserWarning, match='left "cloze" empty in the rows that changed'):
        revised = sddm.revise(table, "item", "fit", [(1, "ferry", "oboe")])
    assert rows(revised) == [
        (1, "poor", "He ate an oboe.", "Was it an oboe?", None),
        (1, "poor", "An oboe was eaten.", "", None),
        (1, "good", "He ate a pear.", "", 0.3),
        (2, "poor", "He rang a ferry.", "", 0.4),
    ]


def test_a_trials_number_is_kept():
    table = {"item": [1], "fit": ["poor"], "sentence": ["He ate a ferry."], "trigger": [17]}
    with pytest.warns(UserWarning, match='kept the numbers under "trigger"'):
        revised = sddm.revise(table, "item", "fit", [(1, "ferry", "bun")])
    assert rows(revised) == [(1, "poor", "He ate a bun.", 17)]


def test_an_article_in_the_region_before_is_made_to_suit():
    table = {"item": [1], "fit": ["poor"], "a": ["He ate a"], "b": ["ferry"], "c": ["today."]}
    revised = sddm.revise(table, "item", "fit", [(1, "ferry", "oboe")], sentence_column=list("abc"))
    assert rows(revised) == [(1, "poor", "He ate an", "oboe", "today.")]


def test_a_wide_table_gets_a_row_for_each_version_and_changes_follow_each_other():
    table = {"good": ["bread"], "id": ["x"], "verb": ["cut"], "poor": ["cut"]}
    changes = [("X", "cut", "sky"), ("x", "sky", "fog")]
    revised = sddm.revise(table, "id", ["good", "poor"], changes, wide=True, role="patient")
    assert revised.column_names == ["id", "verb", "condition", "noun"]
    assert rows(revised) == [("x", "cut", "good", "bread"), ("x", "cut", "poor", "fog")]


def test_what_cannot_be_replaced_is_told():
    table = {"item": [1, 1], "fit": ["a", "b"], "sentence": ["A dog bit a dog.", "A dog ran."]}
    with pytest.warns(UserWarning, match='has "dog" twice'):
        revised = sddm.revise(table, "item", "fit", [(1, "dog", "cat")])
    assert revised["sentence"].to_pylist() == ["A dog bit a dog.", "A cat ran."]
    with pytest.raises(sddm.SddmError, match='no stimulus of item 2 has "dog"'):
        sddm.revise(table, "item", "fit", [(2, "dog", "cat")])
