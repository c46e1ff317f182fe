/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * slow_hub MILLISECONDS TAP...: repeats each frame on all the other taps, so much later.
 * Not every kernel has netem, and vde's wirefilter cannot delay by less than a millisecond.
 */
#define _GNU_SOURCE /* NOLINT: for ppoll */
#include <err.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { max_taps = 4, capacity = 1024, max_frame = 65536 };

static struct Frame {
    long long due;
    int from;
    ssize_t length;
    char bytes[max_frame];
} queue[capacity];
static long first;
static long end;

static long long nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int open_tap(const char *name) {
    struct ifreq request = {.ifr_flags = IFF_TAP | IFF_NO_PI};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
    const int tap = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    if (tap < 0 || ioctl(tap, TUNSETIFF, &request) != 0) {
        err(1, "%s", name);
    }
    return tap;
}

static void take_frame(const struct pollfd *taps, int from, long long delay) {
    struct Frame *frame = &queue[end % capacity];
    frame->length = read(taps[from].fd, frame->bytes, max_frame);
    frame->from = from;
    frame->due = nanoseconds() + delay;
    end += frame->length > 0;
}

static void pass_on_frames(const struct pollfd *taps, int count) {
    for (; first < end && queue[first % capacity].due <= nanoseconds(); ++first) {
        const struct Frame *frame = &queue[first % capacity];
        for (int to = 0; to < count; ++to) {
            if (to != frame->from) {
                (void)!write(taps[to].fd, frame->bytes, frame->length); /* lost if it is down */
            }
        }
    }
    if (first == end) {
        first = end = 0; /* which keeps the queue in the cache */
    }
}

int main(int argc, char **argv) {
    const int count = argc - 2;
    if (count < 2 || count > max_taps) {
        errx(2, "takes the milliseconds, and 2 to %d taps", max_taps);
    }
    const long long delay = (long long)(1e6 * strtod(argv[1], NULL));
    struct pollfd taps[max_taps];
    for (int tap = 0; tap < count; ++tap) {
        taps[tap] = (struct pollfd){.fd = open_tap(argv[tap + 2]), .events = POLLIN};
    }
    prctl(PR_SET_TIMERSLACK, 1);
    if (daemon(0, 0) != 0) {
        err(1, "daemon");
    }
    for (;;) {
        const long long wait = queue[first % capacity].due - nanoseconds();
        const struct timespec timeout = {0, wait > 0 ? wait : 0};
        ppoll(taps, count, first < end ? &timeout : NULL, NULL);
        for (int from = 0; from < count; ++from) {
            if (taps[from].revents != 0 && end - first < capacity) {
                take_frame(taps, from, delay);
            }
        }
        pass_on_frames(taps, count);
    }
}
