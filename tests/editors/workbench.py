"""VS Code, as code-server on the loopback interface, driven through Chromium."""

import contextlib
import json
import re
import shutil
import subprocess
import urllib.parse
import zipfile

from playwright.sync_api import expect, sync_playwright

from editors import shop
from editors.sandbox import MOMENT, PATIENCE, TOOLS, eventually

CODE_SERVER = TOOLS / "code-server"
QUIET_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.accessibilitySupport": "off",
    "editor.minimap.enabled": False,
    "editor.wordBasedSuggestions": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "workbench.enableExperiments": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
OFFLINE_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Workbench:
    def __init__(self, page):
        self.page = page
        self.status = page.locator('[id="nextcall.nextcall.status"]')

    def wait_until_ranking(self, mode):
        expect(self.status).to_have_attribute("aria-label", re.compile(f"Nextcall: (CPU|CUDA).*Mode: {mode}", re.S))

    def run_command(self, title):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{title}")
        self.page.locator(".quick-input-list .monaco-list-row", has_text=title).first.click()

    def line(self):
        """The line that the tests edit, as drawn, so with any ghost text."""
        rows = self.page.locator(".editor-instance .view-line")
        drawn = rows.evaluate_all("rows => rows.map(row => [row.offsetTop, row.textContent])")
        return sorted(drawn)[shop.BLANK_LINE - 1][1].replace("\xa0", " ").strip()

    def retype(self, text):
        """Replaces whatever follows `ledger.open();` in its method."""
        self.page.locator(".editor-instance .view-lines").first.click(position={"x": 400, "y": 5})
        to_start = ["Escape", "Control+Home", *["ArrowDown"] * (shop.BLANK_LINE - 2), "End"]
        to_end = ["Control+Shift+End", *["Shift+ArrowUp"] * 3, "Shift+End"]
        for key in [*to_start, *to_end, "Enter"]:
            self.page.keyboard.press(key)
        self.page.keyboard.type(text)

    def menu(self):
        rows = self.page.locator(".suggest-widget.visible .monaco-list-row")
        drawn = rows.evaluate_all("rows => rows.map(row => [Number(row.dataset.index), row.ariaLabel])")
        return [label for _, label in sorted(drawn)]

    def menu_after_dot(self, receiver="ledger"):
        self.retype(receiver)
        self.page.keyboard.press("Escape")
        self.page.keyboard.type(".")
        return eventually(self.menu, patience=MOMENT)

    def accept_the_habit(self):
        self.page.keyboard.press("Enter")
        return eventually(lambda: self.line().startswith(shop.ACCEPTED), patience=MOMENT)


@contextlib.contextmanager
def open_workbench(sandbox, extensions=(), *, trusted=True, settings=None, file=shop.FILE, scale=1):
    """Installs the .vsix files, and opens the sandbox's project at the file."""
    user = sandbox.home / ".local/share/code-server/User"
    user.mkdir(parents=True, exist_ok=True)
    (user / "settings.json").write_text(json.dumps(QUIET_SETTINGS | (settings or {})))
    sandbox.environment["EXTENSIONS_GALLERY"] = "{}"
    code_server = [CODE_SERVER / "bin/node", CODE_SERVER / "share/code-server/out/node/entry.js", "--disable-telemetry"]
    if extensions:
        sandbox.run(*code_server, "--force", *(f"--install-extension={vsix}" for vsix in extensions))

    code_server += ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-update-check", "--disable-proxy"]
    code_server += ["--disable-workspace-trust"] if trusted else []
    with _serving(sandbox, code_server) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE_BROWSER)
        page = browser.new_page(viewport={"width": 1100, "height": 700}, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        payload = json.dumps([["openFile", f"vscode-remote://{address}{sandbox.project / file}"]])
        query = urllib.parse.urlencode({"folder": sandbox.project, "payload": payload}, quote_via=urllib.parse.quote)
        page.goto(f"http://{address}/?{query}")
        try:
            yield Workbench(page)
        finally:
            page.screenshot(path=sandbox.folder / "last-screen.png")
            browser.close()


@contextlib.contextmanager
def _serving(sandbox, command):
    log = sandbox.folder / "code-server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env=sandbox.environment, stdout=output, stderr=output)
    try:
        yield eventually(lambda: re.search(r"listening on http://(127\.0\.0\.1:\d+)", log.read_text()))[1]
    finally:
        # code-server keeps a closed window's extensions running. Nextcall must exit by itself once they are gone.
        eventually(lambda: not sandbox.kill(lambda command: command[0].startswith(str(CODE_SERVER))))
        server.wait()


def pack(folder, vsix):
    with zipfile.ZipFile(vsix, "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"extension/{file.name}")
    return vsix
