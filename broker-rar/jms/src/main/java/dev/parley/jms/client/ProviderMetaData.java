package dev.parley.jms.client;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.message.JmsHeaders;
import jakarta.jms.ConnectionMetaData;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.regex.Pattern;

/** What a connection says about its provider. */
final class ProviderMetaData implements ConnectionMetaData {
    /** The version comes from the jar's manifest, so it is missing when the classes are not in a jar. */
    private static final String VERSION =
            requireNonNullElse(ProviderMetaData.class.getPackage().getImplementationVersion(), "0.0");

    @Override
    public String getJMSVersion() {
        return getJMSMajorVersion() + "." + getJMSMinorVersion();
    }

    @Override
    public int getJMSMajorVersion() {
        return 3;
    }

    @Override
    public int getJMSMinorVersion() {
        return 1;
    }

    @Override
    public String getJMSProviderName() {
        return "Parley";
    }

    @Override
    public String getProviderVersion() {
        return VERSION;
    }

    @Override
    public int getProviderMajorVersion() {
        return versionPart(0);
    }

    @Override
    public int getProviderMinorVersion() {
        return versionPart(1);
    }

    @Override
    public Enumeration<String> getJMSXPropertyNames() {
        return Collections.enumeration(
                List.of(JmsHeaders.GROUP_ID, JmsHeaders.GROUP_SEQUENCE, JmsHeaders.DELIVERY_COUNT));
    }

    private static int versionPart(int index) {
        return Pattern.compile("\\d{1,9}")
                .matcher(VERSION)
                .results()
                .skip(index)
                .findFirst()
                .map(part -> Integer.parseInt(part.group()))
                .orElse(0);
    }
}
