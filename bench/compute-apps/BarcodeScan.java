// ZXing printing QR codes and reading them from noisy pictures: bit matrices, finite fields and geometry.
// packages: libzxing-core-java
// jars: core.jar
import com.google.zxing.BarcodeFormat;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.LuminanceSource;
import com.google.zxing.PlanarYUVLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import com.google.zxing.qrcode.QRCodeWriter;
import java.util.Random;
import java.util.function.LongSupplier;

public final class BarcodeScan implements LongSupplier {
    private static final int LABELS = 30;
    private static final int PIXELS = 280;

    private final String[] labels = new String[LABELS];
    private final byte[] noise = new byte[PIXELS * PIXELS];

    public BarcodeScan() {
        Random random = new Random(203);
        for (int i = 0; i < LABELS; i++) {
            StringBuilder label = new StringBuilder("parcel");
            for (int n = 5 + random.nextInt(25); n > 0; n--) {
                label.append('/').append(Integer.toString(random.nextInt(1 << 30), 36));
            }
            labels[i] = label.toString();
        }
        for (int i = 0; i < noise.length; i++) {
            noise[i] = (byte) (random.nextInt(400) == 0 ? 120 : random.nextInt(20));
        }
    }

    private LuminanceSource photograph(BitMatrix print) {
        byte[] pixels = new byte[PIXELS * PIXELS];
        for (int y = 0, i = 0; y < PIXELS; y++) {
            for (int x = 0; x < PIXELS; x++, i++) {
                pixels[i] = (byte) (print.get(x, y) ? 30 + noise[i] : 220 - noise[i]);
            }
        }
        return new PlanarYUVLuminanceSource(pixels, PIXELS, PIXELS, 0, 0, PIXELS, PIXELS, false);
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (String label : labels) {
            try {
                BitMatrix print = new QRCodeWriter().encode(label, BarcodeFormat.QR_CODE, PIXELS, PIXELS);
                BinaryBitmap picture = new BinaryBitmap(new HybridBinarizer(photograph(print)));
                sum = sum * 31 + new QRCodeReader().decode(picture).getText().hashCode();
            } catch (ReaderException unreadable) {
                sum++;
            } catch (WriterException e) {
                throw new IllegalStateException(e);
            }
        }
        return sum;
    }
}
