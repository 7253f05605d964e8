"""Find the Android API in the user's SDK."""

import os
import re
from pathlib import Path

from nextcall_analysis.project.drafts import Warn, locate
from nextcall_analysis.project.files import read_properties
from nextcall_analysis.project.versions import version_key

_USUAL_SDKS = ("Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk")


def find_platform(folder: Path, wanted: str, warn: Warn) -> Path | None:
    """The `android.jar` of an API level such as `34` or `android-34`, or else the newest that is installed."""
    named = [
        read_properties(folder / "local.properties", warn).get("sdk.dir"),
        os.environ.get("ANDROID_HOME"),
        os.environ.get("ANDROID_SDK_ROOT"),
    ]
    sdks = [locate(folder, sdk) for sdk in named if sdk] + [Path.home() / sdk for sdk in _USUAL_SDKS]
    jars = [jar for sdk in sdks for jar in sdk.glob("platforms/android-*/android.jar")]
    if not jars:
        warn(f"No Android SDK platform found for {folder}: set ANDROID_HOME, or sdk.dir in local.properties")
        return None
    level = re.search(r"\d+", wanted)
    exact = [jar for jar in jars if level and re.match(rf"android-{level[0]}\b", jar.parent.name)]
    newest = max(exact or jars, key=lambda jar: version_key(jar.parent.name))
    if level and not exact:
        warn(f"Android platform {level[0]} is not installed, so {newest.parent.name} stands in for it")
    return newest
