package dev.parley.engine.error;

/**
 * The broker's error numbers, apart from those that {@link dev.parley.BrokerException} names for applications.
 *
 * <p>Those below 40000 are SQL Server's. An Error message that the broker sends on a dialog carries the negated number.
 */
public final class ErrorNumber {

    public static final int NAME_TOO_LONG = 103;
    public static final int NO_SUCH_QUEUE = 208;
    public static final int NAME_EMPTY = 1038;
    public static final int INVALID_SCHEMA = 2378;
    public static final int ALREADY_EXISTS = 2714;
    public static final int STILL_REFERENCED = 3716;
    public static final int PERMISSION_NOT_APPLICABLE = 4606;
    public static final int ENDPOINT_EXISTS = 7862;
    public static final int TYPE_LISTED_TWICE = 8403;
    public static final int CONTRACT_LISTED_TWICE = 8404;
    public static final int LIFETIME_NULL = 8406;
    public static final int CONTRACT_NOT_ACCEPTED = 8408;
    public static final int TIMER_AFTER_LIFETIME = 8410;
    public static final int LIFETIME_OUT_OF_RANGE = 8411;
    public static final int BAD_SERVICE_NAME = 8412;
    public static final int BAD_BROKER_INSTANCE = 8413;
    public static final int CONTRACT_NULL = 8417;
    public static final int HANDLE_NULL = 8418;
    public static final int ERROR_CLAUSE_NULL = 8419;
    public static final int GROUP_NULL = 8420;
    public static final int SERVICE_NULL = 8421;
    public static final int NO_SUCH_SERVICE = 8423;
    public static final int NO_SUCH_CONTRACT = 8425;
    public static final int CANNOT_END = 8427;
    public static final int NO_SUCH_MESSAGE_TYPE = 8428;
    public static final int BODY_NOT_ALLOWED = 8430;
    public static final int TYPE_NOT_IN_CONTRACT = 8431;
    public static final int TYPE_NOT_FOR_INITIATOR = 8432;
    public static final int MESSAGE_NULL = 8433;
    public static final int TYPE_NOT_FOR_TARGET = 8434;
    public static final int NO_SUCH_GROUP = 8436;
    public static final int ARRIVED_FROM_TARGET = 8437;
    public static final int CANNOT_MOVE = 8438;
    public static final int MOVE_TO_OTHER_SERVICE = 8439;
    public static final int ARRIVED_FROM_INITIATOR = 8457;
    public static final int CANNOT_SET_TIMER = 8458;
    public static final int TOO_LARGE = 8459;
    public static final int FAR_SIDE_GONE = 8462;
    public static final int OWN_SERVICE_ALTERED = 8468;
    public static final int FAR_SERVICE_ALTERED = 8469;
    public static final int FAR_SERVICE_DROPPED = 8470;
    public static final int MALFORMED_HEADERS = 8472;
    public static final int CONTRACT_DROPPED = 8487;
    public static final int LIFETIME_EXCEEDED = 8489;
    public static final int NO_TARGET_SERVICE = 8490;
    public static final int INITIATOR_CANNOT_SEND = 8492;
    public static final int SENDER_NOT_PERMITTED = 8494;
    public static final int TAKEN_BY_OTHER_BROKER = 8495;
    public static final int ARRIVED_OUTSIDE_CONTRACT = 8498;
    public static final int TOO_MANY_NAME_PARTS = 9609;
    public static final int GROUP_OF_OTHER_SERVICE = 9610;
    public static final int MALFORMED_XML = 9615;
    public static final int VALIDATION_FAILED = 9616;
    public static final int RETAINING_QUEUE_DISABLED = 9618;
    public static final int BINDING_EXISTS = 9619;
    public static final int ROUTE_VALUE_EMPTY = 9659;
    public static final int ROUTE_VALUE_TOO_LONG = 9660;
    public static final int INSTANCE_WITHOUT_SERVICE = 9662;
    public static final int BUILT_IN = 9663;
    public static final int ACTIVATION_BESIDE_NOTIFICATION = 9717;
    public static final int NOTIFICATION_BESIDE_ACTIVATION = 9718;
    public static final int ALL_DIALOGS_FAILED = 9719;
    public static final int ALL_FAR_DIALOGS_FAILED = 9720;
    public static final int NO_PRIVATE_KEY = 9733;
    public static final int KEY_NEEDS_PASSWORD = 9737;
    public static final int BAD_ROUTE_ADDRESS = 9744;
    public static final int TRANSPORT_ROUTE_WITH_SERVICE = 9745;
    public static final int PRINCIPAL_NAME_TAKEN = 15023;
    public static final int LOGIN_HAS_USER = 15063;
    public static final int PRINCIPAL_OWNS_OBJECTS = 15138;
    public static final int NOT_FOUND = 15151;
    public static final int BAD_CERTIFICATE = 15208;
    public static final int CERTIFICATE_EXISTS = 15232;
    public static final int WRONG_PASSWORD = 15313;
    public static final int OWNER_FIXED = 15346;
    public static final int CANNOT_IMPERSONATE = 15517;
    public static final int LAST_MASTER_KEY_PASSWORD = 15558;
    public static final int MASTER_KEY_IN_USE = 15580;
    public static final int NO_MASTER_KEY = 28054;
    public static final int ENDPOINT_NEEDS_CERTIFICATE = 28055;
    public static final int BINDING_TO_ROLE = 28083;
    public static final int POISON_MESSAGE = 40010;
    public static final int MESSAGE_EXPIRED = 40011;

    private ErrorNumber() {}
}
