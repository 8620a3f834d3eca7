import numpy as np
import pytest

from edge_sign.bundle import Bundle
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign.hand.tracker import Tracker
from edge_sign.runner import Runner
from edge_sign.sign.network import SignNetwork, open_network


@pytest.fixture
def tracker():
    return Tracker(open_network(Runner.of(Bundle.open("asl"))), PalmDetector(), presence_threshold=0.5)


def test_a_moving_hand_costs_one_pass_a_frame_and_no_detection(tracker, drawn, spy):
    start = tracker.follow(drawn("L"))
    passes, detections = spy(SignNetwork, "__call__"), spy(PalmDetector, "find")
    for shift in range(5, 105, 5):
        sighting = tracker.follow(np.roll(drawn("L"), shift, axis=1))
    assert (len(passes), len(detections)) == (20, 0)
    assert (sighting.look.landmarks - start.look.landmarks)[:, :2].mean(axis=0) == pytest.approx(
        (100, 0), abs=5
    )


def test_a_hand_is_lost_and_found_again_at_once(tracker, drawn, empty_room):
    before = tracker.follow(drawn("L"))
    assert tracker.follow(empty_room) is None
    assert tracker.follow(np.roll(drawn("L"), 180, axis=1)).look.crop.x == pytest.approx(
        before.look.crop.x + 180, abs=20
    )
    assert tracker.follow(np.roll(drawn("L"), -180, axis=1)).look.crop.x == pytest.approx(
        before.look.crop.x - 180, abs=20
    )


def test_the_coarse_search_finds_a_near_hand_where_the_full_one_does(drawn):
    palms, frame = PalmDetector(), np.roll(drawn("B"), 150, axis=1)
    full, coarse = (next(palms.find(frame, Crop.whole(frame), each)) for each in (False, True))
    assert coarse.corners() == pytest.approx(full.corners(), abs=0.2 * full.side)
    assert coarse != full


def test_the_crop_does_not_shrink_or_wander_on_a_still_hand(tracker, drawn):
    first, *_, last = (tracker.follow(drawn("D")).look for _ in range(100))
    assert last.crop.corners() == pytest.approx(first.next_crop.corners(), abs=0.05 * first.crop.side)


def test_a_new_sign_is_not_mixed_with_the_frame_before(tracker, drawn):
    *_, held = (tracker.follow(drawn("B")) for _ in range(20))
    assert [look.mirrored for look in held.looks] in ([True, False] * 3, [False, True] * 3)
    before, now = tracker.follow(drawn("V")).looks
    assert before.crop == now.crop
    assert before.mirrored != now.mirrored
