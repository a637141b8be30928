/* Reports the steps from block to block that a program takes. `languages/coverage.rs` reads the report.
   The program's own macros may be in force here, so the names are long and `int` is avoided. */
#include <stdio.h>

#if defined(__clang__)
#define JUDGE_UNTRACED __attribute__((no_sanitize("coverage")))
#elif __GNUC__ >= 12
#define JUDGE_UNTRACED __attribute__((no_sanitize_coverage))
#else
#error "this compiler would trace the tracer"
#endif

enum { JUDGE_SLOTS = 1 << 13 };
static unsigned judge_counts[JUDGE_SLOTS], judge_previous;

#ifdef __cplusplus
extern "C"
#endif
JUDGE_UNTRACED void __sanitizer_cov_trace_pc(void) {
    /* An offset is the same wherever the program is loaded. */
    unsigned judge_offset = (unsigned)((char *)__builtin_return_address(0) - (char *)judge_counts);
    unsigned judge_block = judge_offset * 2654435761u >> 19;
    judge_counts[judge_block ^ judge_previous]++;
    judge_previous = judge_block >> 1;
}

JUDGE_UNTRACED __attribute__((destructor)) static void judge_report(void) {
    static char judge_text[JUDGE_SLOTS * 8];
    char *judge_end = judge_text;
    for (unsigned judge_slot = 0; judge_slot < JUDGE_SLOTS; judge_slot++) {
        if (judge_counts[judge_slot]) {
            judge_end += sprintf(judge_end, " %u", judge_slot << 5 | __builtin_clz(judge_counts[judge_slot]));
        }
    }
    fprintf(stderr, "\njudge-coverage:%s\n", judge_text);
}
