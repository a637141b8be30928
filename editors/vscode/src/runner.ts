// Running and debugging what is chosen in the Testing view.

import * as vscode from "vscode";
import type { Problems } from "./problems";
import type { CaseResult, Event } from "./protocol";
import { print, report } from "./results";
import { about, describe, explain, isCancelled, type Server } from "./server";
import { runInTerminal } from "./terminal";
import type { Tree } from "./tree";

/** A solution's headers and cases are read from the disk too, so every changed file is saved. */
export async function saveAll(): Promise<void> {
  await vscode.workspace.saveAll(false);
}

export const adapters: vscode.DebugAdapterDescriptorFactory = {
  createDebugAdapterDescriptor(session) {
    const [command = "", ...args] = session.configuration.adapter as string[];
    return new vscode.DebugAdapterExecutable(command, args, { cwd: session.configuration.cwd as string });
  },
};

export class Runner {
  constructor(
    private readonly server: Server,
    private readonly tree: Tree,
    private readonly problems: Problems,
  ) {}

  async run(request: vscode.TestRunRequest, sanitize: boolean): Promise<void> {
    const run = this.tree.controller.createTestRun(request);
    try {
      await saveAll();
      await this.tree.refreshAll();
      for (const [source, items] of this.chosen(request)) {
        if (!run.token.isCancellationRequested) {
          await this.judge(run, source, items, sanitize);
        }
      }
    } finally {
      run.end();
    }
  }

  /** Debugs the first of the chosen cases that has failed, or else the first. */
  async debug(request: vscode.TestRunRequest, cancel: vscode.CancellationToken): Promise<void> {
    const items = [...this.chosen(request).values()].flat();
    const item = items.find(({ description }) => description && description !== "AC") ?? items[0];
    const found = item && this.tree.caseOf(item);
    if (!found) {
      return;
    }
    await saveAll();
    const { source, name } = found;
    const start = await this.server.call(
      "debug",
      { ...about(source), case: name },
      this.problems.follow(source),
      cancel,
    );
    if (!start) {
      await runInTerminal("exec", source, ["--case", name, "--gdb"]);
      return;
    }
    const configuration = { ...start.launch, adapter: start.adapter, type: "judge", request: "launch", name };
    await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(source), configuration);
  }

  /** The request's cases, by the item of their solution. */
  private chosen({ include, exclude = [] }: vscode.TestRunRequest): Map<vscode.TestItem, vscode.TestItem[]> {
    const covers = (list: readonly vscode.TestItem[], item: vscode.TestItem): boolean =>
      list.some((other) => other === item || other === item.parent);
    const chosen = new Map<vscode.TestItem, vscode.TestItem[]>();
    for (const [, source] of this.tree.controller.items) {
      const all = [...source.children].map(([, item]) => item);
      const items = all.filter((item) => (!include || covers(include, item)) && !covers(exclude, item));
      if (items.length) {
        chosen.set(source, items);
      }
    }
    return chosen;
  }

  private async judge(
    run: vscode.TestRun,
    parent: vscode.TestItem,
    items: vscode.TestItem[],
    debug: boolean,
  ): Promise<void> {
    const source = vscode.Uri.file(parent.id);
    const pending = new Map(items.map((item) => [item.label, item]));
    const failPending = (text: string, description: string): void => {
      print(run, text);
      for (const item of pending.values()) {
        item.description = description;
        run.errored(item, new vscode.TestMessage(text));
      }
    };
    const take = (result: CaseResult): void => {
      const item = pending.get(result.name);
      const found = item && this.tree.caseOf(item);
      if (found && pending.delete(result.name)) {
        report(run, item, found, result);
      }
    };
    const onBuild = this.problems.follow(source);
    const onEvent = (event: Event): void => {
      onBuild(event);
      // The report may yet turn a generated case's AC into RAN, and it says why a case was skipped.
      const isFinal = ({ verdict, name }: CaseResult): boolean => verdict !== "SKIP" && !name.startsWith("generated/");
      if (event.event === "judged" && isFinal(event.case)) {
        take(event.case);
      }
    };
    for (const item of items) {
      item.description = undefined;
      run.started(item);
    }
    try {
      const cases = items.length < parent.children.size ? [...pending.keys()] : [];
      const [problem] = (await this.server.call("test", { ...about(source), cases, debug }, onEvent, run.token))
        .problems;
      const [solution] = problem?.solutions ?? [];
      problem?.warnings?.forEach((warning) => print(run, `warning: ${warning}`));
      if (solution?.compile_error !== undefined) {
        failPending(solution.compile_error, "CE");
        await vscode.commands.executeCommand("workbench.actions.view.problems", { preserveFocus: true });
        return;
      }
      solution?.cases.filter(({ verdict }) => verdict !== "SKIP" || !problem?.errors).forEach(take);
      if (problem?.errors) {
        const text = problem.errors.map(describe).join("\n");
        failPending(text, "");
        run.errored(parent, new vscode.TestMessage(text));
      }
    } catch (error) {
      if (!isCancelled(error)) {
        failPending(explain(error), "");
      }
    }
  }
}
