package dev.parley.engine.store;

import java.util.HexFormat;
import javax.transaction.xa.Xid;

/** An XA branch id that compares by value. The two parts are in hexadecimal. */
public record BranchId(int formatId, String global, String qualifier) implements Xid {

    public static BranchId of(Xid xid) {
        HexFormat hex = HexFormat.of();
        return new BranchId(
                xid.getFormatId(),
                hex.formatHex(xid.getGlobalTransactionId()),
                hex.formatHex(xid.getBranchQualifier()));
    }

    @Override
    public int getFormatId() {
        return formatId;
    }

    @Override
    public byte[] getGlobalTransactionId() {
        return HexFormat.of().parseHex(global);
    }

    @Override
    public byte[] getBranchQualifier() {
        return HexFormat.of().parseHex(qualifier);
    }

    @Override
    public String toString() {
        return formatId + ":" + global + ":" + qualifier;
    }
}
