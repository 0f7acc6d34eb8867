package dev.parley.adapter;

import dev.parley.adapter.inbound.AbstractActivationSpec;
import org.jspecify.annotations.Nullable;

/**
 * Artemis's activation properties that cannot change what a bean receives, and so do nothing here. They tune its network
 * client, concern a producer, which a listener lacks, or do nothing on Artemis either. Without a setter, the server
 * would warn of each.
 */
public abstract class JmsTuningProperties extends AbstractActivationSpec {

    JmsTuningProperties() {}

    public void setAllowLocalTransactions(@Nullable String unused) {}

    public void setAutoGroup(@Nullable String unused) {}

    public void setBlockOnAcknowledge(@Nullable String unused) {}

    public void setBlockOnDurableSend(@Nullable String unused) {}

    public void setBlockOnNonDurableSend(@Nullable String unused) {}

    public void setCacheDestinations(@Nullable String unused) {}

    public void setCacheLargeMessagesClient(@Nullable String unused) {}

    public void setCallFailoverTimeout(@Nullable String unused) {}

    public void setCallTimeout(@Nullable String unused) {}

    public void setClientFailureCheckPeriod(@Nullable String unused) {}

    public void setCompressLargeMessage(@Nullable String unused) {}

    public void setCompressionLevel(@Nullable String unused) {}

    public void setConfirmationWindowSize(@Nullable String unused) {}

    public void setConnectionLoadBalancingPolicyClassName(@Nullable String unused) {}

    public void setConnectionTTL(@Nullable String unused) {}

    public void setConsumerWindowSize(@Nullable String unused) {}

    public void setDiscoveryInitialWaitTimeout(@Nullable String unused) {}

    public void setDiscoveryLocalBindAddress(@Nullable String unused) {}

    public void setDiscoveryRefreshTimeout(@Nullable String unused) {}

    public void setDLQHandler(@Nullable String unused) {}

    public void setDLQJNDIName(@Nullable String unused) {}

    public void setDLQMaxResent(@Nullable String unused) {}

    public void setDupsOKBatchSize(@Nullable String unused) {}

    public void setEnable1xPrefixes(@Nullable String unused) {}

    public void setEnableSharedClientID(@Nullable String unused) {}

    public void setFailoverOnInitialConnection(@Nullable String unused) {}

    public void setGroupID(@Nullable String unused) {}

    public void setHA(@Nullable String unused) {}

    public void setInitialConnectAttempts(@Nullable String unused) {}

    public void setInitialMessagePacketSize(@Nullable String unused) {}

    public void setKeepAlive(@Nullable String unused) {}

    public void setKeepAliveMillis(@Nullable String unused) {}

    public void setMaxMessages(@Nullable String unused) {}

    public void setMaxRetryInterval(@Nullable String unused) {}

    public void setMinLargeMessageSize(@Nullable String unused) {}

    public void setMinSession(@Nullable String unused) {}

    public void setProducerMaxRate(@Nullable String unused) {}

    public void setProducerWindowSize(@Nullable String unused) {}

    public void setProtocolManagerFactoryStr(@Nullable String unused) {}

    public void setProviderAdapterJNDI(@Nullable String unused) {}

    public void setRebalanceConnections(@Nullable String unused) {}

    public void setReconnectAttempts(@Nullable String unused) {}

    public void setReconnectInterval(@Nullable String unused) {}

    public void setRetryInterval(@Nullable String unused) {}

    public void setRetryIntervalMultiplier(@Nullable String unused) {}

    public void setScheduledThreadPoolMaxSize(@Nullable String unused) {}

    public void setSetupAttempts(@Nullable String unused) {}

    public void setSetupInterval(@Nullable String unused) {}

    public void setSingleConnection(@Nullable String unused) {}

    public void setThreadPoolMaxSize(@Nullable String unused) {}

    public void setTransactionBatchSize(@Nullable String unused) {}

    public void setUseDLQ(@Nullable String unused) {}

    public void setUseGlobalPools(@Nullable String unused) {}
}
