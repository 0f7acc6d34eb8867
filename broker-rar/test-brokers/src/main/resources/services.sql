CREATE XML SCHEMA COLLECTION Amounts AS N'
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="amount" type="xs:int"/></xs:schema>';

CREATE MESSAGE TYPE Request;
CREATE MESSAGE TYPE Reply;
CREATE MESSAGE TYPE Unlisted;
CREATE MESSAGE TYPE Ping VALIDATION = EMPTY;
CREATE MESSAGE TYPE Xml VALIDATION = WELL_FORMED_XML;
CREATE MESSAGE TYPE Amount VALIDATION = VALID_XML WITH SCHEMA COLLECTION Amounts;

CREATE CONTRACT Talk (
    Request SENT BY INITIATOR, Reply SENT BY TARGET, Ping SENT BY ANY, Xml SENT BY ANY, Amount SENT BY ANY,
    [http://schemas.microsoft.com/SQL/ServiceBroker/EndDialog] SENT BY ANY);

CREATE QUEUE ClientQueue;
CREATE QUEUE ServerQueue;

CREATE SERVICE Client ON QUEUE ClientQueue;
CREATE SERVICE Neighbour ON QUEUE ClientQueue;
CREATE SERVICE Server ON QUEUE ServerQueue (Talk);
