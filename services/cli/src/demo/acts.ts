import { type JobSummaryView, type JobView, subjects } from '@syrus/contracts';
import type { PracticeIssue, PracticePullRequest, PracticeRepository } from '@syrus/practice-forge';
import { nextHint } from '@syrus/service-kit';
import { ApiClient } from '../client/connect';
import { watchJob } from '../client/watch';
import { describeStep, runsOf } from '../client/wording';
import type { Instance } from '../instance/instance';
import { epicParts, epicTitle, feedback, issue, maintainer, reviewer } from './story';

const patienceMs = 120_000;
const labels = ['syrus'];

/** Plays the people of the story, and tells what Syrus does about them. */
export class Acts {
  private readonly client: ApiClient;

  constructor(
    private readonly instance: Instance,
    private readonly repository: PracticeRepository,
    private readonly write: (text: string) => void,
    private readonly stopping: AbortSignal,
  ) {
    this.client = new ApiClient(instance.server.url, instance.adminToken);
  }

  async play(): Promise<void> {
    const labelled = this.repository.openIssue(maintainer, { ...issue, labels });
    const pull = await this.pullRequest(labelled);
    await this.feedback(labelled, pull);
    await this.merge(labelled, pull);
    await this.epic();
  }

  private async pullRequest(labelled: PracticeIssue): Promise<PracticePullRequest> {
    this.write(`A maintainer labels an issue "syrus": ${issue.title}\n${labelled.url}\n\n`);
    const { id } = await this.jobOf(labelled, 'open', () => true);
    const job = await watchJob(this.client, id, this.write, this.stopping);
    const [pull] = this.repository.pullRequests();
    if (!pull || job.phase !== 'implemented') {
      throw new Error(`The demo made no pull request. ${job.problem?.message ?? ''}`);
    }
    this.write(`\nThe pull request is open: ${pull.title}\n${pull.url}\n\n${pull.diff()}\n`);
    return pull;
  }

  private async feedback(labelled: PracticeIssue, pull: PracticePullRequest): Promise<void> {
    const { headSha } = pull;
    pull.comment(maintainer, feedback);
    this.write(`The maintainer comments: ${feedback}\n`);
    const isAnswered = ({ busy }: JobView): boolean => !busy && pull.headSha !== headSha;
    this.tellSteps(await this.jobOf(labelled, 'answer the comment', isAnswered), 'pr_comment');
    this.write('The change is pushed to the same pull request.\n\n');
  }

  private async merge(labelled: PracticeIssue, pull: PracticePullRequest): Promise<void> {
    pull.approve(reviewer);
    this.write('A reviewer approves, and the Job joins the landing queue.\n');
    this.tellSteps(await this.jobOf(labelled, 'land', hasLanded), 'auto_merge');
    this.write(`The pull request is ${pull.state}, and its issue is ${labelled.state}.\n\n`);
  }

  private async epic(): Promise<void> {
    const { repository } = this;
    const body = `<!-- syrus-epic: ${epicTitle} -->`;
    const epic = repository.openIssue(maintainer, { title: epicTitle, body, labels });
    const children: PracticeIssue[] = [];
    for (const { title, isDependent } of epicParts) {
      const dependency = isDependent ? `\n\nDepends on: #${children.at(-1)?.number}` : '';
      const marked = `<!-- syrus-epic: #${epic.number} -->${dependency}`;
      children.push(repository.openIssue(maintainer, { title, body: marked, labels }));
    }
    this.write(`The maintainer files an Epic of three issues: ${epicTitle}\n${epic.url}\n`);

    for (const child of children) {
      const job = await this.jobOf(
        child,
        'open a pull request',
        (it) => it.phase === 'implemented',
      );
      const pull = repository.pullRequest(job.prNumber ?? 0);
      pull.approve(reviewer);
      this.write(`  ${job.id} ${job.title}: #${pull.number} is open, and is approved.\n`);
    }
    this.write('With the last approval, the three are joined, graded once and merged as one.\n');
    for (const child of children) {
      this.tellSteps(await this.jobOf(child, 'land', hasLanded), 'merge_train');
    }
    const landed = repository.files().join(' ');
    this.write(`The Epic has landed. ${repository.defaultBranch} now holds: ${landed}\n\n`);
  }

  private tellSteps(job: JobView, trigger: string): void {
    const workflows = job.workflows.filter((workflow) => workflow.trigger === trigger);
    for (const { step, run } of runsOf({ ...job, workflows })) {
      this.write(`-- ${describeStep(step)} ${run.state}\n`);
    }
  }

  /** The issue's Job, once it passes the test. */
  private async jobOf(
    { number }: PracticeIssue,
    aim: string,
    test: (job: JobView) => boolean,
  ): Promise<JobView> {
    const deadlineMs = performance.now() + patienceMs;
    for (;;) {
      const listed = await this.client.get<JobSummaryView[]>('/jobs');
      const id = listed.find(({ issueNumber }) => issueNumber === number)?.id;
      const job = id ? await this.client.get<JobView>(`/jobs/${id}`) : undefined;
      if (job && test(job)) return job;
      if (job?.phase === 'failed' || performance.now() > deadlineMs) {
        const cause = job?.problem?.message ?? job?.wait?.message ?? '';
        throw new Error(`The Job of the demo's issue #${number} did not ${aim}. ${cause}`);
      }
      const hint = nextHint(this.instance.ports.broadcast, [subjects.readModelsAdvanced]);
      await hint.wait(250);
      hint.forget();
    }
  }
}

function hasLanded({ closureReason, workflows }: JobView): boolean {
  return closureReason === 'pr_merged' && workflows.every(({ state }) => state !== 'running');
}
