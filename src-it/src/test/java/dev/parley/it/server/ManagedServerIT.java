package dev.parley.it.server;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
class ManagedServerIT {
    @Deployment
    static WebArchive application() {
        return ShrinkWrap.create(WebArchive.class, "managed.war");
    }

    @Test
    void arquillianLeavesTheDistributionUntouched() {
        assertEquals(
                "arquillian",
                Path.of(System.getProperty("jboss.server.base.dir"))
                        .getFileName()
                        .toString());
    }
}
