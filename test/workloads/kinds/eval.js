// As in a template engine or a schema library: most texts recur, and some are new.
require('./timed')(() => {
  let sum = 0;
  for (let i = 0; i < 2e5; i++) {
    sum += new Function('x', `return x + ${i % 10 === 0 ? i : i % 50}`)(i);
  }
  return sum;
});
