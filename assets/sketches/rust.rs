// An outline of Rust's standard library, for the types of what its containers and wrappers give.
// It is never compiled or shown. All modules' names stand side by side, references are left out,
// and every iterator is an `impl Iterator`.

// What any value may have, by a derived or a blanket implementation.
trait __Value {
    fn clone(&self) -> Self;
    fn to_owned(&self) -> Self;
    fn to_string(&self) -> String;
    fn default() -> Self;
    fn from(value: _) -> Self;
    fn into(self) -> _;
    fn try_into(self) -> Result<_, _>;
    fn try_from(value: _) -> Result<Self, _>;
    fn eq(&self, other: Self) -> bool;
    fn ne(&self, other: Self) -> bool;
    fn cmp(&self, other: Self) -> Ordering;
    fn partial_cmp(&self, other: Self) -> Option<Ordering>;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn clamp(self, low: Self, high: Self) -> Self;
    fn hash(&self, state: _);
    fn fmt(&self, formatter: _) -> Result<(), _>;
}

struct bool; struct char; struct integer; struct f32; struct f64; struct Ordering;
struct u8; struct u16; struct u32; struct u64; struct u128; struct usize;
struct i8; struct i16; struct i32; struct i64; struct i128; struct isize;
struct tuple<T>;
impl bool {
    fn then<T>(self, make: impl FnOnce() -> T) -> Option<T>;
    fn then_some<T>(self, value: T) -> Option<T>;
}

trait Clone {} trait Copy {} trait Send {} trait Sync {} trait Sized {} trait Unpin {} trait Drop {}
trait Default { fn default() -> Self; }
trait PartialEq {} trait Eq {} trait PartialOrd {} trait Ord {} trait Extend {}
trait ToOwned {} trait ToString {} trait From {} trait TryFrom {} trait TryInto {} trait FromIterator {}
trait Fn {} trait FnMut {} trait FnOnce {}
trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(&self) -> T; }
trait AsMut<T> { fn as_mut(&mut self) -> T; }
trait Borrow<T> { fn borrow(&self) -> T; }
trait Deref { type Target; fn deref(&self) -> Self::Target; }
trait DerefMut: Deref {}
trait Future { type Output; fn __await(self) -> Self::Output; }

fn drop<T>(value: T);
fn size_of() -> usize;
fn take<T>(place: T) -> T;
fn replace<T>(place: T, value: T) -> T;
fn min<T>(one: T, other: T) -> T;
fn max<T>(one: T, other: T) -> T;
fn once<T>(value: T) -> impl Iterator<Item = T>;
fn repeat<T>(value: T) -> impl Iterator<Item = T>;
fn from_fn<T>(next: impl FnMut() -> Option<T>) -> impl Iterator<Item = T>;
fn successors<T>(first: Option<T>, next: impl FnMut(T) -> Option<T>) -> impl Iterator<Item = T>;

// The macros that a crate may define again, and what some give. `T` is the type of the first argument.
macro_rules! assert {} macro_rules! assert_eq {} macro_rules! assert_ne {} macro_rules! debug_assert {}
macro_rules! print {} macro_rules! println {} macro_rules! eprint {} macro_rules! eprintln {} macro_rules! dbg {}
macro_rules! format {} macro_rules! write {} macro_rules! writeln {} macro_rules! vec {} macro_rules! matches {}
macro_rules! panic {} macro_rules! todo {} macro_rules! unimplemented {} macro_rules! unreachable {}
fn __vec<T>() -> Vec<T>;
fn __dbg<T>() -> T;
fn __format() -> String;
fn __matches() -> bool;
fn __panic() -> !;
fn __todo() -> !;
fn __unimplemented() -> !;
fn __unreachable() -> !;

