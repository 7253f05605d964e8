import { createInterface, type Interface } from "node:readline";
import * as vscode from "vscode";

export const log = vscode.window.createOutputChannel("Nextcall", { log: true });

export function logLines(stream: NodeJS.ReadableStream): Interface {
  return createInterface(stream).on("line", (line) => log.info(line));
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Tells the user what went wrong, unless they cancelled it themselves. */
export function showFailure(error: unknown): void {
  if (error instanceof vscode.CancellationError) {
    return;
  }
  log.error(describe(error));
  // Notifications turn [text](target) into a link, and the message may quote a path or a tool's output.
  const text = describe(error).replaceAll("](", "] (");
  void vscode.window.showErrorMessage(`Nextcall: ${text}`, "Show Log").then((choice) => choice && log.show(true));
}
