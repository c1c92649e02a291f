int ring(int times);

#define ring(times) ring((times) > 0 ? (times) : 1) // @wrapper
//                  ^ def function
