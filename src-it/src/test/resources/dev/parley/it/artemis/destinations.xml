                <address-setting name="jms.queue.DamagedMail" max-delivery-attempts="3" dead-letter-address="jms.queue.DLQ"/>
                <jms-queue name="Letters" entries="java:/jms/queue/letters queue/letters java:jboss/exported/jms/queue/letters"/>
                <jms-queue name="RegisteredMail" entries="java:/jms/queue/registered"/>
                <jms-queue name="DamagedMail" entries="java:/jms/queue/damaged"/>
                <jms-queue name="HeldMail" entries="java:/jms/queue/held" durable="true"/>
                <jms-topic name="Bulletins" entries="java:/jms/topic/bulletins java:jboss/exported/jms/topic/bulletins"/>
