// The part of `judge serve` that this extension uses. docs/editors.md describes all of it.

export interface Diagnostic {
  file: string;
  line: number;
  column: number | null;
  severity: "error" | "warning";
  message: string;
}

export interface ReportedError {
  message: string;
  detail?: string;
  help?: string;
}

export interface Case {
  name: string;
  input: string;
  answer: string | null;
}

interface Excerpt {
  text: string;
  cut: boolean;
}

export interface CaseResult {
  name: string;
  verdict: "AC" | "WA" | "TLE" | "MLE" | "OLE" | "RE" | "CE" | "JE" | "RAN" | "SKIP";
  cpu_ms: number;
  message: string;
  detail?: {
    input?: Excerpt;
    output?: Excerpt;
    diff?: { hints: string[] };
    hints?: string[];
    stderr?: string;
    stderr_path?: string;
    transcript?: string;
    crash?: Diagnostic;
    output_path?: string;
    output_text?: string;
  };
}

export interface Report {
  problems: {
    errors?: ReportedError[];
    warnings?: string[];
    solutions: { verdict: string; compile_error?: string; cases: CaseResult[] }[];
  }[];
}

export type Event =
  | { event: "compile_failed" | "compile_warned"; diagnostics: Diagnostic[] }
  | { event: "judged"; case: CaseResult }
  | { event: "listening"; port: number }
  | { event: "received"; file: string; position: number; notes: string[] }
  | { event: "not_received"; error: ReportedError }
  | { event: "planned" | "working" | "notice" | "finished" };

interface OfFile {
  folder: string;
  file: string;
}

/** Each method's parameters and result. */
export interface Methods {
  about: [{ folder: string }, { extensions: string[] }];
  cases: [OfFile, { title: string | null; cases: Case[] }];
  test: [OfFile & { cases: string[]; debug: boolean }, Report];
  add: [OfFile & { text: string }, { name: string }];
  accept: [OfFile & { case: string }, unknown];
  remove: [OfFile & { case: string }, unknown];
  debug: [OfFile & { case: string }, { adapter: string[]; launch: object } | null];
  listen: [{ folder: string; port: number | null }, never];
}
