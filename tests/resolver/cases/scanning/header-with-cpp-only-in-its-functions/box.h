struct Box { Box(); Box(int); }; // @box
namespace shelf { extern int count; }
