// DaCapo calls start, stop and complete around each iteration. The checksum is 0 if the iteration passed validation.
package kiln.warmup;

import org.dacapo.harness.Callback;
import org.dacapo.harness.CommandLineArgs;

public final class DaCapoCallback extends Callback {
    public DaCapoCallback(CommandLineArgs arguments) {
        super(arguments);
        Recorder.initialize();
    }

    @Override
    public void start(String benchmark) {
        super.start(benchmark);
        Recorder.start();
    }

    @Override
    public void stop(long millis) {
        Recorder.stop();
        super.stop(millis);
    }

    /** As the first release of DaCapo 9.12 calls it. */
    @Override
    public void stop() {
        Recorder.stop();
        super.stop();
    }

    @Override
    public void complete(String benchmark, boolean valid) {
        Recorder.record(valid ? 0 : 1);
        super.complete(benchmark, valid);
    }
}
