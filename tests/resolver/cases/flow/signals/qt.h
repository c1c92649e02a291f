#define Q_OBJECT
#define signals public
#define slots
#define emit
#define SIGNAL(name) "2" #name
#define SLOT(name) "1" #name

struct QObject {
  template <typename... Arguments> static void connect(Arguments...);
  template <typename... Arguments> static void disconnect(Arguments...);
};
