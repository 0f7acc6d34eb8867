package dev.parley.engine.link;

/** Why the transport cannot get a dialog's messages to the far broker. The names are a stored format. */
public enum WaitReason {
    /** A connection is being made, or is full. This is normal, and ends by itself. */
    LINK_NOT_READY,
    /** A user lacks a permission, here or there. */
    PERMISSION,
    /** A certificate or its key is missing, out of date or not trusted. */
    CERTIFICATE,
    /** Something else has to change first, such as a route. */
    OTHER;

    public static WaitReason of(PeerFailure failure) {
        return switch (failure.cause()) {
            case PERMISSION -> PERMISSION;
            case CERTIFICATE -> CERTIFICATE;
            case OTHER -> OTHER;
        };
    }

    public PeerFailure with(String text) {
        return new PeerFailure(
                switch (this) {
                    case PERMISSION -> PeerFailure.Cause.PERMISSION;
                    case CERTIFICATE -> PeerFailure.Cause.CERTIFICATE;
                    case LINK_NOT_READY, OTHER -> PeerFailure.Cause.OTHER;
                },
                text);
    }
}
