package dev.parley.it.adapter.work;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

@ApplicationPath("/")
public class WorkApplication extends Application {}
