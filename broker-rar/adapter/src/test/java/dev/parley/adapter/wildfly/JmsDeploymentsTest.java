package dev.parley.adapter.wildfly;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JmsDeploymentsTest {

    @Test
    void theModulesOfOneEarAreOneApplication() {
        ClassLoader orders = loader("deployment.shop.ear.orders.jar");

        assertThat(JmsDeployments.includes(orders, orders)).isTrue();
        assertThat(JmsDeployments.includes(orders, loader("deployment.shop.ear")))
                .isTrue();
        assertThat(JmsDeployments.includes(orders, loader("deployment.shop.ear.web.war")))
                .isTrue();
        assertThat(JmsDeployments.includes(orders, loader("deployment.bank.ear")))
                .isFalse();
        assertThat(JmsDeployments.includes(orders, loader("deployment.parley.rar")))
                .isFalse();
        assertThat(JmsDeployments.includes(orders, loader("org.apache.commons.collections")))
                .isFalse();
        assertThat(JmsDeployments.includes(orders, null)).isFalse();
    }

    @Test
    void theClassPathIsNoApplication() {
        assertThat(JmsDeployments.isApplication(loader("shop"))).isTrue();
        assertThat(JmsDeployments.isApplication(ClassLoader.getSystemClassLoader()))
                .isFalse();
        assertThat(JmsDeployments.isApplication(ClassLoader.getPlatformClassLoader()))
                .isFalse();
    }

    private static ClassLoader loader(String name) {
        return new ClassLoader(name, ClassLoader.getSystemClassLoader()) {};
    }
}
