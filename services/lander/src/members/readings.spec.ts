import type { Job, Repository } from '@syrus/domain';
import { fingerprintOf } from './readings';

it("reads the forge again for a new head, and not for the end of an Epic's hold", () => {
  const of = (job: object) => fingerprintOf({} as Repository, [job as Job], 'now');
  expect(of({ headSha: 'a', epicHold: { message: 'It is closed.' } })).toBe(of({ headSha: 'a' }));
  expect(of({ headSha: 'b' })).not.toBe(of({ headSha: 'a' }));
});
