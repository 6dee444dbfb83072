"""`quadrica fit` with seeded random options for groups, ids, text predictors and imputation."""

import numpy as np
from random_scenes import draw_table_text, pick_subset

from quadrica.main import main

OPTIONS = ["--group=subject", "--group=site", "--id=id", "--encode-categories", "--missing=impute", "--full"]
OPTIONS += ["--select=stepwise", "--test-fraction=0.3", "--case=auto", "--shrinkage=auto", "--no-data"]
OPTIONS += ["--rule=naive-bayes", "--exclude-rows=2,3", "--reject-cost=0.2", "--json"]


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--fuzz") // 30))


def test_fitted_scene_is_reported_and_classifies_its_table(seed, tmp_path, capfd):
    random = np.random.default_rng(seed)
    table_path, scene_path = str(tmp_path / "table.tsv"), str(tmp_path / "scene.json")
    (tmp_path / "table.tsv").write_text(draw_table_text(random, header_probability=1))
    options = pick_subset(random, OPTIONS, 0.3)
    status = main(["fit", table_path, "--label=class", "-o", scene_path, *options])
    assert status in (0, 2), options
    if status == 0:
        assert (main(["report", scene_path]), main(["classify", scene_path, table_path])) == (0, 0), options
    else:
        assert "quadrica: " in capfd.readouterr().err
