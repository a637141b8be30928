// Receiving problems from the Competitive Companion browser extension.

import * as vscode from "vscode";
import type { Event } from "./protocol";
import { describe, plain, showError, type Server } from "./server";

export class Listener implements vscode.Disposable {
  private readonly status = vscode.window.createStatusBarItem("judge.listening", vscode.StatusBarAlignment.Left);
  private running: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly onReceived: (source: vscode.Uri) => Promise<unknown>,
  ) {
    this.status.command = "judge.listen";
    this.status.tooltip = "Problems from Competitive Companion open here. Click to stop.";
  }

  async toggle(): Promise<void> {
    if (this.running) {
      this.stop();
    } else {
      await this.start();
    }
  }

  stop(): void {
    this.running?.cancel();
    this.running = undefined;
    this.status.hide();
  }

  /** Listens until it is stopped. */
  async start(): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    if (!folder) {
      throw new Error("Open a folder for the problems first.");
    }
    const port = vscode.workspace.getConfiguration("judge").get<number | null>("port", null);
    // A contest's files open in the order in which they came.
    let queue = Promise.resolve();
    const onEvent = (event: Event): void => {
      queue = queue.then(() => this.show(event)).catch((error: unknown) => void showError(error));
    };
    const own = (this.running = new vscode.CancellationTokenSource());
    try {
      await this.server.call("listen", { folder, port }, onEvent, own.token);
    } finally {
      if (this.running === own) {
        this.stop();
      }
    }
  }

  private async show(event: Event): Promise<void> {
    if (event.event === "listening") {
      this.status.text = `$(radio-tower) judge: ${event.port}`;
      this.status.show();
    } else if (event.event === "not_received") {
      void vscode.window.showWarningMessage(plain(describe(event.error)));
    } else if (event.event === "received") {
      const source = vscode.Uri.file(event.file);
      await vscode.commands.executeCommand("vscode.open", source, { preview: false, background: event.position > 1 });
      await this.onReceived(source);
      for (const note of event.notes) {
        void vscode.window.showInformationMessage(plain(`${vscode.workspace.asRelativePath(source)}: ${note}`));
      }
    }
  }

  dispose(): void {
    this.stop();
    this.status.dispose();
  }
}
