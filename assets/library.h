// The shapes of the standard library's containers and smart pointers, so that types can be followed through them.
// This is never compiled and never shown: a name that resolves here is reported as lying outside the checkout.
namespace std {

typedef unsigned long size_t;
typedef long ptrdiff_t;

struct string {
  string(const char *);
  const char *c_str() const;
  const char *data() const;
  size_t size() const;
  size_t length() const;
  bool empty() const;
  string substr() const;
  string &append();
  char &operator[](size_t);
  char *begin();
};
struct string_view : string {
  string_view(const char *);
  string_view(const string &);
};

template <class A, class B> struct pair {
  A first;
  B second;
};
template <class A, class B> pair<A, B> make_pair(A, B);
template <class T> T next(T);
template <class T> T prev(T);
template <class T> T find(T, ...);
template <class T> T find_if(T, ...);
template <class T> T lower_bound(T, ...);
template <class T> T upper_bound(T, ...);
template <class T> T min_element(T, ...);
template <class T> T max_element(T, ...);
template <class T> struct reverse_iterator : T {};
template <class T> struct remove_const { typedef T type; };
template <class T> struct remove_cv { typedef T type; };
template <class T> struct remove_reference { typedef T type; };
template <class T> struct decay { typedef T type; };
template <class T> struct add_const { typedef const T type; };
template <class T> struct add_pointer { typedef T *type; };
template <class T> struct add_lvalue_reference { typedef T &type; };
template <class Condition, class T> struct enable_if { typedef T type; };
template <class Condition, class T> using enable_if_t = T;
template <class Category, class T> struct iterator {
  typedef T value_type;
  typedef T &reference;
  typedef T *pointer;
};

template <class T> struct __iterator {
  T &operator*() const;
  T *operator->() const;
  T &operator[](size_t) const;
};

template <class T> struct __container {
  typedef T value_type;
  typedef T &reference;
  typedef const T &const_reference;
  typedef __iterator<T> iterator;
  typedef __iterator<const T> const_iterator;
  typedef __iterator<T> reverse_iterator;
  typedef __iterator<const T> const_reverse_iterator;
  iterator begin();
  const_iterator begin() const;
  iterator end();
  const_iterator end() const;
  iterator rbegin();
  iterator rend();
  const_iterator cbegin();
  const_iterator cend();
  iterator erase(...);
  size_t size() const;
  bool empty() const;
};

template <class T> struct __sequence : __container<T> {
  T &operator[](size_t);
  const T &operator[](size_t) const;
  T &at(size_t);
  T &front();
  const T &front() const;
  T &back();
  const T &back() const;
  T &top();
  T *data();
  T &emplace_back(...);
  __iterator<T> insert(...);
};
template <class T> struct vector : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct initializer_list : __container<T> {};

template <class T> struct __lookup : __container<T> {
  __iterator<T> find(...);
  __iterator<T> lower_bound(...);
  __iterator<T> upper_bound(...);
  pair<__iterator<T>, __iterator<T>> equal_range(...);
  pair<__iterator<T>, bool> insert(...);
  pair<__iterator<T>, bool> emplace(...);
  pair<__iterator<T>, bool> try_emplace(...);
  size_t count(...) const;
};
template <class T> struct set : __lookup<T> {};
template <class T> struct multiset : __lookup<T> {};
template <class T> struct unordered_set : __lookup<T> {};
template <class K, class V> struct map : __lookup<pair<K, V>> {
  typedef K key_type;
  typedef V mapped_type;
  V &operator[](const K &);
  V &at(const K &);
};
template <class K, class V> struct multimap : map<K, V> {};
template <class K, class V> struct unordered_map : map<K, V> {};
template <class K, class V> struct unordered_multimap : map<K, V> {};

template <class T> struct unique_ptr {
  T &operator*() const;
  T *operator->() const;
  T &operator[](size_t) const;
  T *get() const;
  T *release();
};
template <class T> struct shared_ptr : unique_ptr<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock() const; };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> struct reference_wrapper { T &get() const; };
template <class T> struct optional {
  T &operator*();
  T *operator->();
  T &value();
  T value_or(T) const;
};
template <class T> struct atomic {
  T load(...) const;
  T exchange(...);
};

}
