package dev.parley.engine;

/** What a session signs on with. */
public record Credentials(String login, String password) {
    public Credentials {
        Refusals.given(login, "login");
        Refusals.given(password, "password");
    }

    @Override
    public String toString() {
        return "login '" + login + "'";
    }
}
