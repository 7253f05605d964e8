import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import type * as vscode from "vscode";
import { type Command, findProgram, run, WORKING_FOLDER } from "./processes";

const WINDOWS = process.platform === "win32";
/** ONNX Runtime's wheels set the upper bound. */
const PYTHON_VERSIONS = ["3.14", "3.13", "3.12", "3.11"];
const PYTHON_NAMES = ["python3", "python", "py", ...PYTHON_VERSIONS.map((version) => `python${version}`)];
/** Debian ships ensurepip apart from Python, and `venv` fails without it. */
const VERSION_PROBE = "import ensurepip, sys; print(*sys.version_info[:2], sep='.')";

/** A virtual environment in the extension's storage, holding the wheel that the extension carries. */
export class PrivateEnvironment {
  readonly executable: string;
  private readonly folder: string;
  private readonly python: string;
  /** Holds the installed wheel's hash. It is written last, so an interrupted installation counts as none. */
  private readonly receipt: string;
  private readonly wheelFolder: string;

  constructor(context: vscode.ExtensionContext) {
    this.folder = path.join(context.globalStorageUri.fsPath, "environment");
    this.executable = path.join(this.folder, WINDOWS ? "Scripts/nextcall.exe" : "bin/nextcall");
    this.python = path.join(this.folder, WINDOWS ? "Scripts/python.exe" : "bin/python");
    this.receipt = path.join(this.folder, "wheel.sha256");
    this.wheelFolder = context.asAbsolutePath("out");
  }

  /** Also false once the Python that it links to has been removed. */
  get isInstalled(): boolean {
    return [this.receipt, this.python, this.executable].every((file) => existsSync(file));
  }

  async install(): Promise<void> {
    const wheel = await this.wheel();
    await run("Installing the server", await this.creationCommand(), this.pipInstall(wheel));
    await writeFile(this.receipt, await hashOf(wheel));
  }

  /** Installs the carried wheel if the extension's update changed it. */
  async refresh(): Promise<void> {
    const wheel = await this.wheel();
    const hash = await hashOf(wheel);
    if (hash !== (await readFile(this.receipt, "utf8"))) {
      // The first brings new dependencies, but skips a wheel whose version number is already there.
      await run(
        "Updating the server",
        this.pipInstall(wheel),
        this.pipInstall("--force-reinstall", "--no-deps", wheel),
      );
      await writeFile(this.receipt, hash);
    }
  }

  async canTrain(): Promise<boolean> {
    return (await pythonOutput(this.python, "import torch, onnx, pyarrow")) !== undefined;
  }

  async addTraining(): Promise<void> {
    await run("Installing PyTorch", this.pipInstall(`${await this.wheel()}[train]`));
  }

  private pipInstall(...args: string[]): Command {
    return [this.python, "-m", "pip", "install", "--disable-pip-version-check", ...args];
  }

  private async creationCommand(): Promise<Command> {
    for (const name of PYTHON_NAMES) {
      const python = await findProgram(name);
      if (python && PYTHON_VERSIONS.includes((await pythonOutput(python, VERSION_PROBE)) ?? "")) {
        return [python, "-m", "venv", "--clear", this.folder];
      }
    }
    // uv's installer puts it in ~/.local/bin, which a running editor may not have on its PATH yet.
    const uv = (await findProgram("uv")) ?? (await findProgram(path.join(homedir(), ".local", "bin", "uv")));
    if (!uv) {
      throw new Error(
        'Installing needs Python 3.11 to 3.14 with its venv module, or uv. Install either, then run "Nextcall: Restart Server".',
      );
    }
    return [uv, "venv", "--no-project", "--clear", "--seed", "--python", ">=3.11,<3.15", this.folder];
  }

  private async wheel(): Promise<string> {
    const name = (await readdir(this.wheelFolder)).find((file) => file.endsWith(".whl"));
    if (!name) {
      throw new Error("This build of the extension carries no server. Package it with `npm run package`.");
    }
    return path.join(this.wheelFolder, name);
  }
}

async function hashOf(file: string): Promise<string> {
  return createHash("sha256")
    .update(await readFile(file))
    .digest("hex");
}

/** What a line of Python prints, or undefined if it fails. */
function pythonOutput(python: string, code: string): Promise<string | undefined> {
  return promisify(execFile)(python, ["-c", code], { cwd: WORKING_FOLDER }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}
