-- A product whose stock is null never runs out.
create table if not exists product (sku varchar(64) primary key, price int not null, stock int)
    as values ('BOOK', 12, null), ('LAMP', 40, 5), ('PIANO', 12000, 1);

create table if not exists orders (
    id uuid primary key, sku varchar(64) not null, quantity int not null,
    status varchar(16) not null, reason varchar(3000), inventoryDialog uuid not null, paymentDialog uuid);

create table if not exists reservation (
    dialog uuid primary key, orderId uuid not null, sku varchar(64) not null, quantity int not null,
    released boolean not null);

create table if not exists payment (
    dialog uuid primary key, orderId uuid not null, amount int not null, refunded boolean not null);
