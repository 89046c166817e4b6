#include "sim/results/resume.h"

enum { RESUME_VERSION = 2, VERSION_1_FILES = 5 };

bool resume_save(const char *path, const Checkpoint *checkpoint, Error *error)
{
    Text bytes = {0};
    record_begin(&bytes, "resume", RESUME_VERSION);
    record_put_string(&bytes, checkpoint->identity);
    record_put_string(&bytes, checkpoint->command);
    record_put_seconds(&bytes, checkpoint->seconds);
    record_put(&bytes, checkpoint->file_count);
    for (size_t i = 0; i < checkpoint->file_count; i++) {
        record_put(&bytes, checkpoint->size[i]);
        record_put(&bytes, checkpoint->checksum[i]);
    }
    text_add_bytes(&bytes, text_string(&checkpoint->state), checkpoint->state.size);
    record_end(&bytes);
    bool saved = output_save(path, bytes.bytes, bytes.size, error);
    text_free(&bytes);
    return saved;
}

bool resume_parse(const Text *bytes, const char *name, Checkpoint *checkpoint, Error *error)
{
    RecordReader reader;
    *checkpoint = (Checkpoint){0};
    if (!record_open(&reader, bytes, "resume", RESUME_VERSION, name, error))
        return false;
    checkpoint->identity = record_get_string(&reader);
    checkpoint->command = record_get_string(&reader);
    if (reader.version == 1) {
        reader.broken = true;
    } else {
        checkpoint->seconds = record_get_seconds(&reader);
        checkpoint->file_count = record_get(&reader, RESUME_FILES);
    }
    for (size_t i = 0; i < checkpoint->file_count; i++) {
        checkpoint->size[i] = record_get(&reader, INT64_MAX);
        checkpoint->checksum[i] = record_get(&reader, UINT64_MAX);
    }
    text_add_bytes(&checkpoint->state, reader.at, (size_t)(reader.end - reader.at));
    reader.at = reader.end;
    return record_close(&reader, name, error);
}
