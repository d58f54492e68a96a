import type { Conflicts } from '@syrus/git';
import type { ChangeFacts } from './describe-change';
import { fenced, paragraphs } from './layout';

const maxMessagesShown = 200;

export function resolveConflictsPrompt(facts: ChangeFacts & { conflicts: Conflicts }): string {
  const { baseBranch, title, body } = facts;
  const { messages, sides } = facts.conflicts;
  const hidden = messages.length - maxMessagesShown;
  return paragraphs(
    `The work for the request below has been moved onto the newest ${baseBranch}, and conflicts with it. Resolve the conflicts, so that what both sides meant is kept.`,
    `- The conflicts are committed, markers and all. No merge or rebase is in progress, so edit the files and do not start one.
- Above \`=======\` is ${baseBranch}, and below it the work on the branch. \`git show ${sides[1]}:PATH\` prints a file as the branch had it.
- Remove every marker. A deleted, renamed or binary file has none: decide which version should stay.
- Change only what the resolution needs, and leave it in the working tree. Nobody is there to answer questions.`,
    `# Conflicts\n\n${fenced(messages.slice(0, maxMessagesShown).join('\n'))}`,
    hidden > 0 && `There are ${hidden} more. \`git grep -l '^<<<<<<< '\` lists files with markers.`,
    `# Request: ${title}`,
    body,
  );
}
