// An outline of Java's standard library, for the types of what its containers give, and for telling overloads apart. It
// is never compiled or shown. All packages' names stand side by side, and `__int` is `int`.

class Object {
    boolean equals(Object other);
    int hashCode();
    String toString();
    Class getClass();
    Object clone();
    void notify();
    void notifyAll();
    void wait();
}

final class __boolean {} final class __byte {} final class __char {} final class __short {}
final class __int {} final class __long {} final class __float {} final class __double {}

@covariant final class array<T> implements Serializable, Cloneable {
    int length;
    T __index();
    Iterator<T> iterator();
    T[] clone();
}

@marker interface Serializable {}
@marker interface Cloneable {}
interface Comparable<T> { int compareTo(T other); }
interface Appendable {}
interface CharSequence { int length(); char charAt(int at); CharSequence subSequence(int start, int end); }
class Number implements Serializable { int intValue(); long longValue(); float floatValue(); double doubleValue(); }
final class Boolean implements Comparable<Boolean>, Serializable { static Boolean TRUE, FALSE; boolean booleanValue(); }
final class Character implements Comparable<Character>, Serializable { char charValue(); }
final class Byte extends Number implements Comparable<Byte> {}
final class Short extends Number implements Comparable<Short> {}
final class Integer extends Number implements Comparable<Integer> {
    static int MIN_VALUE, MAX_VALUE;
    static int parseInt(Object... text);
    static Integer valueOf(Object... value);
    static String toString(Object... value);
}
final class Long extends Number implements Comparable<Long> {
    static long MIN_VALUE, MAX_VALUE;
    static long parseLong(Object... text);
    static Long valueOf(Object... value);
}
final class Float extends Number implements Comparable<Float> {}
final class Double extends Number implements Comparable<Double> {}

final class String implements CharSequence, Comparable<String>, Serializable {
    static String valueOf(Object... value);
    static String format(Object... values);
    static String join(Object... parts);
    String substring(int... bounds);
    String trim();
    String toLowerCase(Object... locale);
    String toUpperCase(Object... locale);
    String replace(Object old, Object value);
    String replaceAll(String old, String value);
    String replaceFirst(String old, String value);
    String concat(String more);
    String[] split(Object... pattern);
    char[] toCharArray();
    byte[] getBytes(Object... encoding);
    int indexOf(Object... wanted);
    int lastIndexOf(Object... wanted);
    int codePointAt(int at);
    boolean isEmpty();
    boolean contains(Object part);
    boolean startsWith(Object... part);
    boolean endsWith(Object part);
    boolean equalsIgnoreCase(String other);
}
final class StringBuilder implements CharSequence, Appendable, Serializable {
    StringBuilder append(Object... more);
    String substring(int... bounds);
}
final class StringBuffer implements CharSequence, Appendable, Serializable { StringBuffer append(Object... more); }
final class Class<T> implements Type, Serializable {
    T cast(Object value);
    T newInstance();
    T[] getEnumConstants();
    String getName();
    String getSimpleName();
    Class getSuperclass();
    Class getEnclosingClass();
    Class getComponentType();
}
@marker interface Type {}
class Enum<E> implements Comparable<E>, Serializable {
    static E[] values();
    static E valueOf(String name);
    String name();
    int ordinal();
}
final class Math {
    static <T> T min(T one, T other);
    static <T> T max(T one, T other);
    static <T> T abs(T value);
}

@marker interface Closeable {}
class InputStream implements Closeable {}
class OutputStream implements Closeable {}
class Reader implements Closeable {}
class Writer implements Appendable, Closeable {}
class File implements Comparable<File>, Serializable { Path toPath(); String getName(); String getPath(); }
interface Path extends Comparable<Path> { File toFile(); Path resolve(Object other); Path getParent(); }
class Charset { static Charset forName(String name); String name(); String displayName(); }

interface Runnable { void run(); }
interface Callable<R> { R call(); }
interface Supplier<R> { R get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T one, U other); }
interface Predicate<T> { boolean test(T value); }
interface BiPredicate<T, U> { boolean test(T one, U other); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T one, U other); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Comparator<T> {
    int compare(T one, T other);
    static <U> Comparator<U> comparing(Function<U, Object> key) {}
    static <U> Comparator<U> comparingInt(Function<U, Object> key) {}
    default Comparator<T> thenComparing(Function<T, Object> key) {}
    default Comparator<T> reversed() {}
}

