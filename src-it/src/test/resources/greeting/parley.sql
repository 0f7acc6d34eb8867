CREATE QUEUE VisitorQueue;
CREATE QUEUE GreeterQueue;
CREATE SERVICE Visitor ON QUEUE VisitorQueue;
CREATE SERVICE Greeter ON QUEUE GreeterQueue ([DEFAULT]);
