package dev.parley.adapter.wildfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import jakarta.resource.spi.work.WorkRejectedException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DetachedWorkTest {
    private static final ClassLoader LOADER = DetachedWorkTest.class.getClassLoader();

    private final List<Work> offered = new ArrayList<>();
    private final List<String> ran = new ArrayList<>();

    @Test
    void tasksThatWaitTogetherEachRunOnce() throws WorkException {
        DetachedWork.schedule(() -> ran.add("first"), LOADER, workManager(false));
        offered.remove(0).run();
        DetachedWork.schedule(() -> ran.add("second"), LOADER, workManager(false));
        DetachedWork.schedule(() -> ran.add("third"), LOADER, workManager(false));

        offered.forEach(Work::run);
        offered.forEach(Work::run);

        assertThat(ran).containsExactly("first", "second", "third");
    }

    @Test
    void refusedWorkNoLongerLeadsToItsTask() {
        assertThatThrownBy(() -> DetachedWork.schedule(() -> ran.add("refused"), LOADER, workManager(true)))
                .isInstanceOf(WorkRejectedException.class);

        offered.get(0).run();

        assertThat(ran).isEmpty();
    }

    private WorkManager workManager(boolean refuses) {
        return (WorkManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {WorkManager.class}, (proxy, method, arguments) -> {
                    offered.add((Work) arguments[0]);
                    if (refuses) {
                        throw new WorkRejectedException();
                    }
                    return null;
                });
    }
}
