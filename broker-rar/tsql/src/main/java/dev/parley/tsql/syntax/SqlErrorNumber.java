package dev.parley.tsql.syntax;

import dev.parley.engine.error.ErrorNumber;

/**
 * The numbers of the errors that only scripts can cause. The broker's own are in {@link ErrorNumber}.
 *
 * <p>Those below 40000 are SQL Server's, so that a script's CATCH block can test for them unchanged.
 */
public final class SqlErrorNumber {
    public static final int SYNTAX = 102;
    public static final int UNCLOSED_QUOTE = 105;
    public static final int BAD_ORDER_BY_POSITION = 108;
    public static final int UNCLOSED_COMMENT = 113;
    public static final int SUBQUERY_COLUMN_COUNT = 116;
    public static final int VARIABLE_DECLARED_TWICE = 134;
    public static final int JUMP_OUTSIDE_LOOP = 135;
    public static final int NO_SUCH_VARIABLE = 137;
    public static final int SELECT_ASSIGNS_AND_RETURNS = 141;
    public static final int MISPLACED_AGGREGATE = 147;
    public static final int BAD_DATE_PART = 155;
    public static final int ARGUMENT_COUNT = 174;
    public static final int NESTED_TOO_DEEP = 191;
    public static final int SET_OPERATION_COLUMN_COUNT = 205;
    public static final int NO_SUCH_COLUMN = 207;
    public static final int AMBIGUOUS_COLUMN = 209;
    public static final int INSERT_COLUMN_COUNT = 213;
    public static final int BAD_DATE = 241;
    public static final int BAD_WHOLE_NUMBER = 245;
    public static final int STAR_WITHOUT_TABLE = 263;
    public static final int BAD_DATE_STYLE = 281;
    public static final int XML_NOT_COMPARABLE = 305;
    public static final int INCOMPATIBLE_OPERANDS = 402;
    public static final int SUBQUERY_ROW_COUNT = 512;
    public static final int NULL_NOT_ALLOWED = 515;
    public static final int DATE_OVERFLOW = 517;
    public static final int CONVERSION_NOT_ALLOWED = 529;
    public static final int NEGATIVE_LENGTH = 537;
    public static final int NOT_ALLOWED_IN_TRANSACTION = 574;
    public static final int ROWS_MOVED = 601;
    public static final int SAVE_WITHOUT_TRANSACTION = 628;
    public static final int OUT_OF_MEMORY = 701;
    public static final int NUMBER_TOO_LONG = 1007;
    public static final int BAD_TOP = 1014;
    public static final int NO_SUCH_TABLE_VARIABLE = 1087;
    public static final int DUPLICATE_KEY = 2627;
    public static final int COMMIT_WITHOUT_TRANSACTION = 3902;
    public static final int ROLLBACK_WITHOUT_TRANSACTION = 3903;
    public static final int TRANSACTION_DOOMED = 3930;
    public static final int XML_TOO_DEEP = 6335;
    public static final int NO_SUCH_SAVEPOINT = 6401;
    public static final int VALUE_TOO_LARGE = 7119;
    public static final int CONVERSION_FAILED = 8114;
    public static final int ARITHMETIC_OVERFLOW = 8115;
    public static final int COLUMN_NOT_GROUPED = 8120;
    public static final int DIVIDE_BY_ZERO = 8134;
    public static final int STRING_TRUNCATED = 8152;
    public static final int COLUMN_NAME_COUNT = 8158;
    public static final int BAD_GUID = 8169;
    public static final int PARAMETER_MISMATCH = 8178;
    public static final int DESCRIPTION_MISSING = 8422;
    public static final int RECEIVE_ASSIGNS_AND_RETURNS = 8447;
    public static final int RECEIVE_ASSIGNS_WITH_INTO = 8450;
    public static final int ALTER_SERVICE_EMPTY = 8493;
    public static final int XML_PARSING = 9400;
    public static final int BAD_ROUTE_LIFETIME = 9746;
    public static final int RETHROW_OUTSIDE_CATCH = 10704;
    public static final int VALUES_COLUMN_COUNT = 10709;
    public static final int PASSWORD_EMPTY = 15116;
    public static final int CANNOT_REVERT = 15196;
    public static final int CANNOT_WRITE_FILE = 15240;
    public static final int BAD_CERTIFICATE_OPTION = 15297;
    public static final int WRONG_KEY_PASSWORD = 15465;
    public static final int CURSOR_ALREADY_OPEN = 16905;
    public static final int NO_SUCH_CURSOR = 16916;
    public static final int CURSOR_NOT_OPEN = 16917;
    public static final int FETCH_COLUMN_COUNT = 16924;
    public static final int BAD_THROW_NUMBER = 35100;
    public static final int NOT_SUPPORTED = 40100;
    public static final int CONFLICT = 40101;
    public static final int TOO_LARGE = 40102;

    private SqlErrorNumber() {}
}
