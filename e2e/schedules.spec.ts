import { startScene } from './harness';

it('takes a scheduled prompt to a pull request', async () => {
  const scene = await startScene({ agent: 'grep "^Tidy" <<< "$prompt" > done.txt' });
  const schedule = (...args: string[]) => scene.syrus('schedule', ...args);
  expect(await scene.run(['schedule', 'add', 'tidy', '--cron', '0 9 * *', 'Tidy'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('It has 4 fields'),
  });
  expect(
    await schedule('add', 'tidy', '--at', '2999-01-31 17:30', '--time-zone', 'Asia/Tokyo', 'Tidy'),
  ).toBe('tidy next fires at 2999-01-31 17:30 (Asia/Tokyo).\n');

  // On a loaded machine, the time can pass before the command arrives.
  for (let aheadMs = 2000, code: number | null = 1; code !== 0; aheadMs *= 2) {
    const at = new Date(Date.now() + aheadMs).toISOString();
    const ended = await scene.run(['schedule', 'set', 'tidy', '--at', at, 'Tidy the shed']);
    if ((code = ended.code) !== 0) expect(ended.stderr).toContain('has passed');
  }
  expect(await scene.settled()).toMatchObject({ phase: 'implemented', title: 'Tidy the shed' });
  expect(scene.repository.readFile('done.txt', 'syrus/scheduled-tidy-1')).toBe('Tidy the shed\n');
  expect(await schedule('list')).toMatch(/tidy +acme\/widgets +once, .* done +JOB-1 implemented/);
  expect(await schedule('show', 'tidy')).toMatch(/Last tick .*, fired\n/);
});
