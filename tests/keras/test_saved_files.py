"""Files that the real Keras wrote, and that tutorlib 0.1 wrote, open with the numbers they had."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.keras.saved.models import assert_alike, behaviour, own_objects, restart_dropout, trained
from tutorlib import tf

pytestmark = pytest.mark.filterwarnings("error:Skipping variable")

FOLDER = Path(__file__).with_name("saved")
OWN = own_objects(tf.keras)


def recorded():
    for path in sorted(FOLDER.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            seeds = [Path(x).stem for x in archive.namelist() if x.endswith(".expected")]
        yield from (f"{path.stem}/{seed}" for seed in seeds)


@pytest.fixture(params=list(recorded()))
def case(request, tmp_path):
    """The files' name without its ending, the same model made here, and what to expect."""
    writer, seed = request.param.split("/")
    with zipfile.ZipFile(FOLDER / f"{writer}.zip") as archive:
        archive.extractall(tmp_path, [x for x in archive.namelist() if x.startswith(f"{seed}.")])
    expected = json.loads((tmp_path / f"{seed}.expected").read_bytes())
    return tmp_path / seed, *trained(tf, int(seed)), expected


def test_a_recorded_model_loads_in_each_of_its_forms(case):
    stem, model, x, y, expected = case
    assert_alike(behaviour(tf, tf.keras.models.load_model(f"{stem}.keras", OWN), x, y), expected)

    for variable in (*model.weights, *model.optimizer.variables):
        variable.assign(variable * 0 + 7)
    model.load_weights(f"{stem}.weights.h5")
    restart_dropout(model)
    assert_alike(behaviour(tf, model, x, y), expected)

    blank = tf.keras.models.model_from_json(Path(f"{stem}.json").read_text("utf-8"), OWN)
    assert np.shape(tf.nest.flatten(blank(x))) == np.shape(expected["before"])
    assert list(map(type, blank.layers)) == list(map(type, model.layers))


@pytest.mark.parametrize("seed", range(100, 112))
def test_a_generated_model_comes_back_as_it_was(seed, tmp_path):
    model, x, y = trained(tf, seed)
    model.save(tmp_path / "model.keras")
    again = tf.keras.models.load_model(tmp_path / "model.keras", OWN)
    np.testing.assert_equal(again.get_weights(), model.get_weights())
    np.testing.assert_equal(again.predict_on_batch(x), model.predict_on_batch(x))
    restart_dropout(model)
    assert behaviour(tf, again, x, y) == behaviour(tf, model, x, y)
