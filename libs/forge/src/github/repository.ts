import type { Check, Comment, ForgeRepository, Issue, IssueEvent, Permission } from '../ports';
import type { PullRequest, RepositoryForge, WantedPullRequest } from '../ports';
import { readBranchHead, readChecks } from './checks';
import type { GitHubClient } from './client';
import { ensureComment, listComments } from './comments';
import { issueTextAt } from './issue-history';
import { issueEvents, labelledIssues, readIssue } from './issues';
import { readPermission } from './permissions';
import {
  ensurePullRequest,
  markedPullRequests,
  openPullRequests,
  readPullRequest,
} from './pull-requests';
import { RepositoryScope } from './repository-scope';
import { repositoryShape, toRepository } from './shapes';

export class GitHubRepository implements RepositoryForge {
  private readonly scope: RepositoryScope;

  constructor(client: GitHubClient, fullName: string) {
    this.scope = new RepositoryScope(client, fullName);
  }

  async describe(externalId: string): Promise<ForgeRepository> {
    // Absent from GitHub's description, but it is where GitHub's own redirects lead.
    const path = `/repositories/${encodeURIComponent(externalId)}`;
    return toRepository(await this.scope.client.get(path, repositoryShape));
  }

  labelledIssues(label: string): Promise<Issue[]> {
    return labelledIssues(this.scope, label);
  }

  issue(issueNumber: number): Promise<Issue | undefined> {
    return readIssue(this.scope, issueNumber);
  }

  issueEvents(issueNumber: number): Promise<IssueEvent[]> {
    return issueEvents(this.scope, issueNumber);
  }

  issueTextAt(issue: Issue, time: string): Promise<{ title: string; body: string | undefined }> {
    return issueTextAt(this.scope, issue, time);
  }

  comments(issueNumber: number): Promise<Comment[]> {
    return listComments(this.scope, issueNumber);
  }

  permission(login: string): Promise<Permission> {
    return readPermission(this.scope, login);
  }

  openPullRequests(): Promise<PullRequest[]> {
    return openPullRequests(this.scope);
  }

  pullRequest(pullNumber: number): Promise<PullRequest> {
    return readPullRequest(this.scope, pullNumber);
  }

  markedPullRequests(headBranch: string, marker: string): Promise<PullRequest[]> {
    return markedPullRequests(this.scope, headBranch, marker);
  }

  branchHead(branch: string): Promise<string> {
    return readBranchHead(this.scope, branch);
  }

  checks(commitSha: string): Promise<Check[]> {
    return readChecks(this.scope, commitSha);
  }

  ensurePullRequest(wanted: WantedPullRequest): Promise<PullRequest> {
    return ensurePullRequest(this.scope, wanted);
  }

  ensureComment(issueNumber: number, marker: string, body: string): Promise<void> {
    return ensureComment(this.scope, issueNumber, marker, body);
  }
}
