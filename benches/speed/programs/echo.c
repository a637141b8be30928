// Copies its input, so that nearly all the time is the judge's.
#include <unistd.h>

int main(void) {
    static char block[1 << 16];
    ssize_t size;
    while ((size = read(0, block, sizeof block)) > 0)
        if (write(1, block, size) != size) return 1;
    return size != 0;
}
