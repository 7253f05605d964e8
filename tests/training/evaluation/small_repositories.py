"""Repositories of a few lines, on the shipped JDK table."""

from nextcall_training.evaluation.folders import open_folder
from server.lsp_session import write_files

BELL = "class Bell { int volume; void toll() {} void mute() {} void ring() {} boolean isLoud() { return true; } }"
TOWER = """
import java.util.*;
class Tower {
    void noon(Bell bell) { bell.ring(); bell.mute(); }
    void dusk(Bell bell) { bell.ring(); bell.mute(); }
    void dawn(Bell bell, Ladder ladder) {
        List<Bell> bells = new ArrayList<>();
        bells.forEach(Bell::ring);
        if (bell.isLoud()) ladder.climb();
        noon(bell);
        bell.volume = 3;
    }
}
"""
BELFRY = {"Bell.java": BELL, "Tower.java": TOWER}


def repository_of(folder, files, libraries=()):
    write_files(folder, files)
    return open_folder(folder, libraries)
