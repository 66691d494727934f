require('./timed')(() => {
  for (let id = 0; id < 6e4; id++) console.log('served', { id, status: 200 });
});
