// The implementation of stb's reader of pictures, for the two formats that glTF has.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_FAILURE_USERMSG
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb_image.h>
