import csv
import io
import json
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from edge_sign import EdgeSignError
from edge_sign.dataset.data import Data
from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.tables import read_table

PICTURES = {"pics/Å1.jpg": "", "pics/b.jpg": ""}
TABLE = "file,label,signer\npics/Å1.jpg,Æ,ada\npics/b.jpg,ب,bo\n"


def voc(*signs, name="old.jpg"):
    box = "<bndbox><xmin>{}</xmin><ymin>10</ymin><xmax>{}</xmax><ymax>50</ymax></bndbox>"
    objects = "".join(f"<object><name>{label}</name>{box.format(*xs)}</object>" for label, *xs in signs)
    size = "<size><width>200</width><height>100</height></size>"
    return f"<annotation><filename>{name}</filename>{size}{objects}</annotation>"


def coco(name, label):
    fields = {
        "images": [{"id": 7, "file_name": name, "width": 200, "height": 100}],
        "categories": [{"id": 0, "name": "signs"}, {"id": 3, "name": label}],
        "annotations": [{"image_id": 7, "category_id": 3, "bbox": [20, 10, 80, 40]}],
    }
    return json.dumps(fields)


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + TABLE.replace(",", ";").replace("\n", ";;\n") + ";;;;\n",
        "My signs,,\n,,\n" + TABLE.replace("file,label,signer", '"File Name", Class ,Participant ID'),
        unicodedata.normalize("NFD", TABLE).replace("pics/", "C:\\Users\\ada\\PICS\\"),
        TABLE.replace("pics/", "").replace(".jpg", "").replace("\n", "\r"),
    ],
)
def test_a_table_as_it_is_saved(read, saved):
    assert read(PICTURES | {"labels.csv": saved}) == [("bo", "ب"), ("ada", "Æ")]


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cs", "Cc", "Z"]), min_size=1), min_size=2, max_size=2
    ),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_table(cells, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("file", "label"), cells])
    assert read_table(text.getvalue().encode(), "t", lambda row: row == ["file", "label"])[1:] == [(2, cells)]


def test_what_a_table_does_not_settle_is_listed(opened):
    table = "file,label,split\na.jpg,A,train\nb.jpg,,\nc.jpg,A,\nc.jpg,B,\n../../etc/e.jpg,B,\n"
    found = opened(dict.fromkeys(("a.jpg", "b.jpg", "c.jpg", "d.jpg"), "") | {"labels.csv": table})
    assert [(each.name, each.part) for each in found.examples] == [("a.jpg", "training")]
    assert sorted(fault.name for fault in found.faults) == ["../../etc/e.jpg", "b.jpg", "c.jpg", "d.jpg"]


def test_a_bare_name_is_looked_for_under_its_label(read):
    table = "#,File_Name,Class\n1,1.jpg,B\n2,1.jpg,A\n"
    assert read({"A/1.jpg": "", "B/1.jpg": "", "l.csv": table}) == [(None, "A"), (None, "B")]


@pytest.mark.parametrize(
    "files",
    [
        {"train/1.jpg": "", "train/1.xml": voc(("no", 20, 100))},
        {
            "JPEGImages/1.jpg": "",
            "Annotations/x.xml": voc(("no", 20, 100), name="1.jpg"),
            "ImageSets/Main/train.txt": "1",
        },
        {"train/1.jpg": "", "train/1.xml": voc(("no", 20, 50), ("NO", 60, 100))},
        {"train/images/1.jpg": "", "train/labels/1.txt": "1 0.3 0.3 0.4 0.4", "data.yaml": "names: [A, no]"},
        {"images/train/1.jpg": "", "labels/train/1.txt": "1 .1 .1 .5 .1 .5 .5", "d.yml": "names:\n  1: no"},
        {"train/1.jpg": "", "train/1.txt": "1 0.3 0.3 0.4 0.4\r\n", "train/classes.txt": "\ufeffA\r\nno\r\n"},
        {"train/1.jpg": "", "train/_annotations.coco.json": coco("1.jpg", "no")},
        {"train2017/1.jpg": "", "annotations/instances_train2017.json": coco("1.jpg", "no")},
    ],
)
def test_boxes(opened, files):
    (example,) = opened(files).examples
    assert (example.label, example.part, example.cut) == ("no", "training", False)
    assert example.box == pytest.approx((0.1, 0.1, 0.5, 0.5))


