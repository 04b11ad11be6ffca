// A solution and its interactor, each in a snapshot server, talk through a datagram socket.
//
// A message starts with the number of its case, so that what an earlier case left unread is passed
// over. One with nothing more says that its sender has ended. duipai gives the socket timeouts, and
// a case that meets one is declined: fresh processes then find out who is at fault.
//
// What a party writes is held back until it has to wait or has ended. The other then reads it all at
// once, as it may from a pipe. So a program that loses input by reading ahead loses it here too.

static struct dialogue *const dialogue = &state->dialogue;

static void start_dialogue(void) {
    dialogue->case_number++;
    dialogue->has_other_ended = false;
    dialogue->received_size = 0;
    dialogue->read_size = 0;
    dialogue->unsent_size = 0;
}

// Sends the first `size` bytes of `dialogue->sent`. False after a timeout.
static bool send_message(size_t size) {
    dialogue->sent.case_number = dialogue->case_number;
    long result;
    do {
        result = KERNEL(write, dialogue->socket, &dialogue->sent, sizeof(uint64_t) + size, 0);
    } while (result == -EINTR);
    return result >= 0;
}

static bool send_unsent(void) {
    size_t size = dialogue->unsent_size;
    dialogue->unsent_size = 0;
    return size == 0 || send_message(size);
}

// If this fails, the other party's read times out.
static void end_dialogue(void) {
    if (send_unsent()) send_message(0);
}

static void write_to_dialogue(const char *bytes, size_t size) {
    while (size > 0) {
        if (dialogue->unsent_size == MAX_MESSAGE_BYTES) decline_unless(send_unsent());
        size_t room = MAX_MESSAGE_BYTES - dialogue->unsent_size;
        size_t part = size < room ? size : room;
        memcpy(dialogue->sent.bytes + dialogue->unsent_size, bytes, part);
        dialogue->unsent_size += part;
        bytes += part;
        size -= part;
    }
}

static long read_from_dialogue(char *buffer, size_t size) {
    while (size > 0 && dialogue->read_size == dialogue->received_size && !dialogue->has_other_ended) {
        decline_unless(send_unsent());
        struct message *message = &dialogue->received;
        long count = KERNEL(read, dialogue->socket, message, sizeof *message, 0);
        if (count == -EINTR) continue;
        decline_unless(count >= (long)sizeof(uint64_t));
        if (message->case_number != dialogue->case_number) continue;
        dialogue->received_size = count - sizeof(uint64_t);
        dialogue->read_size = 0;
        dialogue->has_other_ended = dialogue->received_size == 0;
    }
    size_t unread = dialogue->received_size - dialogue->read_size;
    if (size > unread) size = unread;
    memcpy(buffer, dialogue->received.bytes + dialogue->read_size, size);
    dialogue->read_size += size;
    return size;
}
