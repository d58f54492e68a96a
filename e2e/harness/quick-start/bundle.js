// Joins dist/syrus.js and its libraries into the one file that is named, for run.js.
const { mkdirSync, renameSync, writeFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { build } = require('esbuild');

/** Libraries name many optional packages that are not installed. */
const leaveMissingPackages = {
  name: 'leave-missing-packages',
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData?.isProbe) return undefined;
      const { errors } = await resolve(path, { kind, resolveDir, pluginData: { isProbe: true } });
      return errors.length > 0 ? { external: true } : undefined;
    });
  },
};

async function bundle(file) {
  const { outputFiles } = await build({
    entryPoints: [require.resolve('../../../dist/syrus.js')],
    bundle: true,
    platform: 'node',
    // As Node resolves, without the `module` condition of bundlers.
    conditions: [],
    supported: { 'dynamic-import': false },
    keepNames: true,
    // These read files that lie beside their code.
    external: ['better-sqlite3', 'swagger-ui-dist'],
    plugins: [leaveMissingPackages],
    logLevel: 'error',
    write: false,
  });
  mkdirSync(dirname(file), { recursive: true });
  // Renamed into place, because test workers race to write it.
  writeFileSync(`${file}.${process.pid}`, outputFiles[0].text.replace(/^#!.*/, ''));
  renameSync(`${file}.${process.pid}`, file);
}

bundle(process.argv[2]);
