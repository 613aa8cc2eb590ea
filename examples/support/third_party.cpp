// The implementation of stb's writer of pictures.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
