import pytest

from edge_sign import EdgeSignError
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.recipe import Recipe
from edge_sign_train.recipe_files import BUILT_IN, read_recipe


@pytest.mark.parametrize("name", [path.stem for path in BUILT_IN.glob("*.toml")])
def test_built_in_recipes_load_and_give_way_to_options(name):
    assert read_recipe(name).backbone in BACKBONES
    assert read_recipe(name, folds=1).folds is None
    recipe = read_recipe(name, backbone="resnet50", steps=5)
    assert (recipe.backbone, recipe.steps_for(32_000, 32), recipe.per_class) == ("resnet50", 5, 1250)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_paths_are_relative_to_the_recipe(tmp_path, encoding):
    text = "from = 'asl'\r\nNon-Signs = 'غير\\x'\r\nrate = 1\r\nvalidate_on = ['ada']\r\n"
    (tmp_path / "r.toml").write_bytes(text.encode(encoding))
    assert read_recipe(tmp_path / "r.toml") == Recipe(
        adapt="asl", non_signs=(tmp_path / "غير" / "x",), rate=1, validate_on=("ada",)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learning_rate = 0.1", "Did you mean rate"),
        ("steps = '10'", "steps is '10'"),
        ("steps = true", "steps is True"),
        ("steps = 0", "steps is 0"),
        ("rate = nan", "rate is nan"),
        ("split = 'fair'", "no split 'fair'"),
        ("backbone = resnet50", "not TOML"),
        ("steps = 1\nepochs = 1", "not both"),
        ("seed = " + "[" * 5000, "not TOML"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(EdgeSignError, match=cause):
        read_recipe(tmp_path / "r.toml")
