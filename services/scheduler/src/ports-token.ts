export const portsToken = 'ports';
