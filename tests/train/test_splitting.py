from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_sign import EdgeSignError
from edge_sign.dataset.example import Example
from edge_sign.dataset.likeness import Survey
from edge_sign.dataset.sampling import thin
from edge_sign.dataset.split import Split, signers_of
from edge_sign_train.material import odds_of
from edge_sign_train.recipe import Recipe
from edge_sign_train.splitting import splits

SEEDS = st.integers(0, 99)


def examples(classes_of, each=2):
    return [
        Example(Path(__file__), f"{signer}/{label}/{n}", label, signer)
        for signer, classes in classes_of.items()
        for label in classes
        for n in range(each)
    ]


def surveyed(everything, clusters=None):
    apart = np.arange(len(everything))
    return Survey(everything, apart, apart if clusters is None else np.array(clusters), [])


def split(everything, seen=frozenset(), **recipe):
    return splits(surveyed(everything), Recipe(**recipe), seen)


def names(*parts):
    return sorted(example.name for part in parts for example in part)


@given(st.dictionaries(st.sampled_from("cdefghijklmn"), st.sets(st.sampled_from("ABCD"))), SEEDS)
def test_no_signer_is_on_both_sides_and_every_class_is_trained(others, seed):
    everything = examples({"a": "AB", "b": "AB", **others})
    (parts,) = split(everything, seed=seed)
    assert signers_of(parts.validation) == set(parts.signers) != set()
    assert not signers_of(parts.training) & set(parts.signers)
    assert {example.label for example in parts.training} == {example.label for example in everything}
    assert names(parts.training, parts.validation) == names(everything)


@given(st.lists(st.integers(1, 30), min_size=4, max_size=12), SEEDS, st.sampled_from([None, 2]))
def test_no_cluster_is_on_two_sides(sizes, seed, patience):
    everything = examples({None: "AB"}, sum(sizes))
    found = surveyed(everything, np.repeat(np.arange(2 * len(sizes)), sizes * 2))
    (parts,) = splits(found, Recipe(seed=seed, patience=patience))
    assert names(*parts.parts.values()) == names(everything)
    assert {example.label for example in parts.scored} == {"A", "B"}
    assert not found.leaks(parts.training + (parts.validation if patience else []), parts.scored)
    assert bool(parts.test) == bool(patience)
    assert splits(found, Recipe(seed=seed, patience=patience)) == [parts]


def test_a_class_that_is_one_burst_still_trains_and_is_known_to_leak():
    found = surveyed(examples({None: "AB"}, 20), [0] * 20 + [1] * 20)
    (parts,) = splits(found, Recipe())
    assert names(found.leaks(parts.training, parts.scored)) == [
        f"None/{label}/{n}" for label in "AB" for n in (18, 19)
    ]


@given(SEEDS, st.sampled_from(["k-fold", "signer", "cluster", "leave-one-signer-out"]))
def test_folds_score_every_picture_once(seed, method):
    everything = examples(dict.fromkeys("abc", "AB"), 6)
    folds = split(everything, split=method, seed=seed, folds=None if "out" in method else 3)
    assert names(*(fold.scored for fold in folds)) == names(everything)
    for fold in folds:
        assert Counter(example.label for example in fold.scored) == {"A": 6, "B": 6}
        assert names(fold.training, fold.scored) == names(everything)
        assert "signer" not in method or len(fold.signers) == 1


def test_the_papers_split():
    everything = examples({None: "A"}, 300) + examples({None: "B"}, 120)
    options = {"split": "random", "balance": "undersample", "per_class": 100}
    (parts,) = split(everything, **options)
    assert [Counter(each.label for each in part) for part in parts.parts.values()] == [
        {"A": count, "B": count} for count in (80, 10, 10)
    ]
    folds = split(everything, folds=5, **options)
    assert [fold.test for fold in folds] == [parts.test] * 5
    assert names(*(fold.validation for fold in folds)) == names(parts.training, parts.validation)
    assert split(everything, seed=1, **options) != [parts]


def test_a_ready_made_split_is_kept_unless_it_leaks():
    parts = ["training"] * 4 + ["validation", "test"]
    everything = [
        replace(each, part=part) for each, part in zip(examples({None: "AB"}, 6), parts * 2, strict=True)
    ]
    leaky = surveyed(everything, [0, 1, 2, 3, 4, 0, 6, 7, 8, 9, 10, 11])
    assert [len(part) for part in split(everything)[0].parts.values()] == [8, 2, 2]
    assert splits(leaky, Recipe())[0].method == "cluster"
    assert splits(leaky, Recipe(split="given")) == split(everything)


def test_a_saved_split_is_for_its_own_pictures(tmp_path):
    everything = examples({None: "AB"}, 20)
    (parts,) = split(everything, split="random")
    parts.write(tmp_path / "split.json", 0)
    assert split(everything, split=str(tmp_path / "split.json"), seed=5) == [parts]
    assert not Split.of_run(
        tmp_path, [replace(each, path=tmp_path / "split.json") for each in everything]
    ).training
    assert len(Split.of_run(tmp_path, [replace(everything[0], name="a copy")]).training) == 1
    with pytest.raises(EdgeSignError, match="other pictures"):
        split(everything[1:], split=str(tmp_path / "split.json"))


@given(SEEDS)
def test_signers_whom_the_teacher_saw_do_not_validate(seed):
    assert split(examples(dict.fromkeys("abc", "AB")), {"A", "c"}, seed=seed)[0].signers == ("b",)


@pytest.mark.parametrize(
    ("classes_of", "options", "cause"),
    [
        ({"a": "AB", "b": "AB"}, {"validate_on": ("c",)}, "no signer 'c'"),
        ({"a": "AB", "b": "A"}, {"validate_on": ("a",)}, "no picture of 'B'"),
        ({"a": "AB", "b": "AB"}, {"validate_on": ("a",), "seen": {"a"}}, "cannot validate"),
        ({"a": "A", "b": "B"}, {"split": "signer"}, "none can be held out"),
        ({"a": "AB", "b": "AB"}, {"folds": 3}, "cannot make 3 folds"),
        ({None: "AB"}, {"split": "leave-one-signer-out"}, "fewer than two signers"),
        ({None: "AB"}, {"split": "given"}, "in no train"),
    ],
)
def test_impossible_splits_are_refused(classes_of, options, cause):
    with pytest.raises(EdgeSignError, match=cause):
        split(examples(classes_of), **options)


def test_weights_draw_every_class_alike_and_discount_bursts():
    everything = examples({None: "A"}, 82) + examples({"a": "B", "b": "B"}, 9)
    found = surveyed(everything, [0] * 81 + list(range(81, 100)))
    odds = odds_of(everything, found, Recipe())
    assert (odds[:81].sum(), odds[81]) == pytest.approx((3 / 8, 1 / 8))
    assert odds_of(everything, found, Recipe(balance="none", burst_discount=0)) == pytest.approx(0.01)


def test_thinning_spans_each_class():
    assert [example.name[-1] for example in thin(examples({None: "AB"}, each=9), 3)] == list("048048")
