// A Kattis interactor that doubles as many numbers as its input file says.
#include <stdio.h>

int main(int argc, char **argv) {
    int count, number;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%d", &count) != 1) return 1;
    printf("%d\n", count);
    while (fflush(stdout) == 0 && count--) {
        if (scanf("%d", &number) != 1) return 43;
        printf("%d\n", 2 * number);
    }
    return 42;
}
