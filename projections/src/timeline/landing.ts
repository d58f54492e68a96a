import { wasMergedBySyrus } from '@syrus/domain';
import { short, type Tellers } from './teller';

export const landingTellers = {
  'job.landing_changed': ({ entryId, attemptId, hold }, { before, job }) => {
    const company = entryId === job.jobId ? '' : ', with its Epic';
    if (hold) return { kind: 'landing', text: `Its landing waits: ${hold.message}` };
    if (attemptId) return { kind: 'landing', text: `Its landing began${company}` };
    const text = `It is in line to land${before.landing?.attemptId ? ' again' : ''}${company}`;
    return { kind: 'landing', text };
  },
  'job.epic_hold_changed': ({ hold }) => ({
    kind: 'landing',
    text: hold ? `Its Epic holds it: ${hold.message}` : 'Its Epic no longer needs a person',
  }),
  'job.landing_left': () => ({ kind: 'landing', text: 'It left the landing queue' }),
  'job.merge_committed': ({ headSha }) => ({
    kind: 'landing',
    text: `The merge of ${short(headSha)} is under way`,
  }),
  'job.landed_in_train': ({ headSha, pullNumber }) => ({
    kind: 'landing',
    text: `${short(headSha)} landed with its Epic, by pull request #${pullNumber}`,
  }),
  'job.merge_traced': ({ baseBranch, commitSha, mergedBy, pullHeadSha }, { job }) => {
    const isOurs = wasMergedBySyrus(job, pullHeadSha);
    const text = `It is on ${baseBranch} as ${short(commitSha)}${isOurs ? '' : ', merged by hand'}`;
    return { kind: 'landing', text, login: isOurs ? undefined : mergedBy };
  },
  'job.merge_released': () => ({ kind: 'landing', text: 'The merge did not happen' }),
} satisfies Partial<Tellers>;
