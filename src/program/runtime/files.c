// The standard streams and the working folder of a case, kept in memory.
#include <fcntl.h>
#include <sys/stat.h>

static struct files *const files = &state->files;
static struct file_table *const table = &state->files.table;

enum { STDIN, STDOUT, STDERR };

static struct file *add_file(struct file file) {
    table->files[table->file_count] = file;
    return &table->files[table->file_count++];
}

static struct file *add_written_file(const char *name) {
    char *buffer = files->written_contents[table->written_count++];
    return add_file((struct file){.name = name, .bytes = buffer, .is_writable = true});
}

// Adds a read-only file, whose contents are the next blob in the batch.
static struct file *add_given_file(const char *name, const char **cursor) {
    size_t size;
    char *bytes = (char *)take_blob(cursor, &size);
    return add_file((struct file){.name = name, .bytes = bytes, .size = size});
}

// Opens the file under the lowest free descriptor, as the kernel does.
static long add_descriptor(struct file *file, int flags) {
    int fd = 0;
    while (fd < MAX_DESCRIPTORS && table->descriptors[fd]) fd++;
    decline_unless(fd < MAX_DESCRIPTORS && table->open_count < MAX_DESCRIPTORS);
    table->open_files[table->open_count] = (struct open_file){.file = file, .flags = flags};
    table->descriptors[fd] = &table->open_files[table->open_count++];
    return fd;
}

// Reads stdin and the given files from the batch. There are at most `MAX_GIVEN_FILES`.
static void load_files(const char **cursor) {
    table->file_count = 0;
    table->written_count = 0;
    table->open_count = 0;
    memset(table->descriptors, 0, sizeof table->descriptors);
    // The standard streams come first, in both the files and the descriptors.
    add_descriptor(add_given_file("", cursor), O_RDONLY);
    add_descriptor(add_written_file(""), O_WRONLY);
    add_descriptor(add_written_file(""), O_WRONLY);
    for (uint64_t count = take_word(cursor); count; count--) {
        size_t name_size;
        const char *name = take_blob(cursor, &name_size);
        add_given_file(name, cursor);
    }
}

// Appends stdout, both ends of stderr and the written files to the results.
static void save_files(char **cursor) {
    struct file *output = &table->files[STDOUT];
    struct file *error = &table->files[STDERR];
    size_t start_size = error->size < STDERR_START_BYTES ? error->size : STDERR_START_BYTES;
    size_t end_size = error->size < STDERR_END_BYTES ? error->size : STDERR_END_BYTES;
    put_blob(cursor, output->bytes, output->size);
    put_blob(cursor, error->bytes, start_size);
    put_blob(cursor, error->bytes + error->size - end_size, end_size);
    put_word(cursor, table->written_count - 2);  // without stdout and stderr
    for (struct file *file = error + 1; file < table->files + table->file_count; file++) {
        if (!file->is_writable) continue;
        put_blob(cursor, file->name, strlen(file->name));
        put_blob(cursor, file->bytes, file->size);
    }
}

// Each of the input's names stands for stdin. NULL if there is no such file.
static struct file *find_file(const char *name) {
    for (int i = STDERR + 1; i < table->file_count; i++)
        if (!strcmp(table->files[i].name, name)) return &table->files[i];
    const char *cursor = files->input_names;
    size_t size;
    for (uint64_t count = take_word(&cursor); count; count--)
        if (!strcmp(take_blob(&cursor, &size), name)) return &table->files[STDIN];
    return NULL;
}

// Whether the first `size` bytes of `path` name a folder that the case was given.
static bool is_folder(const char *path, size_t size) {
    for (int i = STDERR + 1; i < table->file_count; i++) {
        const char *name = table->files[i].name;
        if (!strncmp(name, path, size) && name[size] == '/') return true;
    }
    return false;
}

// Copies `path` without `./` and doubled slashes. It must name a file in a folder that we know.
static void normalize_path(char name[MAX_NAME_BYTES], const char *path) {
    decline_unless(*path != '/');
    size_t size = 0;
    size_t last_part = 0;  // where the part after the last slash starts
    for (; *path; path++) {
        bool starts_part = size == last_part;
        if (starts_part && (*path == '/' || (*path == '.' && path[1] == '/'))) continue;
        // Refusing every part that starts with a dot also refuses `..`.
        decline_unless(!(starts_part && *path == '.'));
        decline_unless(size < MAX_NAME_BYTES - 1);
        name[size++] = *path;
        if (*path == '/') last_part = size;
    }
    name[size] = 0;
    bool names_a_file = size > last_part && !is_folder(name, size);
    bool is_in_known_folder = last_part == 0 || is_folder(name, last_part - 1);
    decline_unless(names_a_file && is_in_known_folder);
}

