"""Save the models that test_saved_files.py opens, with what each then did.

With TensorFlow:    python -m tests.keras.saved.record tensorflow keras_3_16
With tutorlib 0.1:  python -m tests.keras.saved.record tutorlib.tf tutorlib_0_1
"""

import importlib
import json
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.keras.saved.models import behaviour, restart_dropout, trained

SEEDS = (0, 1, 2, 3, 4, 5, 6, 8, 9, 10)


def record(tf, archive, folder):
    for seed in SEEDS:
        model, x, y = trained(tf, seed)
        model.save(folder / f"{seed}.keras")
        model.save_weights(folder / f"{seed}.weights.h5")
        (folder / f"{seed}.json").write_text(model.to_json(), encoding="utf-8")
        restart_dropout(model)
        archive.writestr(f"{seed}.expected", json.dumps(behaviour(tf, model, x, y)))
        for path in sorted(folder.glob(f"{seed}.*")):
            archive.write(path, path.name)


if __name__ == "__main__":
    module, name = sys.argv[1:]
    target = Path(__file__).with_name(f"{name}.zip")
    with (
        zipfile.ZipFile(target, "w", zipfile.ZIP_LZMA) as file,
        tempfile.TemporaryDirectory() as at,
    ):
        record(importlib.import_module(module), file, Path(at))
