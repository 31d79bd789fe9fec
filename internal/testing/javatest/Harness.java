import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.tools.ToolProvider;

/**
 * Runs generated tests against many programs in one JVM. The tests are in the folder "tests". Each line of
 * "jobs" has the folder of a program and the names of some tests. For each line it prints the program, and
 * either "invalid", if that does not compile, or the outcome of each test.
 */
class Harness {
    static final Set<Thread> seen = new HashSet<>();

    static boolean compile(Path folder, OutputStream errors) throws Exception {
        List<String> args = new ArrayList<>(List.of("-nowarn", "-proc:none", "-encoding", "UTF-8", "-d", folder.toString()));
        try (Stream<Path> files = Files.walk(folder)) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(args::add);
        }
        return ToolProvider.getSystemJavaCompiler().run(null, errors, errors, args.toArray(new String[0])) == 0;
    }

    static String outcome(Path program, String name, int millis) throws Exception {
        System.setProperty("clprove.timeout", "" + millis);
        try (URLClassLoader loader = new URLClassLoader(new URL[] {program.toUri().toURL(), Path.of("tests").toUri().toURL()})) {
            Constructor<?> constructor = loader.loadClass(name).getDeclaredConstructor();
            Method test = constructor.getDeclaringClass().getDeclaredMethod("keepsItsContract");
            AccessibleObject.setAccessible(new AccessibleObject[] {constructor, test}, true);
            test.invoke(constructor.newInstance());
            return "passes";
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof org.opentest4j.TestAbortedException) return "skipped";
            if (!(e.getCause() instanceof AssertionError)) throw e;
            if (e.getCause().getCause() instanceof VirtualMachineError) return "exhausts";
            if (!e.getCause().getMessage().startsWith("the call does not end")) return "fails";
            return isEndless() ? "exhausts" : outcome(program, name, Integer.MAX_VALUE);
        }
    }

    /** Waits until the call that has timed out ends or has had a second of CPU time, so that a busy machine changes no outcome. */
    @SuppressWarnings({"deprecation", "removal"})
    static boolean isEndless() throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!thread.getName().startsWith("junit-timeout") || !seen.add(thread)) continue;
            while (thread.isAlive() && ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) < 1e9) thread.join(20);
            if (!thread.isAlive()) continue;
            try {
                thread.stop();
            } catch (UnsupportedOperationException e) {
                // A newer JVM lets it run until the end.
            }
            return true;
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        java.io.PrintStream out = System.out;
        System.setOut(new java.io.PrintStream(OutputStream.nullOutputStream()));
        if (!compile(Path.of("tests"), System.err)) System.exit(1);
        for (String line : Files.readAllLines(Path.of("jobs"))) {
            String[] words = line.split(" ");
            String outcomes = compile(Path.of(words[0]), OutputStream.nullOutputStream()) ? "" : " invalid";
            for (int i = 1; i < words.length && !outcomes.endsWith("invalid"); i++) {
                outcomes += " " + outcome(Path.of(words[0]), words[i], 300);
            }
            out.println(words[0] + outcomes);
        }
        System.exit(0);
    }
}
