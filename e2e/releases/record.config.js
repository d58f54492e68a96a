const preset = require('../../jest.preset.js');

module.exports = { ...preset, rootDir: '../..', roots: ['e2e'], testMatch: ['**/record.ts'] };
