from pathlib import Path

import pytest
from edge_sign_train.splits import split
from hypothesis import given
from hypothesis import strategies as st

from edge_sign import EdgeSignError
from edge_sign.dataset.example import Example
from edge_sign.dataset.sampling import thin


def examples(classes_of, each=2):
    return [
        Example(Path(f"{signer}/{label}/{n}"), str(n), label, signer)
        for signer, classes in classes_of.items()
        for label in classes
        for n in range(each)
    ]


@given(st.dictionaries(st.sampled_from("cdefghijklmn"), st.sets(st.sampled_from("ABCD"))), st.integers(0, 99))
def test_no_signer_is_on_both_sides_and_every_class_is_trained(others, seed):
    everything = examples({"a": "AB", "b": "AB", **others})
    parts = split(everything, seed=seed)
    assert parts.signers
    assert {example.signer for example in parts.validation} == set(parts.signers)
    assert not {example.signer for example in parts.training} & set(parts.signers)
    assert {example.label for example in parts.training} == {example.label for example in everything}
    assert len(parts.training) + len(parts.validation) == len(everything)


@given(st.integers(0, 99))
def test_signers_whom_the_teacher_saw_do_not_validate(seed):
    assert split(examples(dict.fromkeys("abc", "AB")), seen={"a", "c"}, seed=seed).signers == ("b",)


def test_without_signers_the_end_of_each_class_is_held_out():
    parts = split(examples({None: "AB"}, each=20))
    assert [example.label + example.name for example in parts.validation] == ["A18", "A19", "B18", "B19"]


@pytest.mark.parametrize(
    ("classes_of", "options", "cause"),
    [
        ({"a": "A", "b": "A"}, {}, "one class"),
        ({"a": "AB", "b": "AB"}, {"signers": ["c"]}, "no signer 'c'"),
        ({"a": "AB", "b": "A"}, {"signers": ["a"]}, "no picture of 'B'"),
        ({"a": "AB", "b": "AB"}, {"signers": ["a"], "seen": {"a"}}, "cannot validate"),
        ({"a": "A", "b": "B"}, {}, "none can be held out"),
    ],
)
def test_impossible_splits_are_refused(classes_of, options, cause):
    with pytest.raises(EdgeSignError, match=cause):
        split(examples(classes_of), **options)


def test_thinning_spans_each_class():
    assert [example.name for example in thin(examples({None: "AB"}, each=9), 3)] == list("048048")
