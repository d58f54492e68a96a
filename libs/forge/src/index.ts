export { closingReferences } from './closing-references';
export * from './ports';
export * from './locate';
export * from './merging';
export * from './connector';
export { type Quota, readQuotas } from './github/quota';
export { loadProxiedFetch } from './github/transport';
export { appInToken, keyLinesIn, MalformedApp, tokenOfApp } from './github/app-credential';
