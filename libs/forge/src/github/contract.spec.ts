import { describeForgeContract } from '../forge.contract';
import { startScene } from './scene.fixture';

describeForgeContract('GitHub', async () => {
  const { github, remote, connect, commit, stop } = await startScene();
  return {
    forge: connect(),
    fullName: remote.fullName,
    connectWithBadToken: () => connect({ token: 'not-a-token' }),
    grant: (login, permission) => remote.grant(login, permission),
    renameRepository: (fullName) => remote.rename(fullName),
    createRepository(fullName) {
      github.createRepository(fullName, { permissions: { worker: 'write' } });
    },
    openIssue: (login, title, body) => remote.openIssue(login, { title, body }).number,
    label: (number, login, label) => remote.issue(number).label(login, label),
    editIssue: (number, login, title, body) => remote.issue(number).edit(login, { title, body }),
    changeIssue: (number, change) => remote.issue(number)[change]('maintainer'),
    comment: (number, login, body) => void remote.issue(number).comment(login, body),
    commit,
    changePullRequest: (number, change) => void remote.pullRequest(number)[change]('maintainer'),
    reportCheck: (sha, name, state) => remote.reportCheck(sha, { name, state }),
    stop,
  };
});
