namespace tools {
int saw; // @saw
int file; // @file
}
using tools::saw, tools::file;
int both() { return saw + file; }
//                  ^ def saw!
//                        ^ def file!
