import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { log, logLines } from "./log";

export type Command = readonly [program: string, ...args: string[]];

/** Python can import from its working folder, so no process starts inside the workspace. */
export const WORKING_FOLDER = homedir();

/** The absolute path of a program, given as a path or as a name on PATH. */
export async function findProgram(name: string): Promise<string | undefined> {
  const found = await which(name, { nothrow: true });
  return found ? path.resolve(found) : undefined;
}

/** Runs commands in turn behind a progress notification, logging their output. The first failure is thrown. */
export async function run(title: string, ...commands: Command[]): Promise<void> {
  const options = { title: `Nextcall: ${title}`, location: vscode.ProgressLocation.Notification, cancellable: true };
  await vscode.window.withProgress(options, async (_progress, cancellation) => {
    for (const command of commands) {
      await runLogged(title, command, cancellation);
    }
  });
}

async function runLogged(title: string, command: Command, cancellation: vscode.CancellationToken): Promise<void> {
  const [program, ...args] = command;
  log.info(`> ${command.join(" ")}`);
  const child = spawn(program, args, {
    cwd: WORKING_FOLDER,
    env: { ...process.env, PYTHONUNBUFFERED: "1", PYTHONIOENCODING: "utf-8" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  cancellation.onCancellationRequested(() => child.kill());
  let complaint = "";
  logLines(child.stdout);
  logLines(child.stderr).on("line", (line) => {
    complaint = line.trim() || complaint;
  });
  const [status] = await once(child, "close");
  if (cancellation.isCancellationRequested) {
    throw new vscode.CancellationError();
  }
  if (status !== 0) {
    throw new Error(`${title} failed. ${complaint}`);
  }
}
