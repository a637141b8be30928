// The least work that judging can be: spawn, read a pipe, compare. Two threads, no limits, no sandbox, no report.
//
//   floor cases SOLUTION DIR COUNT       runs DIR/1.in to DIR/COUNT.in against the .out files
//   floor stress GEN SOL BRUTE COUNT     runs both programs on the input for each seed
//   floor talk SOLUTION INTERACTOR IN    joins the two by plain pipes
//   floor peak COMMAND...                prints the largest resident size among its processes, in KiB
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

static char **args;
static atomic_int taken;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "floor: %s failed\n", what);
    exit(1);
}

// Returns the program's stdout, and closes `input`.
static int start(char **command, int input, pid_t *pid) {
    int ends[2];
    posix_spawn_file_actions_t actions;
    require(input >= 0 && pipe2(ends, O_CLOEXEC) == 0, "opening");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
    require(posix_spawn(pid, command[0], &actions, NULL, command, (char *[]){NULL}) == 0, "spawning");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    close(input);
    return ends[0];
}

static void finish(pid_t pid, int output) {
    int status;
    close(output);
    require(waitpid(pid, &status, 0) == pid && status == 0, "a program");
}

static int open_case(int number, const char *extension) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.%s", args[1], number, extension);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static void judge_case(int number) {
    char found[CHUNK], expected[CHUNK];
    pid_t pid;
    int output = start((char *[]){args[0], NULL}, open_case(number, "in"), &pid);
    int answer = open_case(number, "out");
    for (ssize_t size; (size = read(output, found, CHUNK)) > 0;)
        require(read(answer, expected, size) == size && memcmp(found, expected, size) == 0, "comparing");
    require(read(answer, expected, 1) == 0, "comparing");
    close(answer);
    finish(pid, output);
}

// Both the input and the output must be smaller than a pipe.
static void converse(char **command, const char *input, char *output) {
    int ends[2];
    pid_t pid;
    require(pipe2(ends, O_CLOEXEC) == 0 && write(ends[1], input, strlen(input)) >= 0, "feeding");
    close(ends[1]);
    int from = start(command, ends[0], &pid);
    ssize_t length = 0;
    for (ssize_t size; (size = read(from, output + length, CHUNK - 1 - length)) > 0;) length += size;
    output[length] = 0;
    finish(pid, from);
}

static void try_seed(int number) {
    char seed[16], input[CHUNK], found[CHUNK], expected[CHUNK];
    snprintf(seed, sizeof seed, "%d", number);
    converse((char *[]){args[0], seed, NULL}, "", input);
    converse((char *[]){args[1], NULL}, input, found);
    converse((char *[]){args[2], NULL}, input, expected);
    require(strcmp(found, expected) == 0, "comparing");
}

struct work {
    void (*step)(int);
    int count;
};

static void *work_through(void *given) {
    struct work *work = given;
    for (int number; (number = ++taken) <= work->count;) work->step(number);
    return NULL;
}

static void print_peak(void) {
    int status;
    struct rusage usage;
    pid_t pid = fork();
    if (pid == 0) {
        dup2(open("/dev/null", O_WRONLY), 1);
        execv(args[0], args);
        _exit(127);
    }
    require(wait4(pid, &status, 0, &usage) == pid && status == 0, "the command");
    printf("%ld\n", usage.ru_maxrss);
}

static pid_t start_between(char **command, int input, int output) {
    pid_t pid = fork();
    if (pid == 0) {
        dup2(input, 0);
        dup2(output, 1);
        execv(command[0], command);
        _exit(127);
    }
    return pid;
}

static void talk(void) {
    int questions[2], replies[2], status;
    require(pipe2(questions, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0, "opening");
    pid_t solution = start_between((char *[]){args[0], NULL}, replies[0], questions[1]);
    pid_t interactor = start_between(args + 1, questions[0], replies[1]);
    require(waitpid(interactor, &status, 0) == interactor && WEXITSTATUS(status) == 42, "the interactor");
    finish(solution, questions[0]);
}

int main(int argc, char **argv) {
    require(argc > 2, "reading the arguments");
    args = argv + 2;
    if (strcmp(argv[1], "peak") == 0) {
        print_peak();
        return 0;
    }
    if (strcmp(argv[1], "talk") == 0) {
        talk();
        return 0;
    }
    struct work work = {strcmp(argv[1], "cases") == 0 ? judge_case : try_seed, atoi(argv[argc - 1])};
    pthread_t other;
    require(pthread_create(&other, NULL, work_through, &work) == 0, "starting a thread");
    work_through(&work);
    return pthread_join(other, NULL);
}
