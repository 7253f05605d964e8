import * as vscode from "vscode";
import type { JavaExtension } from "./javaExtension";

const SERVER_SETTINGS = ["classpath", "javaHome", "model", "device", "mode", "exclude", "inlineCompletion"];
/** The server takes an empty value as no value, and turns to nextcall.toml. It also withdraws an earlier value. */
const UNSET = "";

export type ServerSettings = Record<string, unknown>;

export function serverSettings(java: JavaExtension): ServerSettings {
  const mode = chosen<string>("mode") ?? "auto";
  const automaticMode = java.completes ? "companion" : UNSET;
  return {
    ...Object.fromEntries(SERVER_SETTINGS.map((name) => [name, chosen(name) ?? UNSET])),
    classpath: [chosen<string[]>("classpath") ?? [], java.jars].flat(),
    mode: mode === "auto" ? automaticMode : mode,
  };
}

/** A setting's value if the user gave one, as opposed to its default. */
function chosen<T>(name: string): T | undefined {
  const values = vscode.workspace.getConfiguration("nextcall").inspect<T>(name);
  return values?.workspaceValue ?? values?.globalValue;
}