enum Option<T> { None, Some(T) }
use Option::{None, Some};
impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn expect(self, message: str) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: impl FnOnce() -> T) -> T;
    fn unwrap_or_default(self) -> T;
    fn as_ref(&self) -> Self;
    fn as_mut(&mut self) -> Self;
    fn as_deref(&self) -> Self;
    fn as_deref_mut(&mut self) -> Self;
    fn as_slice(&self) -> [T];
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn take(&mut self) -> Self;
    fn replace(&mut self, value: T) -> Self;
    fn insert(&mut self, value: T) -> T;
    fn get_or_insert(&mut self, value: T) -> T;
    fn get_or_insert_with(&mut self, make: impl FnOnce() -> T) -> T;
    fn or(self, other: Self) -> Self;
    fn or_else(self, other: impl FnOnce() -> Self) -> Self;
    fn filter(self, test: impl FnOnce(T) -> bool) -> Self;
    fn inspect(self, look: impl FnOnce(T)) -> Self;
    fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool;
    fn is_none_or(self, test: impl FnOnce(T) -> bool) -> bool;
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Option<U>;
    fn map_or<U>(self, other: U, change: impl FnOnce(T) -> U) -> U;
    fn map_or_else<U>(self, other: impl FnOnce() -> U, change: impl FnOnce(T) -> U) -> U;
    fn and<U>(self, other: Option<U>) -> Option<U>;
    fn and_then<U>(self, change: impl FnOnce(T) -> Option<U>) -> Option<U>;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn flatten(self) -> T;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, error: impl FnOnce() -> E) -> Result<T, E>;
    fn iter(&self) -> impl Iterator<Item = T>;
    fn iter_mut(&mut self) -> impl Iterator<Item = T>;
    // These two are `anyhow`'s.
    fn context(self, context: _) -> Result<T, _>;
    fn with_context(self, context: _) -> Result<T, _>;
}
impl<T> IntoIterator for Option<T> { type Item = T; }

enum Result<T, E> { Ok(T), Err(E) }
use Result::{Err, Ok};
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T;
    fn expect(self, message: str) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: impl FnOnce(E) -> T) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_err(self) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(&self) -> Self;
    fn as_mut(&mut self) -> Self;
    fn is_ok_and(self, test: impl FnOnce(T) -> bool) -> bool;
    fn inspect(self, look: impl FnOnce(T)) -> Self;
    fn inspect_err(self, look: impl FnOnce(E)) -> Self;
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Result<U, E>;
    fn map_or<U>(self, other: U, change: impl FnOnce(T) -> U) -> U;
    fn map_err<F>(self, change: impl FnOnce(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, change: impl FnOnce(T) -> Result<U, E>) -> Result<U, E>;
    fn or_else<F>(self, other: impl FnOnce(E) -> Result<T, F>) -> Result<T, F>;
    fn context(self, context: _) -> Result<T, _>;
    fn with_context(self, context: _) -> Result<T, _>;
}
impl<T, E> IntoIterator for Result<T, E> { type Item = T; }

enum Poll<T> { Pending, Ready(T) }

