// SPDX-License-Identifier: Apache-2.0 OR MIT
// Point-to-point games.
#include "game.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

namespace {

struct Message {
    int from;
    int to;
    int tag;
    int count;
    int layout;
};

// Sizes lie on both sides of every threshold. A flood overflows an inbox.
std::vector<Message> draw_messages(Game &game) {
    constexpr int counts[] = {0, 1, 2, 8, 9, 40, 992, 993, 1024, 1025, 5000};
    const bool flood = game.draw(8) == 0;
    const int victim = game.draw(game.size);
    std::vector<Message> messages(flood ? 600 : game.draw(4 * game.size + 8));
    for (Message &message : messages) {
        message = {game.draw(game.size), flood ? victim : game.draw(game.size),
                   33333 + game.draw(3), counts[game.draw(flood ? 6 : 11)],
                   game.draw(Buffer::layouts)};
    }
    return messages;
}

// Receives that take every message, in another order, with some spare room and wildcard tags.
std::vector<Message> draw_receives(Game &game, std::vector<Message> left) {
    std::vector<Message> receives;
    while (!left.empty()) {
        Message wanted = left[game.draw(static_cast<int>(left.size()))];
        wanted.tag = game.draw(3) == 0 ? hypre_MPI_ANY_TAG : wanted.tag;
        const auto match = std::find_if(left.begin(), left.end(), [&](const Message &message) {
            return message.from == wanted.from && message.to == wanted.to &&
                   (wanted.tag == hypre_MPI_ANY_TAG || message.tag == wanted.tag);
        });
        wanted.count = match->count + game.draw(3);
        wanted.layout = game.draw(Buffer::layouts);
        receives.push_back(wanted);
        left.erase(match);
    }
    return receives;
}

class Requests {
public:
    Requests(Game &game, bool persistent) : game_(game), persistent_(persistent) {}

    void post_sends(const std::vector<Message> &messages) {
        for (size_t i = 0; i < messages.size(); ++i) {
            if (messages[i].from == game_.rank) {
                post(persistent_ ? hypre_MPI_Send_init : hypre_MPI_Isend, messages[i],
                     messages[i].to, static_cast<int>(100 * i));
            }
        }
    }

    void post_receives(const std::vector<Message> &receives) {
        for (const Message &wanted : receives) {
            if (wanted.to == game_.rank) {
                post(persistent_ ? hypre_MPI_Recv_init : hypre_MPI_Irecv, wanted, wanted.from, -9);
            }
        }
    }

    // One at a time, since MPI may start a list in any order.
    void start() {
        for (size_t i = 0; persistent_ && i < handles_.size(); ++i) {
            hypre_MPI_Startall(1, &handles_[i]);
        }
    }

    void complete(int method) {
        const auto count = static_cast<HYPRE_Int>(handles_.size());
        statuses_.resize(count + 1);
        HYPRE_Int done = 0;
        if (method == 0) {
            hypre_MPI_Waitall(count, handles_.data(), statuses_.data());
        }
        while (method == 1 && done == 0) {
            hypre_MPI_Testall(count, handles_.data(), &done, statuses_.data());
        }
        for (HYPRE_Int i = count; method == 2 && i-- > 0;) {
            hypre_MPI_Wait(&handles_[i], &statuses_[i]);
        }
        for (HYPRE_Int i = 0; method == 3 && i < count; i += done) {
            hypre_MPI_Test(&handles_[i], &done, &statuses_[i]);
        }
        for (HYPRE_Int index = 0; method == 4 && index != hypre_MPI_UNDEFINED; ++done) {
            hypre_MPI_Waitany(count, handles_.data(), &index, &statuses_[count]);
            statuses_[index == hypre_MPI_UNDEFINED ? count : index] = statuses_[count];
        }
        game_.note(done);
        game_.note(std::count(handles_.begin(), handles_.end(), hypre_MPI_REQUEST_NULL));
    }

    void note_what_came() {
        for (size_t i = 0; i < handles_.size(); ++i) {
            HYPRE_Int count = 0;
            hypre_MPI_Get_count(&statuses_[i], HYPRE_MPI_INT, &count);
            game_.note({count, statuses_[i].MPI_SOURCE, statuses_[i].MPI_TAG});
            game_.note(buffers_[i].values);
        }
    }

