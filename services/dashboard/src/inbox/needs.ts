import type { Need } from '@syrus/contracts';
import {
  CircleHelp,
  CirclePause,
  CircleX,
  GitCompareArrows,
  GitFork,
  GitMerge,
  GitPullRequest,
  KeyRound,
  Link2Off,
  MessageSquareText,
  OctagonPause,
  ShieldAlert,
  ShieldX,
  Wallet,
} from 'lucide-react';
import type { Status } from '../ui/status';

export const needStatuses: Record<Need, Status> = {
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  agent: { label: 'Agent not set up', tone: 'bad', icon: KeyRound },
  landing: { label: 'Cannot land', tone: 'bad', icon: OctagonPause },
  inherited_failure: { label: 'Inherited failure', tone: 'bad', icon: ShieldAlert },
  checks: { label: 'Failing checks', tone: 'bad', icon: ShieldX },
  conflict: { label: 'Needs a rebase', tone: 'warning', icon: GitCompareArrows },
  budget: { label: 'Out of budget', tone: 'warning', icon: Wallet },
  triage: { label: 'Questions', tone: 'warning', icon: CircleHelp },
  feedback: { label: 'Feedback', tone: 'warning', icon: MessageSquareText },
  dependency: { label: 'Blocked', tone: 'warning', icon: Link2Off },
  review: { label: 'To review', tone: 'active', icon: GitPullRequest },
  fork_review: { label: 'Fork review', tone: 'active', icon: GitFork },
  merge: { label: 'To merge', tone: 'good', icon: GitMerge },
  paused: { label: 'Paused', tone: 'neutral', icon: CirclePause },
};

export function isNeed(name: string | null): name is Need {
  return name !== null && Object.hasOwn(needStatuses, name);
}
