// Commands that ask questions or print as they go run as tasks. No shell is involved, so a file's name is only a name.

import * as vscode from "vscode";
import { about, program } from "./server";

export const TASK_SOURCE = "judge";

export async function runInTerminal(command: string, source: vscode.Uri, args: string[]): Promise<void> {
  const { folder, file } = about(source);
  const execution = new vscode.ProcessExecution(program(), [command, file, ...args], { cwd: folder });
  const scope = vscode.workspace.getWorkspaceFolder(source) ?? vscode.TaskScope.Workspace;
  const task = new vscode.Task({ type: "process", command }, scope, command, TASK_SOURCE, execution);
  task.presentationOptions = { focus: true, clear: true, echo: false };
  await vscode.tasks.executeTask(task);
}

/** Splits what was typed at blanks, except within quotes. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}
