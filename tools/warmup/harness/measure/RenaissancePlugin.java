// Renaissance validates an operation after its tear-down, and reports results only then.
// The checksum is 0 if it passed.
package kiln.warmup;

import org.renaissance.Plugin;

public final class RenaissancePlugin implements Plugin.AfterOperationSetUpListener,
        Plugin.BeforeOperationTearDownListener, Plugin.MeasurementResultListener, Plugin.BenchmarkFailureListener {
    private boolean awaitsValidation;

    public RenaissancePlugin() {
        Recorder.initialize();
    }

    @Override
    public void afterOperationSetUp(String benchmark, int index, boolean isLast) {
        Recorder.start();
    }

    @Override
    public void beforeOperationTearDown(String benchmark, int index, long nanos) {
        Recorder.stop();
        awaitsValidation = true;
    }

    @Override
    public void onMeasurementResult(String benchmark, String metric, long value) {
        recordOnce(0);
    }

    @Override
    public void onBenchmarkFailure(String benchmark) {
        recordOnce(1);
    }

    private void recordOnce(long checksum) {
        if (awaitsValidation) {
            awaitsValidation = false;
            Recorder.record(checksum);
        }
    }
}
