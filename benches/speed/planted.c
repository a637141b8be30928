// Small problems, each with a typical mistake. The benchmark defines RUN as one function, BUG as 1 for the wrong
// solution, and STRICT as 1 for the validator. Only the validator checks the input.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long long ll;
#define FOR(i, n) for (int i = 0; i < (n); i++)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define PROBLEM static inline void
enum { N = 256, BILLION = 1000000000 };
static ll a[N], b[N], w[N][N];
static char s[N], cells[N][N];

static void need(int holds) {
    if (STRICT && !holds) exit(1);
}
static ll in(ll low, ll high) {
    ll x = 0;
    need(scanf("%lld", &x) == 1 && low <= x && x <= high);
    return x;
}
static inline int word(char *to, int least, int most, const char *letters) {
    need(scanf("%255s", to) == 1);
    int n = strlen(to);
    need(least <= n && n <= most && (int)strspn(to, letters) == n);
    return n;
}
static inline int next(void) {
    char c = 0;
    return scanf(" %c", &c) == 1 ? c : EOF;
}
static inline int json_list(ll *to, int least, ll low, ll high) {
    int n = 0, sign;
    need(next() == '[');
    do to[n++] = in(low, high);
    while ((sign = next()) == ',' && n < N);
    need(sign == ']' && n >= least);
    return n;
}
static inline int array(ll low, ll high) {
    int n = in(1, 200);
    FOR(i, n) a[i] = in(low, high);
    return n;
}
static inline int leader(ll *parent, int v) { return parent[v] == v ? v : leader(parent, parent[v]); }
// Reads m edges of a simple graph into w, and says whether they connect it.
static inline int edges(int n, int m, int heaviest) {
    int parts = n;
    FOR(v, n) b[v] = v;
    FOR(i, m) {
        int u = in(1, n) - 1, v = in(1, n) - 1;
        need(u != v && !w[u][v]);
        w[u][v] = w[v][u] = heaviest ? in(1, heaviest) : 1;
        if (leader(b, u) != leader(b, v)) b[leader(b, u)] = v, parts--;
    }
    return parts == 1;
}
static inline int between(int low, int high) { return low + rand() % (high - low + 1); }
static inline void put_array(int n, int low, int high) {
    FOR(i, n) printf("%d%c", between(low, high), i + 1 < n ? ' ' : '\n');
}
static inline void put_word(int n, const char *letters) {
    FOR(i, n) putchar(letters[rand() % strlen(letters)]);
    putchar('\n');
}

