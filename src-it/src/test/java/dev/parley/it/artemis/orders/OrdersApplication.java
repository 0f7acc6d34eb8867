package dev.parley.it.artemis.orders;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

@ApplicationPath("api")
public class OrdersApplication extends Application {}
