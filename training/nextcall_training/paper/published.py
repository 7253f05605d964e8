"""The paper's own figures, in percent. `samples` stands in for the project that it calls android-23."""

from typing import NamedTuple


class Published(NamedTuple):
    calls: int
    top1: int
    top5: int
    top10: int
    top1_two_letters: int


STUDIED = "samples"
BY_PROJECT = {
    "butterknife": Published(47, 30, 45, 60, 89),
    "fresco": Published(751, 20, 59, 80, 61),
    "glide": Published(646, 20, 76, 89, 61),
    "iosched": Published(2700, 32, 70, 85, 56),
    "mpchart": Published(1181, 33, 68, 86, 63),
    "picasso": Published(189, 24, 61, 81, 58),
    STUDIED: Published(8482, 38, 75, 88, 68),
    "slidingmenu": Published(210, 29, 67, 85, 52),
    "uil": Published(178, 33, 80, 87, 60),
    "viewpager": Published(184, 22, 48, 70, 40),
}
# Top-1 on the studied project, by layers and units.
BY_SHAPE = {(1, 512): 35, (2, 512): 38, (3, 512): 38, (2, 1024): 37}
