// The one `judge serve` process, which starts when it is first needed.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { dirname } from "node:path";
import * as vscode from "vscode";
import * as rpc from "vscode-jsonrpc/node";
import type { Event, Methods, ReportedError } from "./protocol";

const PROGRESS = new rpc.ProgressType<Event>();
const CANCELLED = -32800;

export function program(): string {
  return vscode.workspace.getConfiguration("judge").get("path", "judge");
}

/** The parameters that name `uri`, and the folder that messages about it are relative to. */
export function about(uri: vscode.Uri): { folder: string; file: string } {
  return { folder: vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? dirname(uri.fsPath), file: uri.fsPath };
}

export class NotInstalled extends Error {
  constructor() {
    super(
      `The program "${program()}" was not found. Install it with "cargo install --path ." in a clone of judge, ` +
        "or put its full path in the setting judge.path.",
    );
  }
}

export function isCancelled(error: unknown): boolean {
  return error instanceof rpc.ResponseError && error.code === CANCELLED;
}

export function describe({ message, detail, help }: ReportedError): string {
  return [message, detail, help && `Help: ${help}`].filter(Boolean).join("\n");
}

export function explain(error: unknown): string {
  if (error instanceof rpc.ResponseError && error.data) {
    return describe(error.data as ReportedError);
  }
  return error instanceof Error ? error.message : String(error);
}

/** `text` for a notification, where `[label](command:name)` in a problem's title would become a link. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (").replaceAll("\n", ". ");
}

export async function showError(error: unknown): Promise<void> {
  if (isCancelled(error)) {
    return;
  }
  const actions = error instanceof NotInstalled ? ["Open Settings"] : [];
  if (await vscode.window.showErrorMessage(plain(explain(error)), ...actions)) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "judge.path");
  }
}

export class Server implements vscode.Disposable {
  private connection: Promise<rpc.MessageConnection> | undefined;
  private tokens = 0;

  constructor(private readonly log: vscode.OutputChannel) {}

  async call<M extends keyof Methods>(
    method: M,
    params: Methods[M][0],
    onEvent?: (event: Event) => void,
    cancel?: vscode.CancellationToken,
  ): Promise<Methods[M][1]> {
    const connection = await (this.connection ??= this.start());
    const token = ++this.tokens;
    const listener = connection.onProgress(PROGRESS, token, (event) => onEvent?.(event));
    try {
      return await connection.sendRequest(method, { ...params, token }, cancel ?? rpc.CancellationToken.None);
    } finally {
      listener.dispose();
    }
  }

  /** Ends the process. The next call starts another. */
  dispose(): void {
    this.connection?.then(
      (connection) => connection.end(),
      () => undefined,
    );
    this.connection = undefined;
  }

  private async start(): Promise<rpc.MessageConnection> {
    // Not in the workspace, where a file could pose as the program.
    const child = spawn(program(), ["serve"], { cwd: homedir() });
    try {
      await once(child, "spawn");
    } catch (error) {
      this.connection = undefined;
      throw (error as NodeJS.ErrnoException).code === "ENOENT" ? new NotInstalled() : error;
    }
    const own = this.connection;
    const connection = rpc.createMessageConnection(child.stdout, child.stdin);
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.log.append(text));
    child.on("close", (code) => {
      connection.dispose();
      if (this.connection === own) {
        this.connection = undefined;
        const cause = `judge serve ended with code ${String(code)}. It may be too old; the output "judge" has its words.`;
        void showError(new Error(cause));
      }
    });
    connection.listen();
    return connection;
  }
}
