// Written by clprove.

import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.time.Duration;
import java.util.*;
import java.util.function.*;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/**
 * Builds objects without their constructors, calls a method, and computes its contract.
 * Numbers in a contract have no bounds. A reference counts as the number of its object, and null as 0.
 */
abstract class ClproveRuntime {
    private final List<Object> objects = new ArrayList<>();
    private final Map<List<Object>, Object> before = new HashMap<>();
    private int given;
    protected Object result;
    protected Throwable thrown;

    static {
        ClproveRuntime.class.getClassLoader().setDefaultAssertionStatus(true);
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        if (name.endsWith("[]")) {
            return Array.newInstance(type(name.substring(0, name.length() - 2)), 0).getClass();
        }
        for (Class<?> c : List.of(boolean.class, char.class, byte.class, short.class, int.class, long.class)) {
            if (c.getName().equals(name)) return c;
        }
        return Class.forName(name);
    }

    private static Field field(String owner, String name) {
        try {
            Field field = type(owner).getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object converted(Object value, Class<?> to) {
        if (to == boolean.class) return is(value);
        if (to == char.class) return (char) num(value).intValue();
        if (to == byte.class) return num(value).byteValue();
        if (to == short.class) return num(value).shortValue();
        if (to == int.class) return num(value).intValue();
        if (to == long.class) return num(value).longValue();
        return value;
    }

    protected Object object(String name) throws Exception {
        Object unsafe = field("sun.misc.Unsafe", "theUnsafe").get(null);
        return known(unsafe.getClass().getMethod("allocateInstance", Class.class).invoke(unsafe, type(name)));
    }

    protected Object known(Object made) {
        objects.add(made);
        return made;
    }

    protected Object array(String name, int length) throws Exception {
        try {
            objects.add(Array.newInstance(type(name).getComponentType(), length));
        } catch (OutOfMemoryError e) {
            notChecked("this JVM has no room for an array of " + length + " elements");
        }
        return objects.get(objects.size() - 1);
    }

    protected void set(Object object, String owner, String name, Object value) throws Exception {
        Field field = field(owner, name);
        if (object != null || !Modifier.isFinal(field.getModifiers())) {
            field.set(object, converted(value, field.getType()));
        }
        before.put(List.of(num(object), owner, name), field.get(object));
    }

    protected void set(Object array, int index, Object value) {
        Array.set(array, index, converted(value, array.getClass().getComponentType()));
        before.put(List.of(num(array), num(index)), value);
    }

    /** Calls the method, such as "put(int,Node)", that the owner itself declares. "new" is a constructor. */
    protected void call(String owner, String signature, Object receiver, Object... arguments) throws Exception {
        given = objects.size();
        List<Executable> all = new ArrayList<>(List.of(type(owner).getDeclaredMethods()));
        all.addAll(List.of(type(owner).getDeclaredConstructors()));
        for (Executable method : all) {
            StringJoiner written = new StringJoiner(",", (method instanceof Method ? method.getName() : "new") + "(", ")");
            for (Class<?> parameter : method.getParameterTypes()) written.add(parameter.getSimpleName());
            if (method.isSynthetic() || !written.toString().equals(signature)) continue;
            if (method instanceof Constructor && Modifier.isAbstract(type(owner).getModifiers())) notChecked("the class is abstract");
            for (int i = 0; i < arguments.length; i++) arguments[i] = converted(arguments[i], method.getParameterTypes()[i]);
            method.setAccessible(true);
            Duration patience = Duration.ofMillis(Long.getLong("clprove.timeout", 5000));
            Assertions.assertTimeoutPreemptively(patience, () -> run(method, receiver, arguments), "the call does not end");
            if (thrown instanceof VirtualMachineError) Assertions.fail("the call throws " + thrown, thrown);
            return;
        }
        throw new NoSuchMethodException(owner + "." + signature);
    }

    private void run(Executable method, Object receiver, Object[] arguments) {
        try {
            Class<?> owner = method.getDeclaringClass();
            if (method instanceof Constructor) {
                result = known(((Constructor<?>) method).newInstance(arguments));
            } else if (receiver == null) {
                result = ((Method) method).invoke(null, arguments);
            } else {
                result = MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).unreflectSpecial((Method) method, owner)
                    .asFixedArity().bindTo(receiver).invokeWithArguments(arguments);
            }
        } catch (InvocationTargetException e) {
            thrown = e.getCause();
        } catch (Throwable e) {
            thrown = e;
        }
    }

    protected void check(String clause, boolean holds) {
        if (!holds) Assertions.fail(clause + (thrown == null ? "" : "; the call throws " + thrown), thrown);
    }

    protected static Object notChecked(String what) {
        Assumptions.assumeTrue(false, "not checked: " + what);
        return null;
    }

    /** Checks that a field has changed only in the objects that may be written. */
    protected void checkField(String clause, String owner, String name, Predicate<Object> assignable) {
        for (int o = 0; o <= given; o++) {
            check(clause, eq(get(o, owner, name), old(o, owner, name)) || assignable.test(o));
        }
    }

    protected void checkElements(String clause, Object array, Predicate<Object> assignable) {
        for (int i = 0; i < Array.getLength(array); i++) {
            check(clause, eq(get(array, i), old(array, i)) || assignable.test(i));
        }
    }

    private BigInteger num(Object value) {
        if (value instanceof BigInteger) return (BigInteger) value;
        if (value instanceof Number) return BigInteger.valueOf(((Number) value).longValue());
        if (value instanceof Character) return BigInteger.valueOf((Character) value);
        if (value == null || value instanceof Boolean) return is(value) ? BigInteger.ONE : BigInteger.ZERO;
        int i = 0;
        while (i < objects.size() && objects.get(i) != value) i++;
        if (i == objects.size()) objects.add(value);
        return BigInteger.valueOf(i + 1);
    }

    protected Object referent(Object reference) {
        return lt(0, reference) && !lt(objects.size(), reference) ? objects.get(num(reference).intValue() - 1) : null;
    }

    protected Object get(Object reference, String owner, String name) {
        Field field = field(owner, name);
        boolean has = Modifier.isStatic(field.getModifiers()) ? eq(reference, 0) : field.getDeclaringClass().isInstance(referent(reference));
        try {
            return has ? field.get(referent(reference)) : null;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    protected Object get(Object array, Object index) {
        if (lt(index, 0) || !lt(index, length(array))) return null;
        int i = num(index).intValue();
        return referent(array) instanceof String ? (Object) ((String) referent(array)).charAt(i) : Array.get(referent(array), i);
    }

    protected Object old(Object reference, String owner, String name) { return before.get(List.of(num(reference), owner, name)); }
    protected Object old(Object array, Object index) {
        return referent(array) instanceof String ? get(array, index) : before.get(List.of(num(array), num(index)));
    }

    protected Object oldAllocated() { return given; }

    /** Numbers all the objects that the known ones lead to. */
    protected Object allocated() {
        num(result);
        num(thrown);
        for (List<Object> entry : before.keySet()) {
            if (entry.size() == 3) num(get(entry.get(0), (String) entry.get(1), (String) entry.get(2)));
        }
        for (int i = 0; i < objects.size(); i++) {
            Object object = objects.get(i);
            if (object instanceof Object[]) for (Object element : (Object[]) object) num(element);
            for (Class<?> c = object.getClass(); c.getClassLoader() != null; c = c.getSuperclass()) {
                for (Field field : c.getDeclaredFields()) num(get(object, c.getName(), field.getName()));
            }
        }
        return objects.size();
    }

    protected Object length(Object reference) {
        Object object = referent(reference);
        if (object instanceof String) return ((String) object).length();
        return object != null && object.getClass().isArray() ? Array.getLength(object) : 0;
    }

    protected Object classOf(Object reference, Map<String, Integer> numbers) {
        return referent(reference) == null ? 0 : numbers.getOrDefault(referent(reference).getClass().getTypeName(), 0);
    }

    protected static boolean is(Object value) { return Boolean.TRUE.equals(value); }
    protected static Object big(String digits) { return new BigInteger(digits); }
    protected boolean eq(Object x, Object y) { return num(x).equals(num(y)); }
    protected boolean lt(Object x, Object y) { return num(x).compareTo(num(y)) < 0; }
    protected Object add(Object x, Object y) { return num(x).add(num(y)); }
    protected Object sub(Object x, Object y) { return num(x).subtract(num(y)); }
    protected Object mul(Object x, Object y) { return num(x).multiply(num(y)); }
    protected Object neg(Object x) { return num(x).negate(); }
    protected Object min(Object x, Object y) { return num(x).min(num(y)); }
    protected Object max(Object x, Object y) { return num(x).max(num(y)); }
    protected Object div(Object x, Object y) { return num(sub(x, mod(x, y))).divide(num(y)); }

    protected Object mod(Object x, Object y) {
        if (eq(y, 0)) notChecked("the contract divides by zero");
        return num(x).mod(num(y).abs());
    }

    protected static Object either(boolean first, Supplier<Object> x, Supplier<Object> y) { return first ? x.get() : y.get(); }
    protected static Object map(UnaryOperator<Object> values) { return values; }

    @SuppressWarnings("unchecked")
    protected static Object select(Object map, Object key) { return ((UnaryOperator<Object>) map).apply(key); }

    private List<Object> range(Object from, Object to) {
        if (lt(1_000_000, sub(to, from))) notChecked("the contract ranges over more than a million numbers");
        List<Object> all = new ArrayList<>();
        for (Object k = from; lt(k, to); k = add(k, 1)) all.add(k);
        return all;
    }

    protected boolean forall(Object least, Object most, Predicate<Object> holds) {
        return range(least, add(most, 1)).stream().allMatch(holds);
    }

    protected Object fold(BinaryOperator<Object> join, Object ofNone, Object map, Object from, Object to) {
        return range(from, to).stream().map(k -> (Object) num(select(map, k))).reduce(join).orElse(ofNone);
    }
}
