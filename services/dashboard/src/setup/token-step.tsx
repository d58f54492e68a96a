import { Button, Code } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { CredentialForm, useStoredCheck } from './credential-form';
import { Findings, hasPassed, Step } from './step';

const hint = (
  <>
    A classic one with the scopes <Code>repo</Code> and <Code>workflow</Code>, or a fine-grained one
    that writes contents, issues and pull requests, and reads Actions and commit statuses.
  </>
);

export function TokenStep({ hasToken }: { hasToken: boolean }): ReactNode {
  const [isReplacing, setReplacing] = useState(false);
  const check = useStoredCheck(hasToken ? 'github' : undefined);
  const toggle = (
    <Button variant="subtle" size="compact-sm" onClick={() => setReplacing(!isReplacing)}>
      {isReplacing ? 'Keep it' : 'Replace'}
    </Button>
  );
  return (
    <Step
      number={1}
      title="Connect GitHub"
      description="Syrus reads issues, pushes branches and opens pull requests as the token's account. With a GitHub App, or on Gitea, skip this step."
      isDone={hasToken && hasPassed(check)}
      action={hasToken && toggle}
    >
      {hasToken && <Findings query={check} />}
      {(!hasToken || isReplacing) && (
        <CredentialForm
          kind="github"
          label="GitHub token"
          hint={hint}
          onDone={() => setReplacing(false)}
        />
      )}
    </Step>
  );
}
