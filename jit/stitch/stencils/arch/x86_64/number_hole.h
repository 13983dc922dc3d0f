#define LOAD_NUMBER_HOLE(symbol) "movl $" symbol ", %k0"
