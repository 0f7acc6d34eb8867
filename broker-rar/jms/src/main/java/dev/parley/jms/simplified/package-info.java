/** The simplified JMS API (JMSContext, JMSProducer and JMSConsumer), built on the classic one. */
@NullMarked
package dev.parley.jms.simplified;

import org.jspecify.annotations.NullMarked;
