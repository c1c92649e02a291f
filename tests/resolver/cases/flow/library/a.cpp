#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

class Button {
public:
  void onClick(std::function<void()> handler) { clicked = std::move(handler); }
  void listen(std::function<void(int)> listener) { listeners.push_back(listener); }

  void press() {
    clicked(); // @clicks
    for (auto &listener : listeners)
      listener(1); // @notifies
  }

private:
  std::function<void()> clicked;
  //                    ^ overrides gives_beep binds_save gives_lambda
  std::vector<std::function<void(int)>> listeners;
};

void beep() {}
//   ^ callers gives_beep~ clicks~
void count(int) {}
//   ^ callers gives_count~ notifies~
void spin() {}
//   ^ callers spawns~
void flash() {}
//   ^ callers gives_lambda!

struct Editor {
  void save() {}
  //   ^ callers binds_save~ clicks~
  void load() {}
  //   ^ callers spawns_load~
  void undo() {}
  //   ^ callers points~ through_pointer~
  void redo() {}
  //   ^ callers maps~ through_map~

  void (Editor::*action)() = nullptr;
  std::map<std::string, void (Editor::*)()> actions;

  void attach(Button &button) {
    button.onClick(std::bind(&Editor::save, this)); // @binds_save
    std::thread(&Editor::load, this).detach(); // @spawns_load
    action = &Editor::undo; // @points
    actions["redo"] = &Editor::redo; // @maps
  }

  void act(const std::string &name) {
    (this->*action)(); // @through_pointer
    (this->*actions.at(name))(); // @through_map
  }
};

void wire(Button &button) {
  button.onClick(beep); // @gives_beep
  button.onClick([] { flash(); }); // @gives_lambda
  button.listen(&count); // @gives_count
  std::thread worker(spin); // @spawns
}
