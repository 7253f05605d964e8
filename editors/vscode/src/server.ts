import {
  DidChangeConfigurationNotification,
  LanguageClient,
  NotificationType,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { describe, log, logLines } from "./log";
import { WORKING_FOLDER } from "./processes";
import type { ServerSettings } from "./settings";
import type { Status, StatusBar } from "./statusBar";

const STATUS = new NotificationType<Status>("nextcall/status");

const ASK_FOR_STATUS: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, nextcallStatus: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** The language server's process and the connection to it. */
export class Server {
  private client: LanguageClient | undefined;
  private lastRestart: Promise<unknown> = Promise.resolve();
  private sentSettings = "";

  constructor(
    private readonly settings: () => ServerSettings,
    private readonly statusBar: StatusBar,
  ) {}

  restart(executable: string): Promise<void> {
    const restart = async () => {
      await this.stop();
      this.client = this.createClient(executable);
      await this.client.start();
    };
    // Overlapping restarts would leave a server running that nothing refers to.
    const restarted = this.lastRestart.then(restart, restart);
    this.lastRestart = restarted;
    return restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose().catch((error) => log.warn(`The server did not stop cleanly: ${describe(error)}`));
    }
  }

  async sendSettings(): Promise<void> {
    if (this.client?.isRunning() && JSON.stringify(this.settings()) !== this.sentSettings) {
      const settings = { nextcall: this.settingsToSend() };
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
    }
  }

  private settingsToSend(): ServerSettings {
    const settings = this.settings();
    this.sentSettings = JSON.stringify(settings);
    return settings;
  }

  private createClient(executable: string): LanguageClient {
    log.info(`Starting ${executable}`);
    const client = new LanguageClient(
      "nextcall",
      "Nextcall",
      { command: executable, args: ["serve"], options: { cwd: WORKING_FOLDER } },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "java" })),
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // Standard error carries the server's ordinary log, which the library would mark as errors.
        stdioOptions: { stdout: logLines, stderr: logLines },
        initializationOptions: () => this.settingsToSend(),
        middleware: {
          workspace: {
            // In both of these the library would send every default as well, and those would override nextcall.toml.
            didChangeConfiguration: () => this.sendSettings(),
            configuration: ({ items }) => items.map(({ section }) => (section === "nextcall" ? this.settings() : null)),
          },
        },
      },
    );
    client.registerFeature(ASK_FOR_STATUS);
    client.onNotification(STATUS, (status) => this.statusBar.show(status));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        // They may have changed while the server was starting.
        void this.sendSettings();
      } else if (newState === State.Starting) {
        this.statusBar.showStarting();
      } else {
        this.statusBar.showStopped();
      }
    });
    return client;
  }
}
