package dev.parley.shop;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Switches REST on. */
@ApplicationPath("/")
public class ShopApplication extends Application {}
