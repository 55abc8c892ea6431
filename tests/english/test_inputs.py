"""The scripts that prepare other people's data for training."""

import gzip
import subprocess
import sys
from collections import Counter

from scripts.train import join_propbank, rating_files


def sentence(name, *forms):
    rows = [f"{n}\t{form}\t_\tX\tX\t_\t0\troot\t0:root\tx" for n, form in enumerate(forms, 1)]
    return "\n".join([f"# sent_id = {name}", "# note = x", f"# text = {' '.join(forms)}", *rows])


def skeleton(length):
    return "\n".join(f"doc 0 {n} [WORD] X (S*) go go.01 (V*)" for n in range(length))


def test_sentences_are_joined_only_where_the_two_sources_agree(tmp_path):
    folder = tmp_path / "data/google/ewt/email/00"
    folder.mkdir(parents=True)
    (folder / "a-b.xml.gold_skel").write_text(f"{skeleton(1)}\n\n{skeleton(3)}\n\n")
    (folder / "split.xml.gold_skel").write_text(f"{skeleton(1)}\n\n{skeleton(1)}\n\n")
    first = sentence("email-a-b-0001", "Go") + "\n1.1\tgo\t_\t_\t_\t_\t_\t_\t_\t_"
    rest = [sentence("email-a-b-0002", "Go", "on"), sentence("email-split-0001", "Go")]
    text = "\n\n".join([first, *rest, sentence("email-absent-0001", "Go")]) + "\n\n"
    for split in join_propbank.SPLITS:
        (tmp_path / f"en_ewt-ud-{split}.conllu").write_text(text)
    tally = Counter()
    list(join_propbank.joined(tmp_path / "en_ewt-ud-dev.conllu", tmp_path, tally))
    assert list(tally.values()) == [1, 1, 2]
    subprocess.run([sys.executable, join_propbank.__file__, *[tmp_path] * 3], check=True)
    assert gzip.decompress((tmp_path / "ewt-test.conllu.gz").read_bytes()).decode() == (
        "# sent_id = email-a-b-0001\n# text = Go\n"
        "1\tGo\t_\tX\tX\t_\t0\troot\t_\tTree=(S*)\tgo.01\t(V*)\n\n"
    )


def test_a_sentences_rating_is_the_mean_of_its_raters(tmp_path):
    (file := tmp_path / "rated.jsonl").write_text(
        '{"sentence": "Well%2C it rained.", "human_results": [7, 6, 6]}\n'
    )
    assert list(rating_files.pretest(file)) == [{"sentence": "Well, it rained.", "rating": 6.333}]
