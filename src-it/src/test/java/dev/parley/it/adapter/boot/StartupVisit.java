package dev.parley.it.adapter.boot;

import dev.parley.it.greeting.Visits;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;

/** Visits the greeter at start-up, under its application's name. */
@Singleton
@Startup
public class StartupVisit {
    @EJB
    Visits visits;

    @Resource(lookup = "java:app/AppName")
    String name;

    @PostConstruct
    void visit() {
        visits.visit(name);
    }
}
