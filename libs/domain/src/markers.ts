/** Our login may be the operator's own, so only this hidden text tells our posts from theirs. */
export function marker(kind: 'pull-request' | 'no-changes' | 'dependencies', id: string): string {
  return `<!-- syrus:${kind}:${id} -->`;
}

/** A person's reply may quote our marker, but then goes on. */
export function isOurs(commentBody: string): boolean {
  return /(^|\n)<!-- syrus:[\w:-]+ -->$/.test(commentBody.trimEnd().slice(-200));
}
