/**
 * Every failure is a `ProblemError` with a `forge_*` code and no credential in its text.
 * `undefined` is returned only when the forge affirmed an absence, never for a failed read.
 */
export interface Forge {
  /** The account that the credential belongs to. `scopes` is unknown for fine-grained tokens. */
  account(): Promise<{ login: string; scopes?: string[] }>;
  findRepository(fullName: string): Promise<ForgeRepository>;
  repository(fullName: string): RepositoryForge;
}

export interface ForgeAddress {
  kind: 'github';
  apiUrl: string;
}

export type ForgeConnector = (address: ForgeAddress, token: string) => Forge;

export interface RepositoryForge {
  /** Reads by immutable id, so it follows renames and is not fooled by a reused name. */
  describe(externalId: string): Promise<ForgeRepository>;
  /** Every open issue with the label, without pull requests, oldest first. */
  labelledIssues(label: string): Promise<Issue[]>;
  /** `undefined` once the issue was deleted or transferred away. */
  issue(issueNumber: number): Promise<Issue | undefined>;
  /** Oldest first. */
  issueEvents(issueNumber: number): Promise<IssueEvent[]>;
  /** The title and body at a past time; `body` is `undefined` if its history cannot be had. */
  issueTextAt(issue: Issue, time: string): Promise<{ title: string; body: string | undefined }>;
  /** Oldest first. */
  comments(issueNumber: number): Promise<Comment[]>;
  permission(login: string): Promise<Permission>;
  openPullRequests(): Promise<PullRequest[]>;
  pullRequest(pullNumber: number): Promise<PullRequest>;
  /** The branch's PRs in any state whose body holds the marker, oldest first. */
  markedPullRequests(headBranch: string, marker: string): Promise<PullRequest[]>;
  /** Fails for a missing branch, which cannot be told from a loss of access. */
  branchHead(branch: string): Promise<string>;
  /** The latest attempt at each check of any commit, by name. Two checks can share a name. */
  checks(commitSha: string): Promise<Check[]>;
  /** Returns the branch's open PR, or a closed one at `headSha`, and only otherwise opens one. */
  ensurePullRequest(wanted: WantedPullRequest): Promise<PullRequest>;
  /** Posts the comment with the marker at its end, unless our account has one that ends so. */
  ensureComment(issueNumber: number, marker: string, body: string): Promise<void>;
}

export interface ForgeRepository {
  externalId: string;
  fullName: string;
  defaultBranch: string;
  cloneUrl: string;
  webUrl: string;
  canPush: boolean;
  archived: boolean;
}

export interface Author {
  login: string;
  isBot: boolean;
}

export type Permission = 'none' | 'read' | 'triage' | 'write' | 'admin';

export function canWrite(permission: Permission): boolean {
  return permission === 'write' || permission === 'admin';
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  open: boolean;
  /** Issues and pull requests share their numbers. */
  isPullRequest?: boolean;
  closedAt?: string;
  labels: string[];
  author: Author;
  url: string;
  createdAt: string;
  updatedAt: string;
}

export interface IssueEvent {
  id: string;
  kind: 'labelled' | 'reopened';
  label?: string;
  actor: Author;
  at: string;
}

export interface Comment {
  id: string;
  author: Author;
  body: string;
  url: string;
  createdAt: string;
  updatedAt: string;
}

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  author: Author;
  headBranch: string;
  headSha: string;
  /** The head branch lives in another repository. */
  fromFork: boolean;
  baseBranch: string;
  /** Issues of this repository that the body says it closes. */
  closesIssues: number[];
}

export interface WantedPullRequest {
  headBranch: string;
  headSha: string;
  baseBranch: string;
  title: string;
  body: string;
  /** Closed PRs of earlier attempts, which must not be adopted. */
  superseded: number[];
}

/** A check run or a commit status. Whoever reported it chose its text. */
export interface Check {
  name: string;
  /** `neutral` ended without judging, as when it was skipped. `cancelled` never got to the end. */
  state: 'pending' | 'passed' | 'failed' | 'neutral' | 'cancelled';
  summary: string;
  url?: string;
}
