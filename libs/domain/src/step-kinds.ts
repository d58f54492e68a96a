export type ToolName =
  'read_live_state' | 'submit_summary' | 'submit_test_plan' | 'submit_artifact';

export interface StepKind {
  /** The MCP tools that its agent is granted. Absent if it calls no agent. */
  agentTools?: ToolName[];
  /** What it leaves in the workspace is committed and checkpointed. Any other Step's is discarded. */
  mutates?: boolean;
  /** It runs the repository's own commands. */
  runsCommands?: boolean;
  /** It passes only once no conflict of the rebase before it is left. */
  resolves?: boolean;
  /** It may push, and open a pull request. */
  publishes?: boolean;
}

const authorTools: ToolName[] = [
  'read_live_state',
  'submit_summary',
  'submit_test_plan',
  'submit_artifact',
];

/** Each has a handler of the same name in the executor's `steps` folder. */
export const stepKinds: Record<string, StepKind> = {
  prepare: { runsCommands: true },
  implement: { agentTools: authorTools, mutates: true },
  manual: { agentTools: ['read_live_state', 'submit_artifact'], mutates: true },
  auto_rebase: {},
  agent_rebase: { agentTools: ['read_live_state'], mutates: true, resolves: true },
  grade: { runsCommands: true },
  summarize: { agentTools: ['read_live_state', 'submit_summary', 'submit_test_plan'] },
  test_plan: { agentTools: ['read_live_state', 'submit_test_plan'] },
  pr_open: { publishes: true },
  report_no_changes: {},
};

/** It loads the machine, and may be cut short. Any other Step is bookkeeping, and is neither. */
export function isHeavy(kind: string): boolean {
  return Boolean(stepKinds[kind]?.agentTools ?? stepKinds[kind]?.runsCommands);
}
