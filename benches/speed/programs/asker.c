// Asks for the double of each number up to the one that it is told.
#include <stdio.h>

int main(void) {
    int count, reply;
    if (scanf("%d", &count) != 1) return 1;
    for (int number = 0; number < count; number++) {
        printf("%d\n", number);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != 2 * number) return 1;
    }
    return 0;
}
