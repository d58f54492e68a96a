import type { JobView, WatchMessage } from '@syrus/contracts';
import type { ApiClient } from './api-client';
import { type Follower, followJob } from './follow';
import { oneLine, PlainStream } from './terminal';
import {
  describeHold,
  describePhase,
  describeProblem,
  describeRun,
  describeStep,
  describeTrain,
  describeWait,
  runsOf,
} from './wording';

/** Turns a Job's messages into text. */
class Narrator implements Follower {
  private readonly output = new PlainStream();
  private job: JobView | undefined;
  private lastEndedRunId: string | undefined;
  private toldHold: string | undefined;
  private toldAttemptAt: string | undefined;

  constructor(private readonly write: (text: string) => void) {}

  hear({ type, job, runId, text = '' }: WatchMessage): void {
    if (job && !this.job) this.say(`${job.id} ${job.title}`);
    const train =
      job?.epic?.trainJob !== this.job?.epic?.trainJob && job && describeTrain(job, 'watch');
    if (train) this.say(`Its Epic's train is ${train}`);
    this.job = job ?? this.job;
    if (type === 'output') return this.write(this.output.push(text));
    if (type === 'run_started' || type === 'run_ended') this.tellRun(runId, type === 'run_ended');
    if (type === 'end' && job) return this.tellEnd(job);
    this.tellHold();
    this.tellWait();
  }

  loseConnection(): void {
    this.say('The connection to Syrus is lost. Trying again.');
  }

  private say(line: string): void {
    this.write(`${this.output.end()}${oneLine(line)}\n`);
  }

  private tellRun(runId: string | undefined, hasEnded: boolean): void {
    const placed = this.job && runsOf(this.job).find(({ run }) => run.id === runId);
    if (!placed) return;
    const { step, run } = placed;
    if (!hasEnded) return this.say(`== ${describeStep(step)}`);
    this.lastEndedRunId = runId;
    this.say(`-- ${describeStep(step)} ${describeRun(run)}`);
    // Any other Problem is the last line of the Run's own output.
    if (run.problem?.code === 'worker_died') this.say(`-- ${describeProblem(run.problem)}`);
  }

  /** Every Job waits for admission, mostly for a moment, so that alone goes untold. */
  private tellHold(): void {
    const hold =
      this.job?.wait?.reason === 'admission' ? undefined : this.job && describeHold(this.job);
    if (hold && hold !== this.toldHold) this.say(hold);
    this.toldHold = hold;
  }

  /** Once the Run that caused the wait has been shown to its end. */
  private tellWait(): void {
    const { job } = this;
    if (!job?.nextAttemptAt || job.nextAttemptAt === this.toldAttemptAt) return;
    if (runsOf(job).at(-1)?.run.id !== this.lastEndedRunId) return;
    this.toldAttemptAt = job.nextAttemptAt;
    this.say(describeWait(job));
  }

  private tellEnd(job: JobView): void {
    for (const warning of job.warnings) this.say(`warning: ${warning}`);
    this.say(`${job.id}: ${describePhase(job)} ${job.prUrl ?? ''}`);
  }
}

/** Writes Steps and their output as they happen, and returns the Job once it is no longer busy. */
export function watchJob(
  client: ApiClient,
  jobName: string,
  write: (text: string) => void,
  stopping?: AbortSignal,
): Promise<JobView> {
  return followJob(client, jobName, new Narrator(write), stopping);
}
