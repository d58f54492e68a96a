export * from './ports';
export { AwakeTimer } from './awake-timer';
export { createSandbox, type SandboxMode, type SandboxOptions } from './create-sandbox';
export { inheritedEnvironment, packageCacheEnvironment } from './environment';
