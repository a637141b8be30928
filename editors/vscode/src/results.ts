// One case's result as VS Code shows it.

import { readFileSync, statSync } from "node:fs";
import * as vscode from "vscode";
import { locate } from "./problems";
import type { CaseResult } from "./protocol";
import type { CaseOf } from "./tree";

/** Larger texts would stall the diff. The message still names the first difference. */
const MAX_DIFF_BYTES = 1 << 20;

function readSmall(path: string | null | undefined): string | undefined {
  if (!path || (statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) > MAX_DIFF_BYTES) {
    return undefined;
  }
  const bytes = readFileSync(path);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

/** Writes to the run's terminal, which a program's control characters must not steer. */
export function print(run: vscode.TestRun, text: string, item?: vscode.TestItem): void {
  const lines = text.trimEnd().split(/\r?\n/);
  run.appendOutput(lines.map((line) => `${line.replace(/(?!\t)\p{Cc}/gu, "�")}\r\n`).join(""), undefined, item);
}

function account({ name, verdict, cpu_ms, message, detail }: CaseResult): string {
  const whole = (excerpt?: { text: string; cut: boolean }): string | undefined =>
    excerpt && excerpt.text + (excerpt.cut ? "…" : "");
  const parts = {
    input: whole(detail?.input),
    output: whole(detail?.output),
    transcript: detail?.transcript,
    stderr: detail?.stderr,
    "full stderr": detail?.stderr_path,
    hint: [...(detail?.diff?.hints ?? []), ...(detail?.hints ?? [])].join("\n"),
  };
  const sections = Object.entries(parts).flatMap(([label, text]) => (text ? [`── ${label}\n${text.trimEnd()}`] : []));
  return [`${verdict}  ${name}  ${Math.round(cpu_ms)} ms  ${message}`, ...sections].join("\n");
}

function failure(result: CaseResult, { source, answer }: CaseOf): vscode.TestMessage {
  const { verdict, name, detail } = result;
  const message = new vscode.TestMessage(`${verdict} on ${name}: ${result.message}`);
  message.location = detail?.crash
    ? locate(source, detail.crash)
    : new vscode.Location(source, new vscode.Position(0, 0));
  const [expected, actual] = [readSmall(answer), detail?.output_text ?? readSmall(detail?.output_path)];
  if (verdict === "WA" && expected !== undefined && actual !== undefined) {
    [message.expectedOutput, message.actualOutput] = [expected, actual];
  }
  return message;
}

export function report(run: vscode.TestRun, item: vscode.TestItem, found: CaseOf, result: CaseResult): void {
  item.description = result.verdict;
  print(run, account(result), item);
  if (result.verdict === "AC") {
    run.passed(item, result.cpu_ms);
  } else if (result.verdict === "RAN" || result.verdict === "SKIP") {
    // An output that nothing has checked is no pass.
    run.skipped(item);
  } else if (result.verdict === "JE") {
    run.errored(item, failure(result, found), result.cpu_ms);
  } else {
    run.failed(item, failure(result, found), result.cpu_ms);
  }
}
