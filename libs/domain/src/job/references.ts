import type { IssueReference } from '@syrus/contracts';

export function issueName({ repository, number }: IssueReference): string {
  return `${repository}#${number}`;
}

export function isSameIssue(left?: IssueReference, right?: IssueReference): boolean {
  return !!left && !!right && issueName(left).toLowerCase() === issueName(right).toLowerCase();
}