    void change_values() {
        for (Buffer &buffer : buffers_) {
            std::reverse(buffer.values.begin(), buffer.values.end());
        }
    }

    void free() {
        for (hypre_MPI_Request &handle : handles_) {
            if (handle != hypre_MPI_REQUEST_NULL) {
                hypre_MPI_Request_free(&handle);
            }
        }
    }

private:
    void post(decltype(&hypre_MPI_Isend) call, const Message &message, int peer, int first_value) {
        Buffer &buffer = buffers_.emplace_back(message.layout, message.count, first_value);
        call(buffer.start, buffer.items, buffer.type, peer, message.tag, game_.comm,
             &handles_.emplace_back());
        buffer.free_type();
    }

    Game &game_;
    bool persistent_;
    std::deque<Buffer> buffers_;
    std::vector<hypre_MPI_Request> handles_;
    std::vector<hypre_MPI_Status> statuses_;
};

void play_ready_send(Game &game) {
    HYPRE_Int got = -1;
    hypre_MPI_Request requests[2];
    hypre_MPI_Irecv(&got, 1, HYPRE_MPI_INT, hypre_MPI_ANY_SOURCE, 7, game.comm, &requests[0]);
    hypre_MPI_Barrier(game.comm);
    hypre_MPI_Irsend(&game.rank, 1, HYPRE_MPI_INT, (game.rank + 1) % game.size, 7, game.comm,
                     &requests[1]);
    hypre_MPI_Waitall(2, requests, hypre_MPI_STATUSES_IGNORE);
    game.note(got);
}

} // namespace

void play_traffic(Game &game) {
    const std::vector<Message> messages = draw_messages(game);
    const bool persistent = game.draw(3) == 0;
    const bool sends_first = game.draw(2) == 0;
    const bool abandons_sends = !persistent && game.draw(3) == 0;
    Requests sends(game, persistent);
    Requests receives(game, persistent);
    if (sends_first) {
        sends.post_sends(messages);
        hypre_MPI_Barrier(game.comm);
    }
    receives.post_receives(draw_receives(game, messages));
    if (!sends_first) {
        sends.post_sends(messages);
    }
    for (int repeats = persistent ? 2 : 1; repeats > 0; --repeats) {
        sends.start();
        receives.start();
        abandons_sends ? sends.free() : sends.complete(game.draw(5));
        receives.complete(game.draw(5));
        receives.note_what_came();
        hypre_MPI_Barrier(game.comm);
        sends.change_values();
    }
    sends.free();
    receives.free();
    play_ready_send(game);
}

// Sources come in any order, so each is noted apart.
void play_wildcards(Game &game) {
    const std::vector<Message> messages = draw_messages(game);
    const int method = game.draw(3);
    Requests sends(game, false);
    sends.post_sends(messages);
    std::vector<Values> by_source(game.size);
    for (const Message &message : messages) {
        if (message.to != game.rank) {
            continue;
        }
        hypre_MPI_Status status;
        status.MPI_SOURCE = hypre_MPI_ANY_SOURCE;
        status.MPI_TAG = hypre_MPI_ANY_TAG;
        if (method == 1) {
            hypre_MPI_Probe(hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, game.comm, &status);
        }
        for (HYPRE_Int found = 0; method == 2 && found == 0;) {
            hypre_MPI_Iprobe(hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, game.comm, &found, &status);
        }
        HYPRE_Int count = 5000;
        if (method != 0) {
            hypre_MPI_Get_count(&status, HYPRE_MPI_INT, &count);
        }
        Values values(count);
        hypre_MPI_Recv(values.data(), count, HYPRE_MPI_INT, status.MPI_SOURCE, status.MPI_TAG,
                       game.comm, &status);
        hypre_MPI_Get_count(&status, HYPRE_MPI_INT, &count);
        Values &seen = by_source[status.MPI_SOURCE];
        seen.insert(seen.end(), values.begin(), values.begin() + count);
        seen.push_back(status.MPI_TAG);
    }
    for (const Values &seen : by_source) {
        game.note(seen);
    }
    sends.complete(0);
    hypre_MPI_Barrier(game.comm);
}
