import { Checkbox, TextInput } from '@mantine/core';
import type { ForgeKind, RepositoryView } from '@syrus/contracts';
import { type ReactNode, useState } from 'react';
import { call } from '../api/client';
import { repositoryNameIn } from '../setup/repository-name';
import { CommandDialog } from '../ui/command-dialog';
import { type AppDraft, AppFields } from './app-fields';
import { ForgeSelect, GiteaAddress } from './forge-fields';

interface RegisterDialogProps {
  /** Registering a repository again replaces its token. */
  registered?: string;
  firstForge?: ForgeKind;
  startsWithApp?: boolean;
  onDone: (repository: RepositoryView) => void;
  onClose: () => void;
}

const tokenHints: Record<ForgeKind, string> = {
  github: 'Without one, your own is used.',
  gitea:
    'Make it under Settings, Applications, with write:repository, write:issue and read:user, and ' +
    'for an organisation read:organization. If you have stored your own, you can leave it out.',
};

export function RegisterDialog({
  registered,
  firstForge = 'github',
  startsWithApp = false,
  onDone,
  onClose,
}: RegisterDialogProps): ReactNode {
  const [name, setName] = useState(registered ?? '');
  const [token, setToken] = useState('');
  const [forge, setForge] = useState(firstForge);
  const [url, setUrl] = useState('');
  const [wantsApp, setWantsApp] = useState(startsWithApp);
  const [app, setApp] = useState<AppDraft>({ id: '', privateKey: '' });
  const usesApp = wantsApp && forge === 'github';
  const credential = usesApp ? { app } : { token: token.trim() || undefined };
  const isComplete = usesApp ? app.id.trim() && app.privateKey.trim() : token.trim() || !registered;
  // Without a forge, one that is registered stays on its own.
  const place = registered ? {} : { forge, url: (forge === 'gitea' && url.trim()) || undefined };
  const request = { name: repositoryNameIn(name, place.url), ...place, ...credential };
  return (
    <CommandDialog
      title={registered ? `Replace the token of ${registered}` : 'Register a repository'}
      action={registered ? 'Replace' : 'Register'}
      isDisabled={!request.name || !isComplete}
      perform={() => call<RepositoryView>('POST', '/repositories', request)}
      done={registered ? 'The token is replaced.' : `${request.name} is registered.`}
      onDone={onDone}
      onClose={onClose}
    >
      {!registered && <ForgeSelect value={forge} onChange={setForge} />}
      {!registered && forge === 'gitea' && <GiteaAddress value={url} onChange={setUrl} />}
      {!registered && (
        <TextInput
          label="Repository"
          description="Its name, or its address. Syrus checks that it can push there."
          placeholder="OWNER/NAME"
          autoComplete="off"
          data-autofocus
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      {forge === 'github' && (
        <Checkbox
          label="Act as a GitHub App"
          checked={wantsApp}
          onChange={({ target }) => setWantsApp(target.checked)}
        />
      )}
      {usesApp ? (
        <AppFields value={app} onChange={setApp} />
      ) : (
        <TextInput
          type="password"
          label="Token"
          description={`For this repository alone.${registered ? '' : ` ${tokenHints[forge]}`}`}
          autoComplete="off"
          data-autofocus={registered && true}
          value={token}
          onChange={({ target }) => setToken(target.value)}
        />
      )}
    </CommandDialog>
  );
}
