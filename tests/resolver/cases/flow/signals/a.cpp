#include "qt.h"

class Download : public QObject {
  Q_OBJECT
public:
  void finish() {
  //   ^ callees emits_done emits_failed redraw~ warn~ relay? beep?
    emit done(); // @emits_done
    emit failed(3); // @emits_failed
  }
signals:
  void done();
  void failed(int code);
};

class Window : public QObject {
  Q_OBJECT
public:
  void watch(Download *download) {
    connect(download, &Download::done, this, &Window::redraw); // @connects_redraw
    connect(download, SIGNAL(failed(int)), this, SLOT(warn(int))); // @connects_warn
    connect(download, &Download::done, this, &Window::changed); // @relays
    connect(this, &Window::changed, this, &Window::beep); // @connects_beep
    disconnect(download, &Download::failed, this, &Window::redraw);
  }
signals:
  void changed(); // @relay
private slots:
  void redraw() {} // @redraw
  //   ^ callers connects_redraw~ emits_done~
  void warn(int code) {} // @warn
  //   ^ callers connects_warn~ emits_failed~
  void beep() {} // @beep
  //   ^ callers connects_beep~ relays? emits_done~
};