static long open_file(const char *path, int flags) {
    decline_unless(!(flags & ~(O_ACCMODE | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC)));
    char name[MAX_NAME_BYTES];
    normalize_path(name, path);
    struct file *file = find_file(name);
    if (!file) {
        if (!(flags & O_CREAT)) return -ENOENT;
        decline_unless(table->written_count < MAX_WRITTEN_FILES && table->file_count < MAX_FILES);
        char *kept_name = strcpy(files->written_names[table->written_count], name);
        file = add_written_file(kept_name);
    }
    decline_unless(file->is_writable || (flags & ~O_CLOEXEC) == O_RDONLY);
    if (flags & O_TRUNC) file->size = 0;
    return add_descriptor(file, flags);
}

// Declines the case unless the descriptor is open.
static struct open_file *find_open_file(int fd) {
    decline_unless(fd >= 0 && fd < MAX_DESCRIPTORS && table->descriptors[fd]);
    return table->descriptors[fd];
}

static long close_file(int fd) {
    find_open_file(fd);
    table->descriptors[fd] = NULL;
    return 0;
}

static long duplicate_file(int fd, int copy) {
    decline_unless(copy >= 0 && copy < MAX_DESCRIPTORS && copy != fd);
    table->descriptors[copy] = find_open_file(fd);
    return copy;
}

static bool is_in_dialogue(const struct open_file *handle) {
    return dialogue->socket && handle->file <= &table->files[STDOUT];
}

// In a fresh process stderr and a dialogue are pipes, and everything else is a regular file.
static bool is_pipe(const struct open_file *handle) {
    return handle->file == &table->files[STDERR] || is_in_dialogue(handle);
}

static size_t unread_bytes(int fd) {
    struct open_file *handle = find_open_file(fd);
    // What waits in a pipe depends on timing.
    decline_unless(!is_pipe(handle));
    decline_unless((handle->flags & O_ACCMODE) != O_WRONLY && handle->offset <= handle->file->size);
    return handle->file->size - handle->offset;
}

static long read_file(int fd, char *buffer, size_t size) {
    struct open_file *handle = find_open_file(fd);
    if (is_in_dialogue(handle) && handle->flags == O_RDONLY) return read_from_dialogue(buffer, size);
    size_t unread = unread_bytes(fd);
    if (size > unread) size = unread;
    memcpy(buffer, handle->file->bytes + handle->offset, size);
    handle->offset += size;
    return size;
}

static long write_file(int fd, const char *bytes, size_t size) {
    struct open_file *handle = find_open_file(fd);
    struct file *file = handle->file;
    if (handle->flags & O_APPEND) handle->offset = file->size;
    decline_unless((handle->flags & O_ACCMODE) != O_RDONLY && handle->offset <= file->size);
    decline_unless(size <= MAX_FILE_BYTES - handle->offset);
    memcpy(file->bytes + handle->offset, bytes, size);
    handle->offset += size;
    if (handle->offset > file->size) file->size = handle->offset;
    if (is_in_dialogue(handle)) write_to_dialogue(bytes, size);
    return size;
}

static long seek_file(int fd, long offset, int whence) {
    struct open_file *handle = find_open_file(fd);
    if (is_pipe(handle)) return -ESPIPE;
    decline_unless(whence == SEEK_SET || whence == SEEK_CUR || whence == SEEK_END);
    if (whence == SEEK_CUR) offset += handle->offset;
    if (whence == SEEK_END) offset += handle->file->size;
    if (offset < 0) return -EINVAL;
    handle->offset = offset;
    return offset;
}

static long stat_file(int fd, struct stat *status) {
    struct open_file *handle = find_open_file(fd);
    *status = (struct stat){
        .st_mode = (is_pipe(handle) ? S_IFIFO : S_IFREG) | 0600,
        .st_size = is_pipe(handle) ? 0 : handle->file->size,
        .st_blksize = PAGE,
    };
    return 0;
}
