#define PIN_TX 1 // @pin
//      ^ uses pinned!
