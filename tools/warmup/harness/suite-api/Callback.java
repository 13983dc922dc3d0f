// This folder declares what the harness uses of the suites, for javac alone. The user's jar has the real classes.
package org.dacapo.harness;

public class Callback {
    public Callback(CommandLineArgs arguments) {}

    public void start(String benchmark) {}

    public void stop() {}

    public void stop(long millis) {}

    public void complete(String benchmark, boolean valid) {}
}
