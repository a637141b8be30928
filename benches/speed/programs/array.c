// Generates up to 20 small numbers from the seed in its argument, or else from its process id.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    srand(argc > 1 ? atoi(argv[1]) : getpid());
    int count = rand() % 20 + 1;
    printf("%d\n", count);
    while (count--) printf("%d%s", rand() % 201 - 100, count ? " " : "\n");
    return 0;
}
