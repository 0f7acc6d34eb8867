<!-- Takes the annotation's timeout back, since Parley refuses it on Open Liberty. ibm-ejb-jar-ext.xml sets it instead. -->
<ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
  <enterprise-beans>
    <message-driven>
      <ejb-name>TimedReplier</ejb-name>
      <activation-config>
        <activation-config-property>
          <activation-config-property-name>transactionTimeout</activation-config-property-name>
          <activation-config-property-value>0</activation-config-property-value>
        </activation-config-property>
      </activation-config>
    </message-driven>
  </enterprise-beans>
</ejb-jar>