interface Iterator<T> { T next(); boolean hasNext(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Enumeration<T> { T nextElement(); }
interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> visit); }
interface Collection<T> extends Iterable<T> {
    int size();
    boolean isEmpty();
    boolean add(T value);
    boolean addAll(Collection<T> values);
    boolean remove(Object value);
    boolean contains(Object value);
    boolean removeIf(Predicate<T> test);
    Stream<T> stream();
    Stream<T> parallelStream();
    <A> A toArray(A array);
}
interface List<T> extends Collection<T> {
    static <U> List<U> of(U... values) {}
    static <U> List<U> copyOf(Collection<U> values) {}
    T get(int at);
    T set(int at, T value);
    T remove(int at);
    T getFirst();
    T getLast();
    void add(int at, T value);
    int indexOf(Object value);
    void sort(Comparator<T> order);
    List<T> subList(int start, int end);
    ListIterator<T> listIterator(int... at);
}
interface Set<T> extends Collection<T> { static <U> Set<U> of(U... values) {} }
interface Queue<T> extends Collection<T> { T peek(); T poll(); T take(); T remove(); }
interface Deque<T> extends Queue<T> {
    T pop(); T getFirst(); T getLast(); T peekFirst(); T peekLast();
    T pollFirst(); T pollLast(); T removeFirst(); T removeLast();
}
class AbstractList<T> implements List<T> {}
class ArrayList<T> implements List<T> { ArrayList(Collection<T> values) {} }
class LinkedList<T> implements List<T>, Deque<T> {}
class CopyOnWriteArrayList<T> implements List<T> {}
class Vector<T> implements List<T> {}
class Stack<T> extends Vector<T> { T pop(); T peek(); }
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class AbstractSet<T> implements Set<T> {}
class HashSet<T> implements Set<T> {}
class LinkedHashSet<T> extends HashSet<T> {}
class TreeSet<T> implements Set<T> { T first(); T last(); }
class EnumSet<T> implements Set<T> {}

interface Map<K, V> {
    interface Entry<K, V> { K getKey(); V getValue(); }
    int size();
    V get(Object key);
    V getOrDefault(Object key, V other);
    V put(K key, V value);
    V putIfAbsent(K key, V value);
    V remove(Object key);
    V computeIfAbsent(K key, Function<K, V> make);
    V compute(K key, BiFunction<K, V, V> make);
    V merge(K key, V value, BiFunction<V, V, V> join);
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();
    void forEach(BiConsumer<K, V> visit);
}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class IdentityHashMap<K, V> implements Map<K, V> {}
class WeakHashMap<K, V> implements Map<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}

final class Optional<T> {
    static <U> Optional<U> of(U value);
    static <U> Optional<U> ofNullable(U value);
    T get();
    T orElse(T other);
    T orElseGet(Supplier<T> other);
    T orElseThrow(Object... error);
    void ifPresent(Consumer<T> visit);
    Optional<T> filter(Predicate<T> test);
    <U> Optional<U> map(Function<T, U> change);
    <U> Optional<U> flatMap(Function<T, Optional<U>> change);
}
interface Stream<T> {
    static <U> Stream<U> of(U... values) {}
    Stream<T> filter(Predicate<T> test);
    Stream<T> peek(Consumer<T> visit);
    Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct();
    Stream<T> limit(long count);
    Stream<T> skip(long count);
    <U> Stream<U> map(Function<T, U> change);
    <U> Stream<U> flatMap(Function<T, Stream<U>> change);
    Stream<Integer> mapToInt(Function<T, Object> change);
    void forEach(Consumer<T> visit);
    boolean anyMatch(Predicate<T> test);
    boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst();
    Optional<T> findAny();
    Optional<T> min(Comparator<T> order);
    Optional<T> max(Comparator<T> order);
    List<T> toList();
    Iterator<T> iterator();
}

class ThreadLocal<T> { T get(); }
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class AtomicReference<T> { T get(); T getAndSet(T value); }
interface Future<T> { T get(Object... wait); }
class CompletableFuture<T> implements Future<T> {
    T join();
    <U> CompletableFuture<U> thenApply(Function<T, U> change);
    CompletableFuture<Object> thenAccept(Consumer<T> visit);
}

final class Objects { static <T> T requireNonNull(T value, Object... message); }
final class Arrays {
    static <T> List<T> asList(T[] values);
    static <T> List<T> asList(T... values);
    static <T> Stream<T> stream(T[] values);
    static <A> A copyOf(A array, int length);
}
final class Collections {
    static <T> List<T> emptyList();
    static <T> List<T> singletonList(T value);
    static <T> Set<T> singleton(T value);
    static <T> List<T> unmodifiableList(List<T> values);
    static <T> Set<T> unmodifiableSet(Set<T> values);
    static <K, V> Map<K, V> unmodifiableMap(Map<K, V> values);
    static <T> void sort(List<T> values, Comparator<T>... order);
}
