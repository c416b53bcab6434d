import os
import sys

import pytest
from support import SAMPLE, spawn

from nanospec.baselines.java import find_or_install_java, java_version


@pytest.mark.downloads_java
@pytest.mark.skipif(sys.platform != "linux", reason="one platform's download is enough")
def test_java_is_installed_where_none_is_found_and_segments_thai(cache_folder, caplog):
    home = find_or_install_java([])
    assert java_version(home) == 21
    assert home.is_relative_to(cache_folder)
    assert "installing conda-forge's OpenJDK" in caplog.text
    assert [entry.name for entry in cache_folder.iterdir()] == ["openjdk-21"]
    environment = os.environ | {"JAVA_HOME": str(home)}
    ran = spawn(
        "verify", SAMPLE / "th_everyday.yaml", "--subset", "bm25", "--strict", "--format", "json", env=environment
    )
    assert ran.code == 0
    assert [result["status"] for result in ran.json["results"]] == ["match", "match"]
