import type { ChangeDependenciesRequest, Dependency, JobEvent } from '@syrus/contracts';
import {
  type Decision,
  isOnForge,
  isSameIssue,
  issueName,
  type Job,
  jobName,
  parseReference,
  Refusal,
  refuseTooMany,
  repositories,
  type Repository,
  setDependencies,
} from '@syrus/domain';
import { ParentFinder, type ServicePorts } from '@syrus/projections';
import { jobNamed } from './lookup';

function isSameParent(left: Dependency, right: Dependency): boolean {
  return (!!left.jobId && left.jobId === right.jobId) || isSameIssue(left.issue, right.issue);
}

function among(list: Dependency[] = [], wanted: Dependency): Dependency | undefined {
  return list.find((each) => isSameParent(each, wanted));
}

function distinct(list: Dependency[]): Dependency[] {
  return list.filter(
    (each, place) => list.findIndex((other) => isSameParent(other, each)) === place,
  );
}

/** Turns what an operator wrote into the dependencies of a Job of one repository. */
export class DependencyRequests {
  private readonly parents: ParentFinder;

  private constructor(
    private readonly ports: ServicePorts,
    private readonly repository: Repository,
  ) {
    this.parents = new ParentFinder(ports, repository);
  }

  static async in(ports: ServicePorts, repositoryId: string): Promise<DependencyRequests> {
    return new DependencyRequests(ports, await ports.streams.load(repositories, repositoryId));
  }

  /** Those that are `known` already may name what is gone. */
  async resolve(texts: string[], known?: Dependency[]): Promise<Dependency[]> {
    const dependencies = distinct(await this.parents.firstSeen(await this.named(texts)));
    const { issue } =
      dependencies.find((each) => each.seen?.state === 'missing' && !among(known, each)) ?? {};
    if (issue)
      throw new Refusal('not_found', `There is no issue ${issueName(issue)} to depend on.`);
    return dependencies;
  }

  /** The command adds to and drops from the list as it is by then. */
  async change(
    job: Job,
    { set, add, drop }: ChangeDependenciesRequest,
  ): Promise<(current: Job) => Decision<JobEvent>> {
    const name = jobName(job);
    if (!set && !add?.length && !drop?.length) {
      throw new Refusal('invalid', 'Give `set`, `add` or `drop`. An empty `set` drops them all.');
    }
    const listed = await this.resolve([...(set ?? []), ...(add ?? [])], job.dependencies);
    const dropped = await this.named(drop ?? []);
    const stray = dropped.findIndex((each) => !among(job.dependencies, each));
    if (stray >= 0) {
      const what = drop?.[stray]?.trim();
      throw new Refusal(
        'conflict',
        `${name} does not depend on ${what}. See \`syrus job show ${name}\`.`,
      );
    }
    // Only what is new, so that a Job in two cycles can leave them one at a time.
    const dependencies = listed.filter((each) => !among(job.dependencies, each));
    const cycle = await this.parents.refuseCycle({ jobId: job.jobId, dependencies }, name);
    if (cycle) throw cycle;

    return (current) => {
      const kept = (current.dependencies ?? []).filter((each) => !set || among(listed, each));
      const wanted = distinct([...kept, ...listed]).filter((each) => !among(dropped, each));
      return setDependencies(current, wanted);
    };
  }

  private async named(texts: string[]): Promise<Dependency[]> {
    const tooMany = refuseTooMany(new Set(texts).size);
    if (tooMany) throw tooMany;
    const found = new Map<string, Dependency>();
    for (const text of new Set(texts)) found.set(text, await this.one(text));
    return texts.flatMap((text) => found.get(text) ?? []);
  }

  private async one(text: string): Promise<Dependency> {
    const { fullName, webUrl } = this.repository.description;
    const reference = parseReference(text);
    if (reference && 'jobNumber' in reference) {
      return this.parents.ofJob(await jobNamed(this.ports, String(reference.jobNumber)));
    }
    if (reference && isOnForge(reference, webUrl)) {
      return this.parents.ofIssue({
        repository: reference.repository ?? fullName,
        number: reference.number,
      });
    }
    // A pasted URL can hold a token, so only plain words are quoted.
    const what = /^[\w#/. -]{0,40}$/.test(text) ? JSON.stringify(text) : 'One of the dependencies';
    throw new Refusal(
      'invalid',
      `${what} names no Job or issue. Write JOB-1, #12, OWNER/NAME#12, or an issue's URL on ${new URL(webUrl).host}.`,
    );
  }
}
