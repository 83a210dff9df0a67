/* An OpenCL layer that changes how a driver looks to the tests.
 *
 * DISGUISES presents the devices as GPUs. It holds "name,vendor id in hex,shares host memory" for
 * each, joined by ";". Every byte of the UUID of device n is 0xa0 + n.
 *
 * KEEP_BUFFERS never releases a buffer. Oclgrind would give its number to the next one, along with
 * its record of which bytes were written, and then report reads of written bytes.
 *
 * Through last_flushed_queue, a test can hold gpuimg's queue up. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int (*GetDeviceInfo)(void *, unsigned, size_t, void *, size_t *);

enum { GET_DEVICE_INFO = 3, RELEASE_BUFFER = 18, FLUSH = 46, MOST_DEVICES = 8 };
enum { TYPE = 0x1000, VENDOR_ID = 0x1001, NAME = 0x102b, EXTENSIONS = 0x1030, UNIFIED = 0x1035, UUID = 0x106a };

void *last_flushed_queue;

static void *dispatch[512];
static int (*real_flush)(void *);
static GetDeviceInfo real_device_info;

static int answer(const void *data, size_t bytes, void *value, size_t *size) {
    if (value) memcpy(value, data, bytes);
    if (size) *size = bytes;
    return 0;
}

static int index_of(void *device) {
    static void *seen[MOST_DEVICES];
    int index = 0;
    while (seen[index] && seen[index] != device) index++;
    seen[index] = device;
    return index;
}

static int device_info(void *device, unsigned property, size_t room, void *value, size_t *size) {
    const int index = index_of(device);
    const char *entry = getenv("DISGUISES");
    for (int skipped = 0; skipped < index; skipped++) entry = strchr(entry, ';') + 1;
    char name[64], uuid[16];
    uint32_t vendor, unified;
    const uint64_t gpu = 4;
    sscanf(entry, "%63[^,],%x,%u", name, &vendor, &unified);
    memset(uuid, 0xa0 + index, sizeof uuid);
    switch (property) {
    case TYPE: return answer(&gpu, sizeof gpu, value, size);
    case VENDOR_ID: return answer(&vendor, sizeof vendor, value, size);
    case NAME: return answer(name, strlen(name) + 1, value, size);
    case EXTENSIONS: return answer("cl_khr_device_uuid", sizeof "cl_khr_device_uuid", value, size);
    case UNIFIED: return answer(&unified, sizeof unified, value, size);
    case UUID: return answer(uuid, sizeof uuid, value, size);
    default: return real_device_info(device, property, room, value, size);
    }
}

static int keep_buffer(void *buffer) { return 0; }

static int flush(void *queue) { return real_flush(last_flushed_queue = queue); }

int clGetLayerInfo(unsigned property, size_t room, void *value, size_t *size) {
    const uint32_t api_version = 100;
    return property == 0x4240 ? answer(&api_version, sizeof api_version, value, size) : -30;
}

int clInitLayer(unsigned entries, void **below, unsigned *our_entries, void ***ours) {
    memcpy(dispatch, below, entries * sizeof *below);
    real_device_info = (GetDeviceInfo)below[GET_DEVICE_INFO];
    real_flush = below[FLUSH];
    dispatch[FLUSH] = (void *)flush;
    if (getenv("DISGUISES")) dispatch[GET_DEVICE_INFO] = (void *)device_info;
    if (getenv("KEEP_BUFFERS")) dispatch[RELEASE_BUFFER] = (void *)keep_buffer;
    *our_entries = entries;
    *ours = dispatch;
    return 0;
}
