package dev.parley.admin.http;

/** A request that is answered with an error. */
final class HttpStatusException extends RuntimeException {

    private final int status;

    HttpStatusException(int status, String reason) {
        super(reason);
        this.status = status;
    }

    static HttpStatusException badRequest(String reason) {
        return new HttpStatusException(400, reason);
    }

    int status() {
        return status;
    }
}
