// Each request makes one query for 20 orders, and then one for each order's customer, on line 13.
// The PG variables of the environment name the database. It prints its address when it is ready.
import Fastify from 'fastify';
import pg from 'pg';

const pool = new pg.Pool();
const app = Fastify();
const CUSTOMER = 'select * from customers where id = $1';

app.get('/orders', async () => {
  const { rows: orders } = await pool.query('select * from orders limit 20');
  for (const order of orders) {
    const { rows } = await pool.query(CUSTOMER, [order.customer]);
    order.name = rows[0].name;
  }
  return orders;
});

await pool.query(`
  create table if not exists customers (id int primary key, name text);
  create table if not exists orders (id int primary key, customer int);
  insert into customers select n, 'Customer ' || n from generate_series(0, 99) n on conflict do nothing;
  insert into orders select n, n % 100 from generate_series(1, 1000) n on conflict do nothing`);
console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
