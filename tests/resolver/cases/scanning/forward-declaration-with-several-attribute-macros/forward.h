#define EXPORTED __attribute__((visibility("default")))
#define MUST_USE [[nodiscard]]
#define ALIGNED_TO(bytes) __attribute__((aligned(bytes)))

class MUST_USE EXPORTED ALIGNED_TO(8) Receipt;
//                                    ^ def receipt!

int amount_of(const Receipt &receipt);
//                  ^ def receipt!
