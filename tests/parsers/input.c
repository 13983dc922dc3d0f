/* Hands one input to the target, for libFuzzer or for feed.c. */
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/parsers/target.h"

enum { ROUND_KB = 512 << 10, INPUTS_BETWEEN_LOOKS = 256 };

bool exit_is_refusal;
static bool is_taking;
static jmp_buf on_refusal;

_Noreturn void caught_exit(int status) IN_PLACE_OF(exit);
_Noreturn void caught_quick_exit(int status) IN_PLACE_OF(_exit);
_Noreturn void real_exit(int status) THE_REAL(exit);

void caught_exit(int status)
{
    if (exit_is_refusal && status)
        longjmp(on_refusal, 1);
    if (is_taking)
        abort();
    real_exit(status);
}

void caught_quick_exit(int status)
{
    caught_exit(status);
}

const char *input_as_file(const void *bytes, size_t size_bytes)
{
    static const char path[] = "input";
    static int file = -1;
    if (file < 0)
        file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (pwrite(file, bytes, size_bytes, 0) != (ssize_t)size_bytes || ftruncate(file, (off_t)size_bytes) != 0)
        abort();
    return path;
}

bool input_take(const uint8_t *bytes, size_t size_bytes)
{
    volatile bool is_accepted = false;
    is_taking = true;
    if (!setjmp(on_refusal))
        is_accepted = target_take(bytes, size_bytes);
    is_taking = exit_is_refusal = false;
    return is_accepted;
}

/* A parser that exits frees nothing first. So once memory has piled up libFuzzer is asked to stop, and the script
 * starts another round from the same corpus. */
static void end_round_if_grown(void)
{
    static unsigned count;
    struct rusage usage;
    if (++count % INPUTS_BETWEEN_LOOKS == 0 && getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > ROUND_KB)
        raise(SIGUSR1);
}

void forget_coverage(void) __asm__("__llvm_profile_reset_counters") __attribute__((weak));
int start_for_libfuzzer(void) __asm__("LLVMFuzzerInitialize");
int take_for_libfuzzer(const uint8_t *bytes, size_t size_bytes) __asm__("LLVMFuzzerTestOneInput");

int start_for_libfuzzer(void)
{
    target_start();
    if (forget_coverage) /* booting a VM is no merit of the inputs */
        forget_coverage();
    return 0;
}

int take_for_libfuzzer(const uint8_t *bytes, size_t size_bytes)
{
    input_take(bytes, size_bytes);
    end_round_if_grown();
    return 0;
}
