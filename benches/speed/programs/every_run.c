// The largest sum of neighbouring numbers, by trying every pair of prefixes.
#include <stdio.h>

int main(void) {
    int count, prefix[21] = {0}, best = 0;
    if (scanf("%d", &count) != 1 || count > 20) return 1;
    for (int end = 1; end <= count && scanf("%d", &prefix[end]) == 1; end++) {
        prefix[end] += prefix[end - 1];
        for (int start = 0; start < end; start++)
            if (prefix[end] - prefix[start] > best) best = prefix[end] - prefix[start];
    }
    printf("%d\n", best);
    return 0;
}
