import { Anchor, Button, Group, Stack, Text, TextInput } from '@mantine/core';
import type { CheckView, RepositoryView } from '@syrus/contracts';
import { type ReactNode, useState } from 'react';
import { call, repositoryPath } from '../api/client';
import { submitting, useCommand } from '../api/commands';
import { useApi } from '../api/queries';
import { RegisterDialog } from '../repositories/register-dialog';
import { PageLink } from '../ui/links';
import { Failure } from '../ui/loaded';
import { repositoryNameIn } from './repository-name';
import { Findings, hasPassed, Step } from './step';

interface RepositoryStepProps {
  repository: RepositoryView | undefined;
  hasToken: boolean;
}

export function RepositoryStep({ repository, hasToken }: RepositoryStepProps): ReactNode {
  const path = repository && repositoryPath(repository.name);
  const check = useApi<CheckView[]>(path && `${path}/check`, { isLive: false });
  const description = repository ? (
    <>
      Syrus watches <PageLink to={repositoryPath(repository.name)}>{repository.name}</PageLink>.
    </>
  ) : (
    'Syrus runs its commands on the executor, so choose one whose writers you trust.'
  );
  const recheck = (
    <Button
      variant="subtle"
      size="compact-sm"
      loading={check.isRefetching}
      onClick={() => void check.refetch()}
    >
      Check again
    </Button>
  );
  return (
    <Step
      number={3}
      title="Add a repository"
      description={description}
      isDone={hasPassed(check)}
      action={repository && recheck}
    >
      {repository ? (
        <Findings query={check} shown={hasToken ? ['token', 'scopes'] : []} />
      ) : (
        <>
          <RepositoryForm hasToken={hasToken} />
          <WithoutToken />
        </>
      )}
    </Step>
  );
}

function WithoutToken(): ReactNode {
  const [way, setWay] = useState<'app' | 'gitea'>();
  const close = (): void => setWay(undefined);
  const link = (chosen: typeof way, label: string): ReactNode => (
    <Anchor
      component="button"
      type="button"
      inherit
      underline="always"
      onClick={() => setWay(chosen)}
    >
      {label}
    </Anchor>
  );
  return (
    <>
      <Text size="sm" c="dimmed" mt="xs">
        With no GitHub token: {link('app', 'add one as a GitHub App')}, or{' '}
        {link('gitea', 'add one from Gitea')}.
      </Text>
      {way && (
        <RegisterDialog
          firstForge={way === 'gitea' ? 'gitea' : 'github'}
          startsWithApp={way === 'app'}
          onDone={close}
          onClose={close}
        />
      )}
    </>
  );
}

function RepositoryForm({ hasToken }: { hasToken: boolean }): ReactNode {
  const [typed, setTyped] = useState('');
  const adding = useCommand(
    () => call('POST', '/repositories', { name: repositoryNameIn(typed) }),
    {
      showsOwnError: true,
    },
  );
  return (
    <form onSubmit={submitting(adding)}>
      <Stack gap="xs">
        <Group gap="xs" align="flex-end">
          <TextInput
            label="Repository"
            description={hasToken ? 'Its name, or its address on GitHub.' : 'Connect GitHub first.'}
            placeholder="owner/name"
            autoCapitalize="none"
            spellCheck={false}
            flex="1 1 16rem"
            required
            withAsterisk={false}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit" size="sm" loading={adding.isPending} disabled={!hasToken}>
            Check and add
          </Button>
        </Group>
        <Failure error={adding.error} />
      </Stack>
    </form>
  );
}
