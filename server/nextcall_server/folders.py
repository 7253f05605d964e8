"""Where Nextcall keeps a user's files."""

from platformdirs import PlatformDirs

USER_FOLDERS = PlatformDirs("nextcall", appauthor=False)
