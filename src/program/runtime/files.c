// The standard streams and the working folder of a case, kept in memory.
#include <fcntl.h>
#include <sys/stat.h>

static struct files *const files = &state->files;

enum { STDIN, STDOUT, STDERR };

static struct file *add_file(struct file file) {
    files->files[files->file_count] = file;
    return &files->files[files->file_count++];
}

static struct file *add_written_file(const char *name) {
    return add_file((struct file){name, files->contents[files->written_count++], 0, true});
}

static long add_descriptor(struct file *file, int flags) {
    int fd = 0;
    while (fd < MAX_DESCRIPTORS && files->descriptors[fd]) fd++;
    decline_unless(fd < MAX_DESCRIPTORS && files->open_count < MAX_DESCRIPTORS);
    files->opened[files->open_count] = (struct open_file){file, 0, flags};
    files->descriptors[fd] = &files->opened[files->open_count++];
    return fd;
}

// Reads stdin and the given files from the batch. duipai gives few enough to leave room.
static void load_files(const char **cursor) {
    files->file_count = files->written_count = files->open_count = 0;
    memset(files->descriptors, 0, sizeof files->descriptors);
    size_t size;
    char *bytes = (char *)take_blob(cursor, &size);
    add_descriptor(add_file((struct file){"", bytes, size}), O_RDONLY);
    add_descriptor(add_written_file(""), O_WRONLY);
    add_descriptor(add_written_file(""), O_WRONLY);
    for (uint64_t count = take_word(cursor); count; count--) {
        const char *name = take_blob(cursor, &size);
        bytes = (char *)take_blob(cursor, &size);
        add_file((struct file){name, bytes, size});
    }
}

// Appends stdout, the end of stderr and the written files to the results.
static void save_files(char **cursor) {
    enum { STDERR_BYTES = 4096, STDERR_START_BYTES = 256 };
    struct file *out = &files->files[STDOUT], *error = &files->files[STDERR];
    size_t skipped = error->size > STDERR_BYTES ? error->size - STDERR_BYTES : 0;
    put_blob(cursor, out->bytes, out->size);
    put_blob(cursor, error->bytes,
             error->size < STDERR_START_BYTES ? error->size : STDERR_START_BYTES);
    put_blob(cursor, error->bytes + skipped, error->size - skipped);
    put_word(cursor, files->written_count - 2);
    for (struct file *file = error + 1; file < files->files + files->file_count; file++) {
        if (!file->is_writable) continue;
        put_blob(cursor, file->name, strlen(file->name));
        put_blob(cursor, file->bytes, file->size);
    }
}

static struct file *find_file(const char *name) {
    for (int i = STDERR + 1; i < files->file_count; i++)
        if (!strcmp(files->files[i].name, name)) return &files->files[i];
    const char *cursor = files->input_names;
    size_t size;
    for (uint64_t count = take_word(&cursor); count; count--)
        if (!strcmp(take_blob(&cursor, &size), name)) return &files->files[STDIN];
    return NULL;
}

// Whether the first `size` bytes of `path` name a folder that the case was given.
static bool is_folder(const char *path, size_t size) {
    for (int i = STDERR + 1; i < files->file_count; i++) {
        const char *name = files->files[i].name;
        if (!strncmp(name, path, size) && name[size] == '/') return true;
    }
    return false;
}

// Copies `path` without `./` and doubled slashes. It must name a file in a folder that we know.
static void normalize(char name[MAX_NAME], const char *path) {
    decline_unless(*path != '/');
    size_t size = 0, last_part = 0;
    for (; *path; path++) {
        bool starts_part = size == last_part;
        if (starts_part && (*path == '/' || (*path == '.' && path[1] == '/'))) continue;
        decline_unless(size < MAX_NAME - 1 && !(starts_part && *path == '.'));
        name[size++] = *path;
        if (*path == '/') last_part = size;
    }
    name[size] = 0;
    decline_unless(size > last_part && !is_folder(name, size));
    decline_unless(!last_part || is_folder(name, last_part - 1));
}

static long open_file(const char *path, int flags) {
    decline_unless(!(flags & ~(O_ACCMODE | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC)));
    char name[MAX_NAME];
    normalize(name, path);
    struct file *file = find_file(name);
    if (!file) {
        if (!(flags & O_CREAT)) return -ENOENT;
        decline_unless(files->written_count < MAX_WRITTEN && files->file_count < MAX_FILES);
        file = add_written_file(strcpy(files->names[files->written_count], name));
    }
    decline_unless(file->is_writable || (flags & ~O_CLOEXEC) == O_RDONLY);
    if (flags & O_TRUNC) file->size = 0;
    return add_descriptor(file, flags);
}

static struct open_file *opened(int fd) {
    decline_unless(fd >= 0 && fd < MAX_DESCRIPTORS && files->descriptors[fd]);
    return files->descriptors[fd];
}

static long close_file(int fd) {
    opened(fd);
    files->descriptors[fd] = NULL;
    return 0;
}

static long duplicate_file(int fd, int copy) {
    decline_unless(copy >= 0 && copy < MAX_DESCRIPTORS && copy != fd);
    files->descriptors[copy] = opened(fd);
    return copy;
}

static size_t unread_bytes(int fd) {
    struct open_file *it = opened(fd);
    decline_unless((it->flags & O_ACCMODE) != O_WRONLY && it->offset <= it->file->size);
    return it->file->size - it->offset;
}

static long read_file(int fd, char *buffer, size_t size) {
    size_t unread = unread_bytes(fd);
    struct open_file *it = opened(fd);
    if (size > unread) size = unread;
    memcpy(buffer, it->file->bytes + it->offset, size);
    it->offset += size;
    return size;
}

static long write_file(int fd, const char *bytes, size_t size) {
    struct open_file *it = opened(fd);
    struct file *file = it->file;
    if (it->flags & O_APPEND) it->offset = file->size;
    decline_unless((it->flags & O_ACCMODE) != O_RDONLY && it->offset <= file->size);
    decline_unless(size <= FILE_BYTES - it->offset);
    memcpy(file->bytes + it->offset, bytes, size);
    it->offset += size;
    if (it->offset > file->size) file->size = it->offset;
    return size;
}

// On the other tiers stderr is a pipe, and everything else is a regular file.
static bool is_pipe(struct open_file *it) { return it->file == &files->files[STDERR]; }

static long seek_file(int fd, long offset, int whence) {
    struct open_file *it = opened(fd);
    if (is_pipe(it)) return -ESPIPE;
    decline_unless(whence == SEEK_SET || whence == SEEK_CUR || whence == SEEK_END);
    offset += whence == SEEK_CUR ? it->offset : whence == SEEK_END ? it->file->size : 0;
    if (offset < 0) return -EINVAL;
    return it->offset = offset;
}

static long stat_file(int fd, struct stat *status) {
    struct open_file *it = opened(fd);
    *status = (struct stat){
        .st_mode = (is_pipe(it) ? S_IFIFO : S_IFREG) | 0600,
        .st_size = is_pipe(it) ? 0 : it->file->size,
        .st_blksize = PAGE,
    };
    return 0;
}
