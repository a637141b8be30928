// The largest sum of neighbouring numbers, in one pass.
#include <stdio.h>

int main(void) {
    int count, value, ending_here = 0, best = 0;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- && scanf("%d", &value) == 1) {
        ending_here = (ending_here > 0 ? ending_here : 0) + value;
        if (ending_here > best) best = ending_here;
    }
    printf("%d\n", best);
    return 0;
}
