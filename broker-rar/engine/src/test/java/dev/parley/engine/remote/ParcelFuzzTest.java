package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogError;
import dev.parley.testing.FuzzTarget;
import java.util.List;
import java.util.UUID;

/** Packets from another broker, and the letters in them. */
class ParcelFuzzTest extends FuzzTarget {

    @Override
    protected List<byte[]> seeds() {
        UUID conversation = UUID.fromString("0190a1b2-c3d4-7000-8000-000000000001");
        Label label = new Label(conversation, true, "Server", "a broker", "Client", conversation);
        Letter.Receipt receipt = new Letter.Receipt(new Position(2, 0), false, 1);
        List<Piece> pieces = List.of(
                new Piece(Position.START, "Order", 1, 3, new byte[] {1, 'o', 'k'}),
                new Piece(new Position(1, 0), null, 0, 0, new byte[0]));
        Extension extension =
                new Extension(new Digest(-1), true, List.of(Digest.START, new Digest(1), new Digest(2)), true);
        Letter messages =
                new Letter(Letter.Purpose.MESSAGES, receipt, new Letter.Opening("Talk", 99), pieces, null, extension);
        byte[] credentials = new Credentials(new byte[] {7}, new byte[] {8}, new byte[0], new byte[0]).encode();
        Letter gone = Letter.gone(new DialogError(-1, "Gone"));
        return List.of(
                pack(List.of(Parcel.of(label, 5, messages, null, credentials))),
                pack(List.of(
                        Parcel.of(label, 5, gone, null, Parcel.NO_CREDENTIALS), Parcel.notice(label, 6, "Later"))));
    }

    @Override
    protected boolean accepts(byte[] packet) {
        List<Parcel> parcels;
        List<Letter> letters;
        try {
            parcels = Parcel.unpack(packet);
            letters = parcels.stream()
                    .filter(parcel -> parcel.form() != Parcel.Form.NOTICE)
                    .flatMap(parcel -> parcel.open(null).stream())
                    .toList();
        } catch (WireReader.MalformedException refusal) {
            return false;
        }
        byte[] again = pack(parcels);
        assertThat(pack(Parcel.unpack(again))).isEqualTo(again);
        assertThat(Parcel.unpack(again).stream().map(Parcel::label))
                .isEqualTo(parcels.stream().map(Parcel::label).toList());
        parcels.forEach(parcel -> assertThat(parcel.noticeText()).doesNotContain("\n"));
        for (Letter letter : letters) {
            Letter copy = Letter.decode(
                    letter.encode(), Extension.decode(letter.extension().appendTo(Parcel.NO_CREDENTIALS)));
            assertThat(copy.extension()).isEqualTo(letter.extension());
            assertThat(copy.encode()).isEqualTo(letter.encode());
            assertThat(copy.receipt()).isEqualTo(letter.receipt());
            assertThat(copy.opening()).isEqualTo(letter.opening());
            assertThat(copy.error()).isEqualTo(letter.error());
            assertThat(copy.pieces()).hasSameSizeAs(letter.pieces());
        }
        return true;
    }

    private static byte[] pack(List<Parcel> parcels) {
        WireWriter out = new WireWriter(256);
        parcels.forEach(parcel -> parcel.write(out));
        return out.toBytes();
    }
}
