#define LOAD_NUMBER_HOLE(symbol) "movz %w0, #:abs_g1:" symbol "\nmovk %w0, #:abs_g0_nc:" symbol
#define RETURN_TO "ret x0"
