import type { BareRepository } from '../git/bare-repository';

export const roles = ['none', 'read', 'triage', 'write', 'maintain', 'admin'] as const;
export type Role = (typeof roles)[number];

export interface AccountRecord {
  id: number;
  login: string;
  deleted: boolean;
  requestsLeft: number;
  limitResetsAtMs: number;
}

export interface Credential {
  account: AccountRecord;
  /** Absent for a fine-grained token. */
  scopes?: string[];
}

export interface RepositoryRecord {
  id: number;
  owner: AccountRecord;
  name: string;
  defaultBranch: string;
  archived: boolean;
  createdAt: string;
  roles: Map<AccountRecord, Role>;
  /** Issues and pull requests, which share their numbers. */
  issues: IssueRecord[];
  /** Oldest first, and only the latest attempt at each. */
  checks: CheckRecord[];
  git: BareRepository;
}

export interface CheckRecord {
  id: number;
  sha: string;
  /** A run shows both as a check run and as an Actions run. */
  kind: 'run' | 'status';
  suite: number;
  name: string;
  /** `error` is for statuses, and those after it for runs. */
  state:
    | 'pending'
    | 'success'
    | 'failure'
    | 'error'
    | 'cancelled'
    | 'skipped'
    | 'timed_out'
    | 'action_required';
  summary: string;
  at: string;
}

export interface IssueRecord {
  id: number;
  number: number;
  author: AccountRecord;
  title: string;
  body: string;
  labels: string[];
  createdAt: string;
  updatedAt: string;
  closedAt?: string;
  /** Oldest first. Empty until the first edit, which also records the original. */
  revisions: Revision[];
  events: EventRecord[];
  comments: CommentRecord[];
  deleted?: boolean;
  movedTo?: { repository: RepositoryRecord; number: number };
  pull?: PullDetails;
}

export interface PullDetails {
  headRepository: RepositoryRecord;
  headBranch: string;
  headSha: string;
  baseBranch: string;
  baseSha: string;
  merge?: { sha: string; by: AccountRecord };
}

export type PullRecord = IssueRecord & { pull: PullDetails };

export interface Revision {
  body: string;
  editedAt: string;
  deletedAt?: string;
}

export interface EventRecord {
  id: number;
  kind: 'labeled' | 'unlabeled' | 'renamed' | 'closed' | 'reopened';
  actor: AccountRecord;
  at: string;
  label?: string;
  rename?: { from: string; to: string };
}

export interface CommentRecord {
  id: number;
  author: AccountRecord;
  body: string;
  createdAt: string;
  updatedAt: string;
}
