// The shapes of the standard library's containers and smart pointers, so that types can be followed through them.
// This is never compiled and never shown: a name that resolves here is looked for in this machine's own headers.
//
// No class here derives from another that a program can name, unless it does in the standard. Shared members stand in
// bases whose names start with two underscores. The sizes of the numbers are those of 64-bit Linux.

typedef unsigned long size_t;
typedef long ssize_t;
typedef long ptrdiff_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
struct __va_list {};
typedef __va_list *va_list;

namespace std {

using ::size_t;
using ::ptrdiff_t;
using ::intptr_t;
using ::uintptr_t;
using ::intmax_t;
using ::uintmax_t;
using ::int8_t;
using ::int16_t;
using ::int32_t;
using ::int64_t;
using ::uint8_t;
using ::uint16_t;
using ::uint32_t;
using ::uint64_t;
typedef decltype(nullptr) nullptr_t;

template <class T> struct remove_const { typedef T type; };
template <class T> struct remove_const<const T> { typedef T type; };
template <class T> struct remove_cv : remove_const<T> {};
template <class T> struct remove_reference { typedef T type; };
template <class T> struct remove_reference<T &> { typedef T type; };
template <class T> struct remove_reference<T &&> { typedef T type; };
template <class T> struct remove_pointer { typedef T type; };
template <class T> struct remove_pointer<T *> { typedef T type; };
template <class T> struct add_const { typedef const T type; };
template <class T> struct add_pointer { typedef T *type; };
template <class T> struct add_lvalue_reference { typedef T &type; };
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> using remove_cv_t = typename remove_const<T>::type;
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> using remove_cvref_t = remove_const_t<remove_reference_t<T>>;
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <class T> struct decay { typedef remove_cvref_t<T> type; };
template <class T> struct decay<T[]> { typedef T *type; };
template <class T> using decay_t = typename decay<T>::type;
template <bool Condition, class T = void> struct enable_if { typedef T type; };
template <bool Condition, class T = void> using enable_if_t = T;
template <bool Condition, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool Condition, class A, class B> using conditional_t = typename conditional<Condition, A, B>::type;
template <class T> struct type_identity { typedef T type; };
template <class T> using type_identity_t = T;
template <class T> using add_const_t = const T;
template <class T> using add_pointer_t = remove_reference_t<T> *;
template <class T> using add_lvalue_reference_t = T &;
template <class T> struct remove_cvref { typedef remove_cvref_t<T> type; };
template <class T> struct remove_extent { typedef T type; };
template <class T> struct remove_extent<T[]> { typedef T type; };
template <class T> using remove_extent_t = typename remove_extent<T>::type;

template <class T, T Value> struct integral_constant {
  static constexpr T value = Value;
  typedef integral_constant type;
  operator T() const;
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <class A, class B> struct is_same : false_type {};
template <class T> struct is_same<T, T> : true_type {};
template <class T> struct is_const : false_type {};
template <class T> struct is_const<const T> : true_type {};
template <class T> struct is_pointer : false_type {};
template <class T> struct is_pointer<T *> : true_type {};
template <class T> struct is_pointer<T *const> : true_type {};
template <class T> struct is_lvalue_reference : false_type {};
template <class T> struct is_lvalue_reference<T &> : true_type {};
template <class T> struct is_reference : is_lvalue_reference<T> {};
template <class T> struct is_reference<T &&> : true_type {};
template <class T> struct is_void : is_same<remove_const_t<T>, void> {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <class T> constexpr bool is_const_v = is_const<T>::value;
template <class T> constexpr bool is_pointer_v = is_pointer<T>::value;
template <class T> constexpr bool is_lvalue_reference_v = is_lvalue_reference<T>::value;
template <class T> constexpr bool is_reference_v = is_reference<T>::value;
template <class T> constexpr bool is_void_v = is_void<T>::value;

template <class T> remove_reference_t<T> &&move(T &&);
template <class T> T &&forward(remove_reference_t<T> &);
template <class T> T &&declval();
template <class F, class... A> using invoke_result_t = decltype(declval<F>()());
template <class F, class... A> struct invoke_result { typedef invoke_result_t<F, A...> type; };
template <class T> T *addressof(T &);
template <class T> const T &as_const(T &);
template <class T, class U> T exchange(T &, U &&);
template <class T> const T &min(const T &, const T &);
template <class T> const T &max(const T &, const T &);
template <class T> T next(T, ...);
template <class T> T prev(T, ...);
template <class T> T find(T, ...);
template <class T> T find_if(T, ...);
template <class T> T lower_bound(T, ...);
template <class T> T upper_bound(T, ...);
template <class T> T min_element(T, ...);
template <class T> T max_element(T, ...);

template <class A, class B> struct pair {
  template <class X, class Y> pair(X &&, Y &&);
  A first;
  B second;
};
template <class A, class B> pair<A, B> make_pair(A, B);

template <class... T> struct tuple { template <class... A> tuple(A &&...); };
template <class... T> struct variant { template <class A> variant(A &&); };
template <class... T> tuple<decay_t<T>...> make_tuple(T &&...);
template <class... T> tuple<T &...> tie(T &...);
template <class... T> tuple<T &&...> forward_as_tuple(T &&...);
template <size_t N, class... T> struct __nth;
template <size_t N, class First, class... T> struct __nth<N, First, T...> : __nth<N - 1, T...> {};
template <class First, class... T> struct __nth<0, First, T...> { typedef First type; };
template <size_t N, class Whole> struct tuple_element;
template <size_t N, class... T> struct tuple_element<N, tuple<T...>> : __nth<N, T...> {};
template <size_t N, class A, class B> struct tuple_element<N, pair<A, B>> : __nth<N, A, B> {};
template <size_t N, class Whole> using tuple_element_t = typename tuple_element<N, Whole>::type;
template <size_t N, class Whole> struct variant_alternative;
template <size_t N, class... T> struct variant_alternative<N, variant<T...>> : __nth<N, T...> {};
template <size_t N, class Whole> using variant_alternative_t = typename variant_alternative<N, Whole>::type;
template <size_t N, class... T> typename __nth<N, T...>::type &get(tuple<T...> &);
template <size_t N, class... T> typename __nth<N, T...>::type const &get(const tuple<T...> &);
template <size_t N, class... T> typename __nth<N, T...>::type &get(variant<T...> &);
template <size_t N, class... T> typename __nth<N, T...>::type const &get(const variant<T...> &);
template <size_t N, class A, class B> typename __nth<N, A, B>::type &get(pair<A, B> &);
template <size_t N, class A, class B> typename __nth<N, A, B>::type const &get(const pair<A, B> &);
template <class T, class Whole> T &get(Whole &);
template <class T, class Whole> const T &get(const Whole &);
template <size_t N, class... T> typename __nth<N, T...>::type *get_if(variant<T...> *);
template <size_t N, class... T> typename __nth<N, T...>::type const *get_if(const variant<T...> *);
template <class T, class Whole> T *get_if(Whole *);
template <class T, class Whole> const T *get_if(const Whole *);

template <class Iterator> struct iterator_traits {
  typedef decltype(*declval<Iterator>()) reference;
  typedef remove_cvref_t<reference> value_type;
  typedef remove_reference_t<reference> *pointer;
};
template <class Category, class T> struct iterator {
  typedef T value_type;
  typedef T &reference;
  typedef T *pointer;
};
template <class Iterator> struct reverse_iterator {
  auto operator*() const -> decltype(*declval<Iterator>());
  auto operator->() const -> decltype(&*declval<Iterator>());
  Iterator base() const;
};

// `Owner` keeps one container's iterator from being taken for another's.
template <class T, class Owner> struct __iterator {
  __iterator(const __iterator<remove_const_t<T>, Owner> &);
  T &operator*() const;
  T *operator->() const;
  T &operator[](size_t) const;
  __iterator &operator++();
  __iterator &operator--();
  __iterator operator+(ptrdiff_t) const;
};

template <class T, class Owner> struct __container {
  typedef remove_const_t<T> value_type;
  typedef size_t size_type;
  typedef T &reference;
  typedef const T &const_reference;
  typedef __iterator<T, Owner> iterator;
  typedef __iterator<const T, Owner> const_iterator;
  typedef std::reverse_iterator<iterator> reverse_iterator;
  typedef std::reverse_iterator<const_iterator> const_reverse_iterator;
  iterator begin();
  const_iterator begin() const;
  iterator end();
  const_iterator end() const;
  reverse_iterator rbegin();
  const_reverse_iterator rbegin() const;
  reverse_iterator rend();
  const_reverse_iterator rend() const;
  const_iterator cbegin() const;
  const_iterator cend() const;
  iterator erase(...);
  size_t size() const;
  bool empty() const;
};

template <class T, class Owner> struct __sequence : __container<T, Owner> {
  T &operator[](size_t);
  const T &operator[](size_t) const;
  T &at(size_t);
  const T &at(size_t) const;
  T &front();
  const T &front() const;
  T &back();
  const T &back() const;
  T &top();
  const T &top() const;
  T *data();
  const T *data() const;
  T &emplace_back(...);
  __iterator<T, Owner> insert(...);
};
template <class T> struct initializer_list : __container<const T, initializer_list<T>> {};
template <class T> struct vector : __sequence<T, vector<T>> { vector(initializer_list<T>); };
template <class T> struct array : __sequence<T, array<T>> {};
template <size_t N, class T> T &get(array<T> &);
template <size_t N, class T> const T &get(const array<T> &);
template <class T> struct deque : __sequence<T, deque<T>> { deque(initializer_list<T>); };
template <class T> struct list : __sequence<T, list<T>> { list(initializer_list<T>); };
template <class T> struct forward_list : __sequence<T, forward_list<T>> {};
template <class T> struct queue : __sequence<T, queue<T>> {};
template <class T> struct priority_queue : __sequence<const T, priority_queue<T>> {};
template <class T> struct stack : __sequence<T, stack<T>> {};
template <class T> struct span {
  __iterator<T, span> begin() const;
  __iterator<T, span> end() const;
  T &operator[](size_t) const;
  T &front() const;
  T &back() const;
  T *data() const;
  size_t size() const;
};

template <class Char> struct basic_string_view : __sequence<const Char, basic_string_view<Char>> {
  basic_string_view(const Char *);
  size_t length() const;
  size_t find(...) const;
  basic_string_view substr(...) const;
};
template <class Char> struct basic_string : __sequence<Char, basic_string<Char>> {
  basic_string(const Char *);
  operator basic_string_view<Char>() const;
  const Char *c_str() const;
  size_t length() const;
  size_t find(...) const;
  basic_string substr(...) const;
  basic_string &append(...);
  basic_string operator+(...) const;
};
typedef basic_string<char> string;
typedef basic_string<wchar_t> wstring;
typedef basic_string<char16_t> u16string;
typedef basic_string<char32_t> u32string;
typedef basic_string_view<char> string_view;
typedef basic_string_view<wchar_t> wstring_view;
string to_string(...);

// What is written to a stream, unless a function of the checkout takes it, goes to one of the library's own.
template <class Char> struct basic_ostream { basic_ostream &operator<<(...); };
template <class Char> struct basic_istream { basic_istream &operator>>(...); };
template <class Char> struct basic_iostream : basic_istream<Char>, basic_ostream<Char> {};
template <class Char> struct basic_ofstream : basic_ostream<Char> {};
template <class Char> struct basic_ifstream : basic_istream<Char> {};
template <class Char> struct basic_ostringstream : basic_ostream<Char> { basic_string<Char> str(...) const; };
template <class Char> struct basic_istringstream : basic_istream<Char> {};
template <class Char> struct basic_stringstream : basic_iostream<Char> { basic_string<Char> str(...) const; };
typedef basic_ostream<char> ostream;
typedef basic_istream<char> istream;
typedef basic_ofstream<char> ofstream;
typedef basic_ifstream<char> ifstream;
typedef basic_ostringstream<char> ostringstream;
typedef basic_istringstream<char> istringstream;
typedef basic_stringstream<char> stringstream;
extern ostream cout, cerr, clog;
extern istream cin;

template <class T, class Owner> struct __lookup : __container<T, Owner> {
  __iterator<T, Owner> find(...);
  __iterator<const T, Owner> find(...) const;
  __iterator<T, Owner> lower_bound(...);
  __iterator<const T, Owner> lower_bound(...) const;
  __iterator<T, Owner> upper_bound(...);
  __iterator<const T, Owner> upper_bound(...) const;
  pair<__iterator<T, Owner>, __iterator<T, Owner>> equal_range(...);
  pair<__iterator<const T, Owner>, __iterator<const T, Owner>> equal_range(...) const;
  pair<__iterator<T, Owner>, bool> insert(...);
  pair<__iterator<T, Owner>, bool> emplace(...);
  pair<__iterator<T, Owner>, bool> try_emplace(...);
  size_t count(...) const;
};
template <class T> struct set : __lookup<const T, set<T>> {};
template <class T> struct multiset : __lookup<const T, multiset<T>> {};
template <class T> struct unordered_set : __lookup<const T, unordered_set<T>> {};

template <class K, class V, class Owner> struct __map : __lookup<pair<const K, V>, Owner> {
  typedef K key_type;
  typedef V mapped_type;
  V &operator[](...);
  V &at(...);
  const V &at(...) const;
};
template <class K, class V> struct map : __map<K, V, map<K, V>> {};
template <class K, class V> struct multimap : __map<K, V, multimap<K, V>> {};
template <class K, class V> struct unordered_map : __map<K, V, unordered_map<K, V>> {};
template <class K, class V> struct unordered_multimap : __map<K, V, unordered_multimap<K, V>> {};

template <class T> struct __pointer {
  T &operator*() const;
  T *operator->() const;
  T *get() const;
};
template <class T> struct __pointer<T[]> {
  T &operator[](size_t) const;
  T *get() const;
};
template <class T> struct unique_ptr : __pointer<T> {
  unique_ptr(nullptr_t);
  template <class U, class = enable_if_t<U::converts>> unique_ptr(unique_ptr<U> &&);
  T *release();
};
template <class T> struct shared_ptr : __pointer<T> {
  shared_ptr(nullptr_t);
  template <class U, class = enable_if_t<U::converts>> shared_ptr(const shared_ptr<U> &);
  template <class U, class = enable_if_t<U::converts>> shared_ptr(unique_ptr<U> &&);
};
template <class T> struct weak_ptr {
  weak_ptr(const shared_ptr<T> &);
  shared_ptr<T> lock() const;
};
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T, class... A> unique_ptr<T> make_unique(A &&...);
template <class T, class... A> shared_ptr<T> make_shared(A &&...);

template <class T> struct reference_wrapper {
  operator T &() const;
  T &get() const;
};
template <class T> reference_wrapper<T> ref(T &);
template <class T> reference_wrapper<const T> cref(const T &);

template <class Signature> struct function {
  template <class F, class = enable_if_t<F::is_callable>> function(F);
};
template <class T> struct optional {
  optional(const T &);
  T &operator*() &;
  T &&operator*() &&;
  const T &operator*() const &;
  T *operator->();
  const T *operator->() const;
  T &value() &;
  T &&value() &&;
  const T &value() const &;
  T value_or(...) const;
};
template <class T> struct atomic {
  operator T() const;
  T load(...) const;
  T exchange(...);
};

}
