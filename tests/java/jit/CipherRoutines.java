// AES in each mode and key size, fed in pieces of any length, in place and not; and a cipher that is not AES.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=com.sun.crypto.provider.CounterMode::crypt,com.sun.crypto.provider.AESCrypt::encryptBlock
import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class CipherRoutines {
    static final Random random = new Random(27);

    static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    static byte[] crypt(Cipher cipher, byte[] input) throws Exception {
        boolean inPlace = random.nextBoolean();
        byte[] output = Arrays.copyOf(input, input.length + 32);
        int cut = inPlace ? 0 : random.nextInt(input.length + 1) & -(1 << random.nextInt(6));
        int done = cipher.update(input, 0, cut, output, 0);
        return Arrays.copyOf(output, done + cipher.doFinal(inPlace ? output : input, cut, input.length - cut, output, done));
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/GCM/NoPadding", "AES/CFB/NoPadding", "DES/CBC/PKCS5Padding", "DES/CTR/NoPadding")) {
            Cipher cipher = Cipher.getInstance(name);
            boolean isAes = name.startsWith("AES");
            int hash = 0;
            for (int round = 0; round < (isAes ? 90 : 10); round++) {
                SecretKeySpec key = new SecretKeySpec(bytes(isAes ? 16 + round % 3 * 8 : 8), name.substring(0, 3));
                byte[] iv = bytes(cipher.getBlockSize()), plain = bytes(random.nextInt(round % 10 == 0 ? 20_000 : 1200) & -(1 << round % 5));
                if (round % 2 == 0) Arrays.fill(iv, round % 4, iv.length - 1, (byte) -1); // for a carry through the counter
                var parameters = name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv);
                cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
                byte[] secret = crypt(cipher, plain);
                cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                if (!Arrays.equals(crypt(cipher, secret), plain)) throw new AssertionError(name + " in round " + round);
                hash = 31 * hash + Arrays.hashCode(secret);
            }
            System.out.println(name + " " + hash);
        }
    }
}