def test_each_sign_in_a_picture_is_cut_out(tmp_path):
    pixels = np.zeros((100, 200, 3), np.uint8)
    pixels[:, 100:] = 255
    Image.fromarray(pixels).save(tmp_path / "1.png")
    (tmp_path / "1.xml").write_text(voc(("A", 20, 60), ("B", 140, 180)))
    with open_dataset(tmp_path) as found:
        assert [(each.label, each.picture().mean(), each.origin) for each in found.examples] == [
            ("A", 0, "1.png"),
            ("B", 255, "1.png"),
        ]


def test_a_damaged_annotation_costs_only_its_picture(opened):
    found = opened({"1.jpg": "", "1.xml": voc(("A", 1, 9)), "2.jpg": "", "2.xml": "<annotation><obj"})
    assert (len(found.examples), [fault.name for fault in found.faults]) == (1, ["2.jpg"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (PICTURES | {"l.csv": TABLE.replace("ب", "Ø").encode("cp1252")}, "not in UTF-8"),
        (PICTURES | {"l.csv": TABLE.replace("Æ", "Æ,Ø")}, "line 2"),
        ({"ada/1.jpg": "", "bo/2.jpg": "", "l.csv": "fil,bokstav\nada/1.jpg,A"}, "l.csv lists pictures"),
        ({"1.jpg": "", "l.csv": "file,label,split\n1.jpg,A,2"}, "the split '2'"),
        (
            {"1.jpg": "", "1.txt": "0 .5 .5 .1 .1", "classes.txt": "dog", "d.yaml": "names: [A]"},
            "differently",
        ),
        (
            {"A/1.jpg": "", "A/1.xml": voc(("hand", 1, 9)), "B/1.jpg": "", "B/1.xml": voc(("hand", 1, 9))},
            "one class",
        ),
        ({"1.jpg": "", "l.csv": "1.jpg,A"}, "headings file and label"),
        ({"x/1.jpg": "", "y/1.jpg": "", "l.csv": "file,label\n1.jpg,A"}, "could be x/1.jpg or y/1.jpg"),
        (
            {"1.jpg": "", "1.xml": voc(("A", 1, 9)), "c.json": coco("1.jpg", "B")},
            "--layout voc or --layout coco",
        ),
        (
            {"A/1.jpg": "", "A/2.jpg": "", "B/3.jpg": "", "l.csv": "file,label\n1,A\n2,B\n3,B"},
            "--layout folders",
        ),
        ({"1.jpg": "", "1.txt": "0 0.5 0.5 0.1 0.1"}, "data.yaml"),
        ({"1.jpg": "", "1.txt": "2 0.5 0.5 0.1 0.1", "classes.txt": "A"}, "class 2"),
        ({"1.jpg": "", "c.json": coco("1.jpg", "B")[:-9]}, "not sound COCO"),
        ({"1.jpg": "", "_classes.csv": "filename, A, B\n1.jpg, 1"}, "line 2"),
    ],
)
def test_doubts_are_named(read, files, cause):
    with pytest.raises(EdgeSignError, match=cause):
        read(files)


def test_real_downloads(data):
    with pytest.raises(EdgeSignError, match="two datasets"), open_dataset(data / "layouts.zip"):
        pass
    both = Data([data / "layouts.zip" / "roboflow-csv", data / "layouts.zip" / "kaggle-asl"])
    with open_dataset(both) as found:
        assert (len(found.examples), found.layouts, found.faults) == (131, ["roboflow", "folders"], [])
        assert all(each.path.name.startswith(each.label) for each in found.examples)
        assert len({each.origin for each in found.examples if each.part == "training"}) == 69 / 3
    with open_dataset(data / "nsl-voc.zip") as found:
        assert [each.label for each in found.examples] == [each.name.split("_")[0] for each in found.examples]
        assert len(found.examples) == 405