// The best subarray may be negative.
PROBLEM max_subarray(void) {
    int n = array(-BILLION, BILLION);
    ll best = BUG ? 0 : a[0], sum = 0;
    FOR(i, n) sum = MAX(sum, 0) + a[i], best = MAX(best, sum);
    printf("%lld\n", best);
}
// The sum needs 64 bits.
PROBLEM overflow(void) {
    int n = array(1, BILLION);
    ll sum = 0;
    FOR(i, n) sum += a[i];
    printf("%lld\n", BUG ? (int)sum : sum);
}
// Equal items do not increase.
PROBLEM increasing(void) {
    int n = array(1, 1000);
    ll best = 0;
    FOR(i, n) {
        b[i] = 1;
        FOR(j, i) if (a[j] < a[i] + BUG) b[i] = MAX(b[i], b[j] + 1);
        best = MAX(best, b[i]);
    }
    printf("%lld\n", best);
}
PROBLEM increasing_gen(void) {
    int n = between(20, 100);
    printf("%d\n", n), put_array(n, 1, 200);
}
// The last window is missed.
PROBLEM window(void) {
    int n = in(1, 200), k = in(1, n);
    ll best = 0;
    FOR(i, n) a[i + 1] = a[i] + in(0, 1000);
    FOR(i, n - k + 1) if (!BUG || !i || i + k < n) best = MAX(best, a[i + k] - a[i]);
    printf("%lld\n", best);
}
PROBLEM window_gen(void) {
    int n = between(1, 80);
    printf("%d %d\n", n, between(1, n)), put_array(n, 0, 1000);
}
// A table is not cleared between test cases.
PROBLEM stale_table(void) {
    for (int t = in(1, 50); t--;) {
        int n = array(1, 200), distinct = 0;
        if (!BUG) memset(b, 0, sizeof b);
        FOR(i, n) distinct += !b[a[i]]++;
        printf("%d\n", distinct);
    }
}
// The second greatest is lost when a new greatest comes.
PROBLEM runner_up(void) {
    for (int t = in(1, 50); t--;) {
        int n = array(1, 1000);
        ll first = 0, second = 0;
        FOR(i, n) {
            if (a[i] > first) second = BUG && i > 1 ? second : first, first = a[i];
            else second = MAX(second, a[i]);
        }
        printf("%lld\n", second);
    }
}
PROBLEM runner_up_gen(void) {
    int t = between(5, 30);
    for (printf("%d\n", t); t--;) {
        int n = between(1, 20);
        printf("%d\n", n), put_array(n, 1, 1000);
    }
}
// Greed does not fill a knapsack.
PROBLEM knapsack(void) {
    int n = in(1, 100), room = in(1, 200);
    ll greedy = 0, left = room;
    FOR(i, n) {
        ll weight = in(1, 200), worth = in(1, 100);
        for (int r = room; r >= weight; r--) a[r] = MAX(a[r], a[r - weight] + worth);
        if (weight <= left) left -= weight, greedy += worth;
    }
    printf("%lld\n", BUG ? greedy : a[room]);
}
PROBLEM knapsack_gen(void) {
    int n = between(5, 40);
    printf("%d %d\n", n, between(1, 100));
    FOR(i, n) put_array(2, 1, 50);
}
// Brackets are counted, but their order is not checked.
PROBLEM brackets(void) {
    int n = word(s, 1, 200, "()"), depth = 0, lowest = 0;
    FOR(i, n) depth += s[i] == '(' ? 1 : -1, lowest = MIN(lowest, depth);
    puts(depth == 0 && (BUG || lowest == 0) ? "YES" : "NO");
}
PROBLEM brackets_gen(void) { put_word(between(20, 80), "()"); }
// Palindromes of even length are missed.
PROBLEM palindrome(void) {
    int n = in(1, 200), best = 0;
    word(s, n, n, "abcdefghijklmnopqrstuvwxyz");
    FOR(i, n) FOR(even, 2 - BUG) {
        for (int l = i, r = i + even; l >= 0 && r < n && s[l] == s[r]; l--, r++) best = MAX(best, r - l + 1);
    }
    printf("%d\n", best);
}
PROBLEM palindrome_gen(void) {
    int n = between(10, 100);
    printf("%d\n", n), put_word(n, "abcdefgh");
}
// Matches may overlap.
PROBLEM matches(void) {
    int n = word(s, 1, 200, "abc"), m = word(cells[0], 1, 200, "abc"), count = 0;
    FOR(i, n) if (!strncmp(s + i, cells[0], m)) count++, i += BUG * (m - 1);
    printf("%d\n", count);
}
static inline void flood(int r, int c) {
    if (r < 0 || c < 0 || cells[r][c] != '#') return;
    cells[r][c] = '.';
    flood(r + 1, c), flood(r, c + 1), flood(r, c - 1);
    if (!BUG) flood(r - 1, c);
}
// The flood fill never goes up.
PROBLEM islands(void) {
    int n = in(1, 50), m = in(1, 50), count = 0;
    FOR(r, n) word(cells[r], m, m, ".#");
    FOR(r, n) FOR(c, m) if (cells[r][c] == '#') count++, flood(r, c);
    printf("%d\n", count);
}
PROBLEM islands_gen(void) {
    int n = between(5, 20), m = between(5, 20);
    printf("%d %d\n", n, m);
    FOR(r, n) put_word(m, ".#");
}
// The cheapest path is taken to start along the top row.
PROBLEM cheapest_path(void) {
    int n = in(1, 50), m = in(1, 50);
    FOR(r, n) FOR(c, m) {
        ll up = r ? w[r - 1][c] : BILLION, left = c && !(BUG && r && c == 1) ? w[r][c - 1] : BILLION;
        w[r][c] = in(0, 99) + (r || c ? MIN(up, left) : 0);
    }
    printf("%lld\n", w[n - 1][m - 1]);
}
static inline void all_distances(int n) {
    FOR(u, n) FOR(v, n) if (u != v && !w[u][v]) w[u][v] = BILLION;
    FOR(k, n) FOR(u, n) FOR(v, n) w[u][v] = MIN(w[u][v], w[u][k] + w[k][v]);
}
// The diameter is measured from the first vertex only.
PROBLEM diameter(void) {
    int n = in(1, 100);
    ll best = 0;
    need(edges(n, n - 1, 0));
    all_distances(n);
    FOR(u, BUG ? 1 : n) FOR(v, n) best = MAX(best, w[u][v]);
    printf("%lld\n", best);
}
PROBLEM diameter_gen(void) {
    int n = between(10, 60);
    printf("%d\n", n);
    for (int v = 2; v <= n; v++) printf("%d %d\n", between(1, v - 1), v);
}
// A direct edge is taken for the shortest way.
PROBLEM shortest_path(void) {
    int n = in(2, 100);
    need(edges(n, in(1, 1000), 100));
    ll direct = w[0][n - 1];
    all_distances(n);
    printf("%lld\n", BUG && direct ? direct : w[0][n - 1]);
}
// Every edge is taken to join two components.
PROBLEM components(void) {
    int n = in(1, 100), m = in(0, 1000), parts = 0;
    edges(n, m, 0);
    FOR(v, n) parts += b[v] == v;
    printf("%d\n", BUG ? MAX(1, n - m) : parts);
}
PROBLEM components_gen(void) {
    int n = between(10, 40), m = between(5, 40);
    printf("%d %d\n", n, m);
    while (m) {
        int u = between(1, n), v = between(1, n);
        if (u != v && !w[u][v]) w[u][v] = w[v][u] = 1, m--, printf("%d %d\n", u, v);
    }
}
// Sorting by swaps is taken to need one for every two misplaced items.
PROBLEM swaps(void) {
    int n = in(1, 200), misplaced = 0, cycles = 0;
    FOR(i, n) a[i] = in(1, n) - 1, need(!b[a[i]]++), misplaced += a[i] != i;
    FOR(i, n) {
        cycles += b[i];
        for (int j = i; b[j]; j = a[j]) b[j] = 0;
    }
    printf("%d\n", BUG ? (misplaced + 1) / 2 : n - cycles);
}
PROBLEM swaps_gen(void) {
    int n = between(10, 80);
    FOR(i, n) {
        int j = between(0, i);
        a[i] = a[j], a[j] = i + 1;
    }
    printf("%d\n", n);
    FOR(i, n) printf("%lld%c", a[i], i + 1 < n ? ' ' : '\n');
}
// An update adds where it should assign.
PROBLEM queries(void) {
    int n = in(1, 200), q = in(1, 200);
    FOR(i, n) a[i] = in(0, 1000);
    while (q--) {
        int kind = in(1, 2), l = in(1, n) - 1;
        ll sum = 0, last = kind == 1 ? in(0, 1000) : in(l + 1, n);
        if (kind == 1) a[l] = BUG * a[l] + last;
        else {
            FOR(i, last - l) sum += a[l + i];
            printf("%lld\n", sum);
        }
    }
}
// It crashes on a list whose items are all equal.
PROBLEM crash(void) {
    int n = array(-1000, 1000);
    ll low = a[0], high = a[0];
    FOR(i, n) low = MIN(low, a[i]), high = MAX(high, a[i]);
    if (BUG && n > 1 && low == high) abort();
    printf("%lld\n", high - low);
}
// One item is used twice.
PROBLEM two_sum(void) {
    int n = json_list(a, 2, -1000, 1000), found = 0;
    ll target = in(-2000, 2000);
    FOR(i, n) FOR(j, i + BUG) found |= a[i] + a[j] == target;
    puts(found ? "true" : "false");
}
PROBLEM two_sum_gen(void) {
    int n = between(10, 40);
    FOR(i, n) printf("%c%d", i ? ',' : '[', between(-300, 300));
    printf("]\n%d\n", between(-600, 600));
}
// Intervals that only touch are taken to overlap.
PROBLEM overlaps(void) {
    int n = 0, count = 0;
    need(next() == '[');
    do need(json_list(w[n], 2, 0, 1000) == 2 && w[n][0] < w[n][1]), n++;
    while (next() == ',');
    FOR(i, n) FOR(j, i) count += MAX(w[i][0], w[j][0]) < MIN(w[i][1], w[j][1]) + BUG;
    printf("%d\n", count);
}

int main(int argc, char **argv) {
    if (argc > 1) srand(atoi(argv[1]));
    RUN();
    if (STRICT) need(next() == EOF);
}
