package dev.parley.admin.http.exchange;

/** A request that is answered with an error. */
public final class HttpStatusException extends RuntimeException {

    private final int status;

    public HttpStatusException(int status, String reason) {
        super(reason);
        this.status = status;
    }

    public static HttpStatusException badRequest(String reason) {
        return new HttpStatusException(400, reason);
    }

    public int status() {
        return status;
    }
}
