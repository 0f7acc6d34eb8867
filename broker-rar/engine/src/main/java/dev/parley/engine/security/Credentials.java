package dev.parley.engine.security;

import dev.parley.engine.dialog.BrokerErrors;

/** What a session signs on with. */
public record Credentials(String login, String password) {
    public Credentials {
        BrokerErrors.given(login, "login");
        BrokerErrors.given(password, "password");
    }

    @Override
    public String toString() {
        return "login '" + login + "'";
    }
}
