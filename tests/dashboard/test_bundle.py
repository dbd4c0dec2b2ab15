"""Desktop's one file is generated, and committed so that users need no build."""

import json
import re

import pytest
import yaml

from dashboard.world import PLUGIN

BUNDLE = PLUGIN / "desktop" / "plugin.js"


@pytest.mark.browser
def test_the_committed_file_is_built_from_the_present_source(npm, tmp_path):
    npm("run", "build", "--", tmp_path / "plugin.js")
    fresh = (tmp_path / "plugin.js").read_text(encoding="utf-8") == BUNDLE.read_text(encoding="utf-8")
    assert fresh, "stale; run: npm --prefix tests/dashboard run build"


def test_it_keeps_to_what_the_desktop_loader_allows():
    source = BUNDLE.read_text(encoding="utf-8")
    assert set(re.findall(r'^import .*"(.+)";$', source, re.MULTILINE)) == {"@hermes/plugin-sdk", "react"}
    forbidden = r"\beval\b|new Function|\bimport\(|\bdocument\.|\bwindow\.|innerHTML"
    forbidden += r"|(?<!ctx\.)\bset(?:Timeout|Interval)"
    assert re.findall(forbidden, source, re.IGNORECASE) == []


def test_the_dashboard_manifest_matches_the_plugin():
    manifest = json.loads((PLUGIN / "dashboard" / "manifest.json").read_text())
    plugin = yaml.safe_load((PLUGIN / "plugin.yaml").read_text())
    assert (manifest["name"], manifest["version"]) == (plugin["name"], plugin["version"])
