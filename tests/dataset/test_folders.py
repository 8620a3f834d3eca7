import pytest

from edge_sign import EdgeSignError
from edge_sign.dataset import clips
from edge_sign.dataset.opening import open_dataset


def test_class_folders(read):
    names = (
        "A/1.jpg",
        "ب/1.png",
        "A/Thumbs.db",
        "__MACOSX/A/1.jpg",
        "A/._1.jpg",
        "notes.txt",
        "a.json",
        "b.xml",
    )
    assert read(names) == [(None, "A"), (None, "ب")]


def test_signers_and_classes_are_one_however_they_are_spelled(read):
    names = "all/Ada/Å/1.jpg", "all/Ada/Å/2.jpg", "all/ada/B/1.jpg", "all/bo/a\u030a/1.jpg"
    assert read(names) == [("Ada", "B"), ("Ada", "Å"), ("Ada", "Å"), ("bo", "Å")]


@pytest.mark.parametrize("place", ["data/{0}", "asl_train/asl_train/{0}", "{0}/{0}", "test/{0}"])
def test_outer_and_doubled_folders_are_no_signers(read, place):
    assert read([f"{place.format(label)}/1.jpg" for label in "AB"]) == [(None, "A"), (None, "B")]


@pytest.mark.parametrize(
    "place", ["{0}/{1}", "x/{0}/{0}/{1}", "{1}/{0}", "images/{0}_set/{1}", "{0}Images/{1}"]
)
def test_a_ready_made_split(opened, place):
    found = opened(
        [f"{place.format(part, label)}/1.jpg" for part in ("Train", "val", "test") for label in "AB"]
    )
    assert {(each.signer, each.part, each.label) for each in found.examples} == {
        (None, part, label) for part in ("training", "validation", "test") for label in "AB"
    }


def test_a_part_with_one_signer_keeps_the_name(read):
    assert read(["test/cy/A/1.jpg", "train/ada/A/1.jpg", "train/bo/B/1.jpg"]) == [
        ("cy", "A"),
        ("ada", "A"),
        ("bo", "B"),
    ]


def test_kaggles_test_pictures_are_named_for_their_class(opened):
    train = [f"asl_train/asl_train/{label}/{label}1.jpg" for label in ("A", "del")]
    found = opened([*train, "asl_test/asl_test/del_test.jpg", "asl_test/asl_test/Q_test.jpg"])
    assert [(each.part, each.label) for each in found.examples] == [
        ("test", "del"),
        ("training", "A"),
        ("training", "del"),
    ]
    assert [fault.name for fault in found.faults] == ["asl_test/asl_test/Q_test.jpg"]


def test_pictures_that_are_named_for_their_class(read):
    assert read(["test/A_test.jpg", "test/del_test.jpg"]) == [(None, "A"), (None, "del")]
    assert read(["ada/yes (1).jpg", "bo/10_2.jpg"], layout="names") == [("ada", "yes"), ("bo", "10")]


def test_a_chart_beside_the_classes_and_an_empty_class_are_reported(opened):
    found = opened(["chart.png", "A/1.jpg", "A/2.jpg", "B/1.jpg", "C/", "D/Thumbs.db", "E/notes.txt"])
    assert ([fault.name for fault in found.faults], found.empty_classes) == (["chart.png"], ["C", "D", "E"])


def test_classes_above_signers_must_be_chosen(read):
    names = [f"{label}/{signer}/1.jpg" for label in "AB" for signer in ("ada", "bo")]
    with pytest.raises(EdgeSignError, match="--layout class/signer"):
        read(names)
    assert read(names, layout="class/signer")[1] == ("bo", "A")
    assert read(names, layout="folders")[1] == ("A", "bo")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["notes.txt"], "no pictures"),
        (["1.jpg"], "Arrange"),
        (["Letter_A/ada/1.jpg", "Letter_B/ada/1.jpg"], "--layout class/signer"),
        (["ada/A.jpg", "ada/B.jpg", "bo/A.jpg"], "--layout names"),
        (["ada/yes.mp4", "ada/no.mp4", "bo/yes.mp4", "bo/no.mp4"], "--layout names"),
        (["train/A/1.jpg", "other/A/1.jpg"], "'other' is none"),
        (["A/1.jpg", "x/B/1.jpg"], "mixes layouts"),
        (["train/A/1.jpg", "test/A/1.jpg", "extra/A/1.jpg"], "'extra' is none"),
    ],
)
def test_other_layouts_are_refused(read, names, cause):
    with pytest.raises(EdgeSignError, match=cause):
        read(names)


@pytest.mark.parametrize(
    ("place", "signer"),
    [
        ("{}/clip.mp4", None),
        ("{}_01.mp4", None),
        ("ada/{}/1.mp4", "ada"),
        ("ada/{}.mp4", "ada"),
        ("ada/{}_01.mp4", "ada"),
        ("ada/{}1.mp4", "ada"),
    ],
)
def test_videos_give_five_frames_a_second(opened, save_video, empty_room, tmp_path, place, signer):
    clip = save_video(tmp_path / "clip.mp4", [empty_room] * 10).read_bytes()
    other = place.replace("ada", "bo").format("B")
    found = opened({place.format("A"): clip, other: clip, place.format("C"): clip[:99]})
    first = found.examples[:5]
    assert {(each.signer, each.label, each.origin) for each in first} == {(signer, "A", place.format("A"))}
    assert len({each.name for each in found.examples}) == 10
    assert [fault.name for fault in found.faults] == [place.format("C")]


def test_a_long_video_is_left_out(save_video, empty_room, tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "LONGEST_SECONDS", 1)
    for name, frames in (("A", 5), ("B", 15)):
        save_video(tmp_path / f"{name}.mp4", [empty_room] * frames)
    with open_dataset(tmp_path) as found:
        assert ({each.label for each in found.examples}, found.faults[0].name) == ({"A"}, "B.mp4")
