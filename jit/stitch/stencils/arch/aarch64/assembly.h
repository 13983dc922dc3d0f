#define LOAD_NUMBER_HOLE(symbol) "movz %w0, #:abs_g1:" symbol "\nmovk %w0, #:abs_g0_nc:" symbol
#define SUBTRACT_HOLE(symbol) LOAD_NUMBER_HOLE(symbol) "\nsub %1, %1, %0"
#define RETURN_TO "ret x0"
