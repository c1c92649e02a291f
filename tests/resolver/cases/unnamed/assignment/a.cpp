struct Label {
    Label(const char *);
    Label &operator=(const char *); // @from_text
//         ^ uses text!
};
struct Title : Label { Title(); };

void rename(Label label, Label other, Title title, Title second) {
    label = "new"; // @text
//        ^ def from_text!
    label = other;
//        ^ def
    title = second;
//        ^ def
    Label fresh = "made";
//              ^ def
}
