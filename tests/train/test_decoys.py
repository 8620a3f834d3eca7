import numpy as np

from edge_sign.bundle import Bundle
from edge_sign_train.decoys import find_decoys
from edge_sign_train.network import load_network


def test_the_search_ends_on_what_looks_like_a_hand_and_only_there(drawn, empty_room):
    lure = drawn("V")
    decoys = find_decoys(load_network(Bundle.open("asl")), [lure, empty_room], np.random.default_rng(0))
    assert len(decoys) > 100
    assert set(decoys[:, 0]) == {0}
    assert np.median(abs(decoys[:, 1] - 320)) < 40
