"""Each stage's revision. An output is out of date when its stage's is raised, and only then.

Raise one with any change that makes the stage store something else for the same input. Later stages
follow only where that input differs: shards that ingest gives again keep their labels.
"""

REVISIONS = {
    "ingest": 3,
    "repeats": 1,
    # Labelling costs most, so each part has its own. Weights are named by their contents.
    "builtin": 1,
    "builtin, with a corpus's tags": 2,
    "senna": 1,
    "completion": 1,  # the tags, lemmas and trees that a corpus lacks
    "count": 2,
    "weigh": 2,
    "evaluate": 2,
}
