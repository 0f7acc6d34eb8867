-- Parley applies this script each time the shop is deployed.

CREATE MESSAGE TYPE [//shop/Reserve];
CREATE MESSAGE TYPE [//shop/Reserved];
CREATE MESSAGE TYPE [//shop/Charge];
CREATE MESSAGE TYPE [//shop/Charged] VALIDATION = EMPTY;
CREATE MESSAGE TYPE [//shop/Cancel] VALIDATION = EMPTY;

CREATE CONTRACT [//shop/Reserving] (
    [//shop/Reserve] SENT BY INITIATOR,
    [//shop/Reserved] SENT BY TARGET,
    [//shop/Cancel] SENT BY INITIATOR);

CREATE CONTRACT [//shop/Charging] (
    [//shop/Charge] SENT BY INITIATOR,
    [//shop/Charged] SENT BY TARGET,
    [//shop/Cancel] SENT BY INITIATOR);

-- After a crash, a row can stay locked until the server's transaction recovery reaches it.
-- So a message that fails is tried again for as long as it takes, at most two seconds apart, and does not disable its queue.
CREATE QUEUE OrderQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF, MAX_BACKOFF = 2000);
CREATE QUEUE InventoryQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF, MAX_BACKOFF = 2000);

-- A payment that still fails after about five minutes is parked, until an operator retries it.
CREATE QUEUE PaymentQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 150, MAX_BACKOFF = 2000);

CREATE SERVICE [//shop/Orders] ON QUEUE OrderQueue;
CREATE SERVICE [//shop/Inventory] ON QUEUE InventoryQueue ([//shop/Reserving]);
CREATE SERVICE [//shop/Payments] ON QUEUE PaymentQueue ([//shop/Charging]);
