#define LOAD_NUMBER_HOLE(symbol) "movl $" symbol ", %k0"
#define SUBTRACT_HOLE(symbol) "subq $" symbol ", %1"
#define RETURN_TO "push %rdi\nret"
