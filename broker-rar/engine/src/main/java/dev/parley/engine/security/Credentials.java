package dev.parley.engine.security;

import dev.parley.engine.error.ArgumentChecks;

/** What a session signs on with. */
public record Credentials(String login, String password) {
    public Credentials {
        ArgumentChecks.given(login, "login");
        ArgumentChecks.given(password, "password");
    }

    @Override
    public String toString() {
        return "login '" + login + "'";
    }
}
