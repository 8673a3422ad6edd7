import pytest

from adjudicator.net import secrets
from adjudicator.settings import file

resource = pytest.importorskip("resource")


def without_room(write):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        with pytest.raises(OSError) as failure:
            write()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    return failure.value


def test_a_full_disk_leaves_the_settings_as_they_were(tmp_path):
    file.write(tmp_path, hosts=["Marshal"])
    failure = without_room(lambda: file.write(tmp_path, hosts=["Tam"]))
    assert failure.filename.endswith(file.FILE_NAME)
    assert file.read(tmp_path).reading.hosts == ("Marshal",)
    assert [path.name for path in tmp_path.iterdir()] == [file.FILE_NAME]


def test_a_full_disk_leaves_the_secrets_as_they_were(league):
    secrets.store(league, {"rcon_password": "old"})
    without_room(lambda: secrets.store(league, {"rcon_password": "new"}))
    assert secrets.read(league)["rcon_password"] == "old"


def test_linked_settings_stay_linked_and_private(tmp_path):
    (kept := tmp_path / "kept.toml").touch(mode=0o600)
    (tmp_path / file.FILE_NAME).symlink_to(kept)
    file.write(tmp_path, hosts=["Marshal"])
    assert "Marshal" in kept.read_text()
    assert kept.stat().st_mode & 0o077 == 0


def test_shared_settings_stay_shared(tmp_path):
    (path := tmp_path / file.FILE_NAME).touch()
    path.chmod(0o666)
    file.write(tmp_path, hosts=["Marshal"])
    assert path.stat().st_mode & 0o777 == 0o666
