import type { AgentProvider, AgentResult } from '@syrus/agents';
import { type Problem, ProblemError } from '@syrus/contracts';
import { conversationToContinue, shorten, stepKinds } from '@syrus/domain';
import { openBridge } from '@syrus/mcp-bridge';
import { BlobNotFound, blobText } from '@syrus/storage';
import type { StepContext } from '../run/context';
import { readyWorkspace } from '../workspace/preparation';
import { saveWork } from '../workspace/save-work';
import { AccountUse } from './account-use';
import { usableAgent } from './choose-agent';
import { Meter } from './meter';
import { toolsFor } from './tools';

const maxLabelLength = 200;

/**
 * Runs the agent with its Step's tools. A mutating Step keeps its work even if the agent fails.
 * Returns the paths of any work that could not be committed.
 */
export async function callAgent(context: StepContext, prompt: string): Promise<string[]> {
  const { host, run } = context;
  const provider = await usableAgent(host, run.repository);
  const meter = await Meter.open(host.ports, run, provider.name);
  const account = await AccountUse.begin(host.ports, run, provider);
  await readyWorkspace(context);
  let problem: Problem | undefined;
  let leftOut: string[] = [];
  try {
    problem = await account.end(await converse(context, provider, prompt, meter));
  } finally {
    await meter.close(problem);
    const mayKeepWork = stepKinds[run.step.kind]?.mutates && run.interruption !== 'superseded';
    if (mayKeepWork) leftOut = await saveWork(context);
  }
  if (problem) throw new ProblemError(problem);
  return leftOut;
}

async function converse(
  context: StepContext,
  provider: AgentProvider,
  prompt: string,
  meter: Meter,
): Promise<AgentResult> {
  const { host, run, workbench } = context;
  const promptBlob = await run.store(prompt);
  run.report.agent = { provider: provider.name, promptBlob };
  const bridge = await openBridge({ tools: toolsFor(context), sidecarPath: host.sidecarPath });
  run.redactor.add(bridge.token);
  try {
    const result = await provider.run({
      stepKind: run.step.kind,
      prompt,
      model: run.repository.settings.model,
      enclosure: await workbench.encloseAgent(bridge.readable),
      sandboxKind: host.sandbox.kind,
      scratchDirectory: workbench.scratch,
      mcpServer: bridge.launch,
      conversation: await latestConversation(context, provider),
      limits: host.ports.settings.agentLimits,
      ...meter.request,
      onTranscript: (text) => run.log.write(text),
    });
    run.redactor.add(...(await provider.secrets()));
    run.report.agent = { ...run.report.agent, ...(await reportOf(context, result)) };
    return result;
  } finally {
    await bridge.close();
    workbench.discardScratch();
  }
}

async function latestConversation(
  { host, run }: StepContext,
  provider: AgentProvider,
): Promise<string | undefined> {
  const blob = conversationToContinue(run.workflow, provider.name);
  try {
    return blob && (await blobText(host.ports.blobs, blob));
  } catch (error) {
    if (!(error instanceof BlobNotFound)) throw error;
    await run.log.note('The stored conversation is gone. Starting anew.');
    return undefined;
  }
}

async function reportOf({ run }: StepContext, result: AgentResult): Promise<object> {
  const { usage, model, sessionId, finalMessage, conversation } = result;
  return {
    ...usage,
    model: model && shorten(model, maxLabelLength),
    sessionId: sessionId && shorten(sessionId, maxLabelLength),
    finalMessageBlob: finalMessage.trim() ? await run.store(finalMessage) : undefined,
    conversationBlob: conversation ? await run.store(conversation) : undefined,
  };
}
