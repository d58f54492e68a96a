import { brokenInvariants } from '@syrus/domain';
import { decodeEvent } from '@syrus/event-store';
import { startScene } from './harness';

it('finds nothing wrong with a real log, and each fault that is put into it', async () => {
  const scene = await startScene();
  scene.labelIssue();
  await scene.settled();
  await scene.atRest();
  const log: any[] = (await scene.stores.wholeLog()).map((record) => decodeEvent(record));

  const first = (type: string) => log.find((event) => event.type === type);
  const faultsOf = (events: any[]) => brokenInvariants(events, true).join('\n');
  const without = (type: string) => log.filter((event) => event.type !== type);
  const followed = (type: string, ...more: any[]) =>
    log.flatMap((event) => (event === first(type) ? [event, ...more] : [event]));
  const copy = (type: string, data: object, envelope: object = {}) => {
    return { ...first(type), ...envelope, data: { ...first(type).data, ...data } };
  };

  const twin = copy('job.opened', { number: 2 }, { stream: 'job-twin' });
  expect(faultsOf([...log, twin])).toContain('JOB-1 has this number or issue');
  const secondPull = copy('job.pull_request_changed', { number: 9 });
  expect(faultsOf([...log, secondPull])).toContain('open pull request already');
  const ungraded = copy('run.effect_declared', { effect: { kind: 'push', treeSha: 'other' } });
  expect(faultsOf(followed('run.effect_declared', ungraded))).toContain('not passed its graders');
  expect(faultsOf(without('run.effect_declared'))).toContain('No Run declared this push');
  const grant = copy('pool.granted', { grantId: 'other' });
  expect(faultsOf(followed('pool.granted', grant))).toContain('held already');
  const rival = ['workflow.created', 'run.queued', 'run.started'].map((type) =>
    copy(type, {}, { stream: 'workflow-rival' }),
  );
  expect(faultsOf(followed('run.started', ...rival))).toContain('Another Run is at work');
  expect(faultsOf([...log, first('workflow.checkpointed')])).toContain('has ended');
  expect(faultsOf(without('pool.released'))).toContain('is still held');
  expect(faultsOf(without('workflow.ended'))).toContain('has not ended');
  expect(faultsOf(without('job.work_ended'))).toContain('waits with no reason');
});
