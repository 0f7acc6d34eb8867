<ejb-jar-ext xmlns="http://websphere.ibm.com/xml/ns/javaee" version="1.1">
  <message-driven name="TimedReplier">
    <global-transaction transaction-time-out="3"/>
  </message-driven>
</ejb-jar-ext>
