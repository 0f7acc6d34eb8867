CREATE QUEUE DialogOrders;
CREATE QUEUE DialogReplies;
CREATE QUEUE JmsOrders;
CREATE QUEUE JmsReplies;
CREATE SERVICE DialogOrders ON QUEUE DialogOrders ([DEFAULT]);
CREATE SERVICE DialogReplies ON QUEUE DialogReplies;
CREATE SERVICE JmsOrders ON QUEUE JmsOrders ([DEFAULT]);
CREATE SERVICE JmsReplies ON QUEUE JmsReplies ([DEFAULT]);

-- For the AMQP client of RedeployIT.
CREATE LOGIN outsider WITH PASSWORD = 'remote';
CREATE USER outsider FOR LOGIN outsider;
GRANT CONTROL TO outsider;
