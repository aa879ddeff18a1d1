from fractions import Fraction

import pytest

from numeric.berry.search import BERRY, Grid, Lattice, RandomBeta, read_spec, sweep
from numeric.errors import InputError

GRID = 'domain = "grid"\nmeans = ["1/2", 0.1]\nobservations = [2, 1e-9]\nhorizons = ["1..3", 9]\n'


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "spec.toml").write_bytes(text.encode(encoding))
    return read_spec(path)


def test_numbers_are_exact(tmp_path):
    grid = read(tmp_path, GRID)
    assert grid.means == (Fraction(1, 10), Fraction(1, 2))
    assert grid.observations == (Fraction(1, 10**9), 2)
    assert grid.horizons == (1, 2, 3, 9)


def test_files_as_people_save_them(tmp_path):
    clean = read(tmp_path, GRID)
    assert read(tmp_path, GRID.replace("\n", "\r\n\r\n"), "utf-8-sig") == clean
    assert read(tmp_path, GRID.replace('"grid"', '"Grid"').replace("0.1", '"1/10", 0.10')) == clean
    assert read(tmp_path, f'format = "banditproof-spec"\nversion = 1\n{GRID}') == clean
    assert read(tmp_path, 'domain = "lattice"\nsize = 9') == Lattice(9)
    random = read(tmp_path, 'domain = "random-beta"\ncases = 1e7\nhorizons = 4')
    assert random == RandomBeta(cases=10**7, horizons=[4])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("horizons", "horizon", "did you mean 'horizons'"),
        ("means", "Means", "did you mean 'means'"),
        ("domain", "doman", "'domain' must be one of"),
        ("observations = [2, 1e-9]", "", "observations: this key is missing"),
        ("0.1", "1", "strictly between 0 and 1"),
        ("0.1", "nan", "means: .*finite"),
        ("0.1", "true", "means: .*must be exact"),
        ("1e-9", "0", "must be positive"),
        ("1e-9", "1e999999999", "exponent beyond"),
        ('"1..3"', "0", "horizons: it must be at least 1"),
        ('"1..3"', "2.5", "horizons: it must be a whole number"),
        ('"1..3"', '"5..3"', "horizons: the range 5..3 is empty"),
        ('"1..3"', "5000", "horizons: it must be at most 200"),
        ('["1/2", 0.1]', "[]", "at least one value"),
        ('"1/2"', "1/2", "not valid TOML.*line 2"),
        ("domain", "version = 2\ndomain", "version 1"),
    ],
)
def test_a_faulty_spec_names_its_fault(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"spec.toml.*{cause}"):
        read(tmp_path, GRID.replace(old, new))


def test_a_float_is_not_taken_for_a_fraction():
    with pytest.raises(InputError, match="must be exact"):
        Grid(means=[0.1], observations=[1], horizons=[1])


def test_a_grid_includes_equal_means_and_reaches_its_digits():
    result = sweep(BERRY, Grid(means="1/2", observations=[2, 4], horizons=[1, 50]), workers=1)
    assert result.counts_at == {1: (3, 3, 0, 0), 50: (3, 2, 0, 0)}
    reference = Fraction("0.068976940711184990124031105953667045655067339210183")
    assert abs(result.tightest.margin.midpoint - reference) < Fraction(1, 10**50)
    assert result.tightest.margin.radius < Fraction(1, 10**50)


def test_what_cannot_fit_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr("numeric.errors.available_memory", lambda: 10**9)
    with pytest.raises(InputError, match=r"on 2 workers, needs about .* GB"):
        sweep(BERRY, Lattice(1500), workers=2, checkpoint=tmp_path / "checkpoint.sqlite")
    assert not [*tmp_path.iterdir()]
