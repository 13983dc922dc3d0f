#define LOAD_NUMBER_HOLE(symbol) "movl $" symbol ", %k0"
#define RETURN_TO "push %rdi\nret"
