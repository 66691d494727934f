// Real packages, of many hundreds of files together.
require('./timed')(async () => {
  require('eslint');
  require('typescript-eslint');
  require('lodash/fp');
  await import('zod');
  await import('marked');
});
