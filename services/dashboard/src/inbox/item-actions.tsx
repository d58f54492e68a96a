import { Button } from '@mantine/core';
import type { InboxItemView, Need } from '@syrus/contracts';
import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, repositoryPath, segments } from '../api/client';
import { ApproveButton } from '../job/actions/approve-button';
import { confirmations } from '../job/actions/confirmations';
import { DependenciesDialog } from '../job/actions/dependencies-dialog';
import { FeedbackDialog } from '../job/actions/feedback-dialog';
import { OverrideDialog } from '../job/actions/override-dialog';
import { RetryDialog } from '../job/actions/retry-dialog';
import { jobPath } from '../job/job-path';
import { useViewer } from '../session/viewer';
import { CommandButton } from '../ui/command-button';
import { type Confirmation, ConfirmDialog } from '../ui/command-dialog';
import { isWebAddress, PageButton } from '../ui/links';
import { DecideFeedbackDialog } from './decide-feedback-dialog';

/** The page keeps the dialog, so that what is typed outlasts the row. */
export type Dialog = (onClose: () => void) => ReactNode;

interface ItemActionsProps {
  need: Need;
  item: InboxItemView;
  open: (dialog: Dialog) => void;
}

function ForgeButton({ href, children }: { href: string | null; children: ReactNode }): ReactNode {
  if (!isWebAddress(href)) return null;
  return (
    <Button
      component="a"
      href={href}
      target="_blank"
      rel="noreferrer"
      variant="default"
      rightSection={<ArrowUpRight size={14} aria-hidden />}
    >
      {children}
    </Button>
  );
}

export function ItemActions(props: ItemActionsProps): ReactNode {
  const { need, item } = props;
  const { canOperate } = useViewer();
  return (
    <>
      {need === 'triage' && <ForgeButton href={item.issueUrl}>Answer</ForgeButton>}
      {need !== 'paused' && <ForgeButton href={item.prUrl}>PR #{item.prNumber}</ForgeButton>}
      {canOperate && <Controls {...props} />}
    </>
  );
}

function Controls({ need, item, open }: ItemActionsProps): ReactNode {
  const { isAdmin } = useViewer();
  const { id, entryToResume: entry, failingChecks: checks } = item;
  const opens = (label: string, dialog: Dialog): ReactNode => (
    <Button variant="default" onClick={() => open(dialog)}>
      {label}…
    </Button>
  );
  const posts = (label: string, path: string, done: string): ReactNode => (
    <CommandButton perform={() => call('POST', path, {})} done={done}>
      {label}
    </CommandButton>
  );
  const asks = (label: string, confirmation: Confirmation): ReactNode =>
    opens(label, (close) => <ConfirmDialog {...confirmation} onClose={close} />);
  const feedback = opens('Give feedback', (close) => <FeedbackDialog jobId={id} onClose={close} />);

  if (entry && (need === 'landing' || need === 'inherited_failure')) {
    const path = entry === id ? jobPath(id) : segments`/epics/${entry}`;
    const label = `Resume ${entry === id ? 'landing' : entry}`;
    return posts(label, `${path}/queue/resume`, `${entry} is back in line.`);
  }
  switch (need) {
    case 'failed':
      return (
        <>
          {asks('Cancel', confirmations.cancel(item))}
          {opens('Retry', (close) => (
            <RetryDialog jobId={id} onClose={close} />
          ))}
        </>
      );
    case 'agent':
      // A landing's next attempt cannot be brought forward.
      return (
        item.phase !== 'landing' &&
        opens('Retry', (close) => <RetryDialog jobId={id} onClose={close} />)
      );
    case 'landing':
      return <PageButton to="/queue">See the queue</PageButton>;
    case 'inherited_failure':
      return (
        checks &&
        opens('Override', (close) => <OverrideDialog jobId={id} checks={checks} onClose={close} />)
      );
    case 'checks':
      return feedback;
    case 'conflict':
      return asks('Rebase', confirmations.rebase(item));
    case 'budget':
      return (
        isAdmin && (
          <PageButton to={`${repositoryPath(item.repository)}?tab=settings`}>Raise it</PageButton>
        )
      );
    case 'triage':
      return asks('Skip', confirmations.skipTriage(item));
    case 'feedback':
      return opens('Read and decide', (close) => (
        <DecideFeedbackDialog jobId={id} onClose={close} />
      ));
    case 'dependency':
      return opens('Change dependencies', (close) => (
        <DependenciesDialog jobId={id} onClose={close} />
      ));
    case 'review':
    case 'fork_review':
      return (
        <>
          {feedback}
          <ApproveButton job={item} />
        </>
      );
    case 'merge':
      return null;
    case 'paused':
      return posts('Unpause', jobPath(id, '/unpause'), `${id} goes on.`);
  }
}