trait IntoIterator {
    type Item;
    fn into_iter(self) -> impl Iterator<Item = Self::Item>;
}
trait Iterator: IntoIterator<Item = Self::Item> {
    type Item;
    fn next(&mut self) -> Option<Self::Item>;
    fn next_back(&mut self) -> Option<Self::Item>;
    fn peek(&mut self) -> Option<Self::Item>;
    fn next_if(&mut self, test: impl FnOnce(Self::Item) -> bool) -> Option<Self::Item>;
    fn nth(&mut self, position: usize) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn min_by_key(self, key: impl FnMut(Self::Item) -> _) -> Option<Self::Item>;
    fn max_by_key(self, key: impl FnMut(Self::Item) -> _) -> Option<Self::Item>;
    fn min_by(self, order: impl FnMut(Self::Item, Self::Item) -> _) -> Option<Self::Item>;
    fn max_by(self, order: impl FnMut(Self::Item, Self::Item) -> _) -> Option<Self::Item>;
    fn reduce(self, join: impl FnMut(Self::Item, Self::Item) -> _) -> Option<Self::Item>;
    fn find(&mut self, test: impl FnMut(Self::Item) -> bool) -> Option<Self::Item>;
    fn rfind(&mut self, test: impl FnMut(Self::Item) -> bool) -> Option<Self::Item>;
    fn find_map<B>(&mut self, change: impl FnMut(Self::Item) -> Option<B>) -> Option<B>;
    fn position(&mut self, test: impl FnMut(Self::Item) -> bool) -> Option<usize>;
    fn rposition(&mut self, test: impl FnMut(Self::Item) -> bool) -> Option<usize>;
    fn any(&mut self, test: impl FnMut(Self::Item) -> bool) -> bool;
    fn all(&mut self, test: impl FnMut(Self::Item) -> bool) -> bool;
    fn for_each(self, visit: impl FnMut(Self::Item));
    fn try_for_each<R>(self, visit: impl FnMut(Self::Item) -> R) -> R;
    fn fold<B>(self, first: B, join: impl FnMut(B, Self::Item) -> B) -> B;
    fn try_fold<B, R>(self, first: B, join: impl FnMut(B, Self::Item) -> R) -> R;
    fn collect<B>(self) -> B;
    fn count(self) -> usize;
    fn partition(self, test: impl FnMut(Self::Item) -> bool) -> _;
    fn filter(self, test: impl FnMut(Self::Item) -> bool) -> impl Iterator<Item = Self::Item>;
    fn take_while(self, test: impl FnMut(Self::Item) -> bool) -> impl Iterator<Item = Self::Item>;
    fn skip_while(self, test: impl FnMut(Self::Item) -> bool) -> impl Iterator<Item = Self::Item>;
    fn inspect(self, look: impl FnMut(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn chain(self, others: _) -> impl Iterator<Item = Self::Item>;
    fn take(self, count: usize) -> impl Iterator<Item = Self::Item>;
    fn skip(self, count: usize) -> impl Iterator<Item = Self::Item>;
    fn step_by(self, step: usize) -> impl Iterator<Item = Self::Item>;
    fn rev(self) -> impl Iterator<Item = Self::Item>;
    fn cloned(self) -> impl Iterator<Item = Self::Item>;
    fn copied(self) -> impl Iterator<Item = Self::Item>;
    fn cycle(self) -> impl Iterator<Item = Self::Item>;
    fn peekable(self) -> impl Iterator<Item = Self::Item>;
    fn by_ref(&mut self) -> Self;
    fn enumerate(self) -> impl Iterator<Item = (usize, Self::Item)>;
    fn zip<B>(self, others: impl IntoIterator<Item = B>) -> impl Iterator<Item = (Self::Item, B)>;
    fn map<B>(self, change: impl FnMut(Self::Item) -> B) -> impl Iterator<Item = B>;
    fn filter_map<B>(self, change: impl FnMut(Self::Item) -> Option<B>) -> impl Iterator<Item = B>;
    fn map_while<B>(self, change: impl FnMut(Self::Item) -> Option<B>) -> impl Iterator<Item = B>;
    fn flat_map<B, I: IntoIterator<Item = B>>(self, change: impl FnMut(Self::Item) -> I) -> impl Iterator<Item = B>;
    fn flatten(self) -> impl Iterator<Item = __Element<Self::Item>>;
}
trait DoubleEndedIterator: Iterator<Item = Self::Item> { type Item; }
trait ExactSizeIterator: Iterator<Item = Self::Item> { type Item; }
type Iter<T> = impl Iterator<Item = T>;
type IterMut<T> = impl Iterator<Item = T>;
type IntoIter<T> = impl Iterator<Item = T>;
type Peekable<I> = I;

// What iterating over a `T` gives, worked out once `T` is known.
struct __Element<T>;

struct Range<T> { start: T, end: T }
impl<T> Iterator for Range<T> { type Item = T; }

struct slice<T>;
impl<T> slice<T> {
    fn index(&self, position: usize) -> T;
    fn get(&self, position: usize) -> Option<T>;
    fn get_mut(&mut self, position: usize) -> Option<T>;
    fn first(&self) -> Option<T>;
    fn first_mut(&mut self) -> Option<T>;
    fn last(&self) -> Option<T>;
    fn last_mut(&mut self) -> Option<T>;
    fn iter(&self) -> impl Iterator<Item = T>;
    fn iter_mut(&mut self) -> impl Iterator<Item = T>;
    fn chunks(&self, size: usize) -> impl Iterator<Item = [T]>;
    fn windows(&self, size: usize) -> impl Iterator<Item = [T]>;
    fn split_at(&self, position: usize) -> ([T], [T]);
    fn split_at_mut(&mut self, position: usize) -> ([T], [T]);
    fn split_first(&self) -> Option<(T, [T])>;
    fn split_last(&self) -> Option<(T, [T])>;
    fn to_vec(&self) -> Vec<T>;
    fn as_ref(&self) -> Self;
    fn as_mut(&mut self) -> Self;
    fn map<U>(self, change: impl FnMut(T) -> U) -> [U];
    fn sort_by(&mut self, order: impl FnMut(T, T) -> _);
    fn sort_unstable_by(&mut self, order: impl FnMut(T, T) -> _);
    fn sort_by_key(&mut self, key: impl FnMut(T) -> _);
    fn sort_by_cached_key(&mut self, key: impl FnMut(T) -> _);
    fn sort_unstable_by_key(&mut self, key: impl FnMut(T) -> _);
    fn binary_search_by(&self, order: impl FnMut(T) -> _) -> Result<usize, usize>;
    fn binary_search_by_key(&self, wanted: _, key: impl FnMut(T) -> _) -> Result<usize, usize>;
    fn partition_point(&self, test: impl FnMut(T) -> bool) -> usize;
    fn len(&self) -> usize;
}
impl<T> IntoIterator for slice<T> { type Item = T; }

struct Vec<T>;
impl<T> Vec<T> {
    fn new() -> Self;
    fn with_capacity(room: usize) -> Self;
    fn deref(&self) -> [T];
    fn as_slice(&self) -> [T];
    fn as_mut_slice(&mut self) -> [T];
    fn push(&mut self, value: T);
    fn push_back(&mut self, value: T);
    fn pop(&mut self) -> Option<T>;
    fn pop_front(&mut self) -> Option<T>;
    fn pop_back(&mut self) -> Option<T>;
    fn front(&self) -> Option<T>;
    fn front_mut(&mut self) -> Option<T>;
    fn back(&self) -> Option<T>;
    fn back_mut(&mut self) -> Option<T>;
    fn peek(&self) -> Option<T>;
    fn remove(&mut self, position: usize) -> T;
    fn swap_remove(&mut self, position: usize) -> T;
    fn split_off(&mut self, position: usize) -> Self;
    fn drain(&mut self, range: _) -> impl Iterator<Item = T>;
    fn extract_if(&mut self, range: _, test: impl FnMut(T) -> bool) -> impl Iterator<Item = T>;
    fn retain(&mut self, test: impl FnMut(T) -> bool);
    fn retain_mut(&mut self, test: impl FnMut(T) -> bool);
    fn dedup_by(&mut self, test: impl FnMut(T, T) -> bool);
    fn dedup_by_key(&mut self, key: impl FnMut(T) -> _);
}
impl<T> IntoIterator for Vec<T> { type Item = T; }
type VecDeque<T> = Vec<T>;
type LinkedList<T> = Vec<T>;
type BinaryHeap<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type BTreeSet<T> = Vec<T>;

struct HashMap<K, V>;
impl<K, V> HashMap<K, V> {
    fn new() -> Self;
    fn index(&self, key: K) -> V;
    fn get(&self, key: K) -> Option<V>;
    fn get_mut(&mut self, key: K) -> Option<V>;
    fn insert(&mut self, key: K, value: V) -> Option<V>;
    fn remove(&mut self, key: K) -> Option<V>;
    fn entry(&mut self, key: K) -> __Entry<V>;
    fn iter(&self) -> impl Iterator<Item = (K, V)>;
    fn iter_mut(&mut self) -> impl Iterator<Item = (K, V)>;
    fn drain(&mut self) -> impl Iterator<Item = (K, V)>;
    fn range(&self, range: _) -> impl Iterator<Item = (K, V)>;
    fn keys(&self) -> impl Iterator<Item = K>;
    fn into_keys(self) -> impl Iterator<Item = K>;
    fn values(&self) -> impl Iterator<Item = V>;
    fn values_mut(&mut self) -> impl Iterator<Item = V>;
    fn into_values(self) -> impl Iterator<Item = V>;
    fn retain(&mut self, test: impl FnMut(K, V) -> bool);
}
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
type BTreeMap<K, V> = HashMap<K, V>;

struct __Entry<V>;
impl<V> __Entry<V> {
    fn or_insert(self, value: V) -> V;
    fn or_insert_with(self, make: impl FnOnce() -> V) -> V;
    fn or_default(self) -> V;
    fn and_modify(self, change: impl FnOnce(V)) -> Self;
}

struct str;
impl str {
    fn parse<T>(&self) -> Result<T, _>;
    fn as_bytes(&self) -> [u8];
    fn len(&self) -> usize;
    fn trim(&self) -> str;
    fn to_lowercase(&self) -> String;
    fn replace(&self, old: _, new: str) -> String;
    fn chars(&self) -> impl Iterator<Item = char>;
    fn bytes(&self) -> impl Iterator<Item = u8>;
    fn lines(&self) -> impl Iterator<Item = str>;
    fn split(&self, pattern: _) -> impl Iterator<Item = str>;
    fn split_once(&self, pattern: _) -> Option<(str, str)>;
    fn strip_prefix(&self, pattern: _) -> Option<str>;
    fn strip_suffix(&self, pattern: _) -> Option<str>;
}
struct String;
impl String {
    fn new() -> Self;
    fn deref(&self) -> str;
    fn as_str(&self) -> str;
}

// All pointers that only hand on what they point to.
struct Box<T>;
impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Self;
    fn clone(pointer: Self) -> Self;
    fn make_mut(pointer: Self) -> T;
    fn deref(&self) -> T;
    fn as_ref(&self) -> T;
    fn as_mut(&mut self) -> T;
}
type Rc<T> = Box<T>;
type Arc<T> = Box<T>;
type Cow<T> = Box<T>;
type Pin<T> = Box<T>;
type ManuallyDrop<T> = Box<T>;
type Ref<T> = Box<T>;
type RefMut<T> = Box<T>;
type MutexGuard<T> = Box<T>;
type RwLockReadGuard<T> = Box<T>;
type RwLockWriteGuard<T> = Box<T>;
type LazyLock<T> = Box<T>;

struct Weak<T>;
impl<T> Weak<T> { fn upgrade(&self) -> Option<Box<T>>; }

struct RefCell<T>;
impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(&self) -> T;
    fn borrow_mut(&self) -> T;
    fn get(&self) -> T;
    fn get_mut(&mut self) -> T;
    fn take(&self) -> T;
    fn replace(&self, value: T) -> T;
    fn into_inner(self) -> T;
}
type Cell<T> = RefCell<T>;
type UnsafeCell<T> = RefCell<T>;

struct OnceLock<T>;
impl<T> OnceLock<T> {
    fn get(&self) -> Option<T>;
    fn get_or_init(&self, make: impl FnOnce() -> T) -> T;
}
type OnceCell<T> = OnceLock<T>;

struct Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(&self) -> Result<T, _>;
    fn try_lock(&self) -> Result<T, _>;
    fn read(&self) -> Result<T, _>;
    fn write(&self) -> Result<T, _>;
    fn get_mut(&mut self) -> Result<T, _>;
    fn into_inner(self) -> Result<T, _>;
}
type RwLock<T> = Mutex<T>;

struct Receiver<T>;
impl<T> Receiver<T> {
    fn recv(&self) -> Result<T, _>;
    fn try_recv(&self) -> Result<T, _>;
    fn iter(&self) -> impl Iterator<Item = T>;
}
impl<T> IntoIterator for Receiver<T> { type Item = T; }
